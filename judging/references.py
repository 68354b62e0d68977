"""Reference pictures, which show judges what a query means."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePosixPath

from django.core.files import File
from django.db import transaction

from engines.refusal import Refusal
from judging.files.sources import MAX_PICTURE_BYTES, check_size
from judging.log import log
from judging.models import Member, Query, Reference, Study
from judging.pictures import archive
from judging.text import count, fold, tidy
from judging.versions import touch

MAX_REFERENCES = 8  # per query
NUMBERED = re.compile(r"(.+?)(?:[ _-]+[0-9]{1,2}| ?\([0-9]{1,2}\))")

Chosen = Sequence[tuple[Query, File]]


def _loosely(name: str) -> str:
    """Without the capitals, and the marks that a file's name cannot hold or puts for a space."""
    return fold(re.sub(r'[-_/\\:*?"<>|]', " ", name))


def match_files(study: Study, files: Iterable[File]) -> Chosen:
    """Each file with the query whose id or text is its name, perhaps before a number."""
    known: dict[Callable[[str], str], dict[str, set[Query]]] = {
        spelling: defaultdict(set) for spelling in (tidy, _loosely)
    }
    for query in study.queries.only("key", "text", "study"):
        for spelling, queries in known.items():
            for name in filter(None, map(spelling, (query.key, query.text))):
                queries[name].add(query)
    chosen = []
    unmatched: list[str] = []
    ambiguous: list[str] = []
    for file in files:
        stem = tidy(PurePosixPath(file.name or "").stem)
        # The whole name goes first: "apollo 11" is not the eleventh picture of "apollo".
        names = [stem, numbered[1]] if (numbered := NUMBERED.fullmatch(stem)) else [stem]
        matches = (queries.get(spelling(name)) for name in names for spelling, queries in known.items())
        found = next(filter(None, matches), set())
        if len(found) == 1:
            chosen.append((next(iter(found)), file))
        else:
            (ambiguous if found else unmatched).append(f"“{file.name}”")
    problems = [
        f"{problem} {', '.join(names)}."
        for problem, names in [("No query is named by", unmatched), ("Several queries fit", ambiguous)]
        if names
    ]
    if problems:
        raise Refusal(f"{' '.join(problems)} Name each file after one query's id or text. Nothing was added.")
    return chosen


def _read(file: File) -> bytes:
    check_size(f"“{file.name}”", file.size, MAX_PICTURE_BYTES)
    file.seek(0)
    return file.read()


def _new_pictures(offered: Iterable[tuple[Query, str]]) -> list[tuple[Query, str]]:
    by_query: dict[Query, dict[str, None]] = defaultdict(dict)
    for query, sha256 in offered:
        by_query[query][sha256] = None
    new = []
    for query, pictures in by_query.items():
        held = set(query.references.values_list("sha256", flat=True))
        if (total := len(held.union(pictures))) > MAX_REFERENCES:
            raise Refusal(
                f"“{query.text}” would have {count(total, 'reference picture')}, "
                f"and the limit is {MAX_REFERENCES}. Nothing was added."
            )
        new += [(query, sha256) for sha256 in pictures if sha256 not in held]
    return new


def _store(files: dict[str, File]) -> None:
    from engines.pictures import NotAPicture, preview

    thumbnails = {}
    for sha256, file in files.items():
        try:
            thumbnails[sha256] = preview(_read(file)).thumbnail
        except NotAPicture as cause:
            raise Refusal(f"“{file.name}”: {str(cause).rstrip('.')}. Nothing was added.") from None
    store = archive()
    for sha256, file in files.items():
        store.add(_read(file))
        store.add_thumbnail(sha256, thumbnails[sha256])
    store.sync()


def add_references(chosen: Chosen, *, by: Member | None) -> list[Reference]:
    """All or none. A picture that its query already has is passed over."""
    if not chosen:
        raise Refusal("There is nothing to upload yet. Choose a picture first.")
    offered = [(query, hashlib.sha256(_read(file)).hexdigest()) for query, file in chosen]
    _new_pictures(offered)  # to refuse before any decoding
    _store({sha256: file for (_, sha256), (_, file) in zip(offered, chosen, strict=True)})
    with transaction.atomic():
        touch(query.id for query, _ in offered)  # for its lock, under which the limit holds
        new = _new_pictures(offered)
        if new:
            pictures = [{"query": query.id, "sha256": sha256} for query, sha256 in new]
            log(new[0][0].study_id, by, "references added", pictures=pictures)
        return Reference.objects.bulk_create(Reference(query=query, sha256=sha256) for query, sha256 in new)


@transaction.atomic
def remove_reference(reference: Reference, *, by: Member | None) -> None:
    """Its bytes stay in the archive, where a result may share them."""
    query = reference.query
    if Reference.objects.filter(id=reference.id).delete()[0]:
        log(query.study_id, by, "reference removed", query=query.id, sha256=reference.sha256)
