"""Where in each engine's list a query's target came back."""

from typing import NamedTuple

import numpy as np

from engines.duplicates import Picture, Verdict
from engines.duplicates.traits import Traits
from judging import bulk
from judging.duplicates.pairs import PICTURE_FIELDS, PairBook, key_of, picture_of
from judging.models import Document, Pair, Target
from judging.pool import Pool


class Sighting(NamedTuple):
    rank: int | None  # of the first picture that is certainly the target or a duplicate
    doubts: list[int]  # the ranks above it, or in the whole list, that may be too
    document: int | None  # at `rank`


def sightings(study_id: int, target: Target, pool: Pool) -> dict[int, Sighting]:
    """By engine. A result is in doubt while it has no picture, and where its pixels are borderline."""
    verdicts = _verdicts(study_id, target, pool)
    found = {}
    for engine_id, ranked in pool.lists.items():
        own = [verdicts.get(document or 0, Verdict.UNSURE) for document in ranked.documents]
        above = own.index(Verdict.SAME) if Verdict.SAME in own else len(own)
        doubts = [rank for rank, verdict in enumerate(own[:above], start=1) if verdict == Verdict.UNSURE]
        seen = above < len(own)
        found[engine_id] = Sighting(
            above + 1 if seen else None, doubts, ranked.documents[above] if seen else None
        )
    return found


def _verdicts(study_id: int, target: Target, pool: Pool) -> dict[int, Verdict]:
    """Of the documents that have a picture."""
    wanted = picture_of(*(getattr(target, name) for name in PICTURE_FIELDS))
    archived = Document.with_unready.filter(kind=Document.Kind.IMAGE, status=Document.Status.OK)
    pictures: dict[int, Picture] = {
        document: picture_of(*facts)
        for ids in bulk.chunks(pool.groups, 10_000)
        for document, *facts in archived.filter(id__in=ids).values_list("id", *PICTURE_FIELDS)
    }
    others = np.arange(1, len(pictures) + 1)
    alike = Traits([wanted, *pictures.values()]).could_be_same(np.zeros_like(others), others)
    book = PairBook(study_id)  # never saved: the target need not be one of the study's pictures
    book.load([target.sha256])
    verdicts, apart = {}, set()
    for (document, picture), is_alike in zip(pictures.items(), alike, strict=True):
        decision = book.decisions.get(key_of(target.sha256, picture.sha256))
        if picture.sha256 == target.sha256 or decision == Pair.Decision.TOGETHER:
            verdicts[document] = Verdict.SAME
        elif decision == Pair.Decision.APART:
            apart.add(document)
        else:
            verdicts[document] = book.verdict(wanted, picture) if is_alike else Verdict.DIFFERENT
    same = {pool.groups[document] for document, verdict in verdicts.items() if verdict == Verdict.SAME}
    itself = archived.filter(study=study_id, sha256=target.sha256)  # perhaps under another query
    same.update(filter(None, itself.values_list("group", flat=True)))
    verdicts.update({document: Verdict.SAME for document in verdicts if pool.groups[document] in same})
    return verdicts | dict.fromkeys(apart, Verdict.DIFFERENT)
