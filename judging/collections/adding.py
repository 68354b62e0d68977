"""Copying a collection into the archive, and connecting the engine that searches it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.db import transaction

from engines.refusal import Refusal
from engines.services.adapter import Values
from engines.services.collection import store_collection
from judging.capturing.connections import connect
from judging.collections.captions import read_captions, remark
from judging.collections.files import Files
from judging.files.drafts import URL
from judging.files.sources import MAX_PICTURE_BYTES
from judging.models import Engine, Member, Study
from judging.pictures import archive
from judging.text import count


@dataclass(frozen=True)
class Added:
    engine: Engine
    summary: str
    notes: list[str]


def add_collection(
    study: Study,
    files: Files,
    *,
    name: str,
    settings: Values | None = None,
    by: Member | None,
    track: Callable[[list[str]], Iterable[str]] = iter,
) -> Added:
    """`track` is given the paths to copy, for a progress bar."""
    from engines.pictures import NotAPicture
    from engines.pictures.formats import identify

    def connected(stored: Values) -> Engine:
        return connect(study, name=name, adapter="collection", values={**(settings or {}), **stored}, by=by)

    if study.kind != Study.Kind.IMAGES:
        raise Refusal("A collection of pictures can only be added to a study of images.")
    with transaction.atomic():  # a name that is taken should not show only after gigabytes are copied
        connected({"list": "untried", "seal": "untried"})
        transaction.set_rollback(True)

    found = read_captions(files)
    store, pictures, captions, broken = archive(), {}, {}, []
    for path in track(sorted(found.captions)):
        data = files.read(path, MAX_PICTURE_BYTES)
        try:
            identify(data)
        except NotAPicture:
            broken.append(path)
            continue
        known_as = f"./{path}" if URL.match(path) else path  # IMG12:30.jpg would pass for a web address
        pictures[known_as], captions[known_as] = store.add(data), found.captions[path]
    notes = [*found.notes, *remark("Files left out because they are not pictures", broken)]
    if not pictures:
        raise Refusal(" ".join([f"{files.name} holds no picture with a caption.", *notes]))
    engine = connected(store_collection(store, pictures, captions))
    summary = (
        f"Added {engine.name}: {count(len(pictures), 'picture')} with "
        f"{count(sum(map(len, captions.values())), 'caption')}, from {found.origin}."
    )
    return Added(engine, summary, notes)
