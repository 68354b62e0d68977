"""One query's lists, labels and votes as compact arrays, and as the bytes that are kept of them."""

import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judging.dawid_skene import NO_GRADE
from judging.models import Study
from judging.poll import Poll
from judging.pool import Pool
from judging.workload import judgements_wanted, overlap_of

NO_LABEL = NO_GRADE
# A result's flags.
DISPUTED, REPEAT, UNVIEWABLE = 1, 2, 4
ARRIVING = 8  # its picture may yet turn out to be a duplicate
EARLY = 16  # labelled only in a grid that is not finished
SHORT = 32  # labelled by fewer judges than the study asks for


class QueryLabels(NamedTuple):
    """One query. Its items are numbered from 0."""

    engines: NDArray[np.int64]  # per list
    lengths: NDArray[np.int32]
    failed_engines: NDArray[np.int64]
    pool: NDArray[np.int32]  # per grade of the scale: how many documents the qrels give it
    item: NDArray[np.int32]  # per result; -1 at a skipped rank
    grade: NDArray[np.int8]
    flags: NDArray[np.int8]
    item_listings: NDArray[np.int32]  # per item: how many documents it is in the qrels
    item_grade: NDArray[np.int8]  # its label, else NO_LABEL
    vote_item: NDArray[np.int32]  # from here on, a `Poll`
    vote_judge: NDArray[np.int32]
    vote_grade: NDArray[np.int8]
    vote_flags: NDArray[np.int8]
    item_ruling: NDArray[np.int8]
    item_reopened: NDArray[np.int8]


DTYPES = [np.dtype(f"<i{size}") for size in (8, 4, 8, 4, 4, 1, 1, 4, 1, 4, 4, 1, 1, 1, 1)]
LAYOUT = (1, QueryLabels._fields, DTYPES)  # raise the number when `pack` changes in meaning alone
HEADER = struct.Struct(f"<{len(DTYPES)}I")


def pack(pool: Pool, grades: tuple[int, ...], study: Study) -> bytes:
    by_document: dict[int | None, tuple[int, int, int]] = {None: (-1, NO_LABEL, UNVIEWABLE)}
    documents_graded = dict.fromkeys(grades, 0)
    listings = pool.listings()
    items = []
    for number, (group, item) in enumerate(pool.items.items()):
        grade = item.label.grade
        listed = sum(listings[document] for document in item.documents)
        items.append((listed, NO_LABEL if grade is None else grade))
        arriving = ARRIVING if item.pending or pool.ungrouped else 0
        if grade is None:
            facts = (
                number,
                NO_LABEL,
                arriving or (UNVIEWABLE if item.shown is None and not item.blank else 0),
            )
        else:
            overlap = overlap_of(study, pool.query_id, group)
            short = len(item.votes) < overlap and judgements_wanted(item, overlap) > 0
            facts = (
                number,
                grade,
                arriving | DISPUTED * item.label.disputed | EARLY * item.early | SHORT * short,
            )
            documents_graded[grade] += listed
        for document in item.documents:
            by_document[document] = facts
    results = []
    for ranked in pool.lists.values():
        seen = set()
        for document_id in ranked.documents:
            number, grade, flags = by_document[document_id]
            results.append((number, grade, flags | REPEAT if number in seen and number >= 0 else flags))
            seen.add(number)
    columns: list[Any] = [
        list(pool.lists),
        [len(ranked.documents) for ranked in pool.lists.values()],
        sorted(pool.failed_engines),
        list(documents_graded.values()),
        *np.array(results, dtype=np.int64).reshape(-1, 3).T,
        *np.array(items, dtype=np.int64).reshape(-1, 2).T,
        *Poll.of(pool.items.values()),
    ]
    arrays = [np.asarray(column, dtype) for column, dtype in zip(columns, DTYPES, strict=True)]
    return HEADER.pack(*map(len, arrays)) + b"".join(array.tobytes() for array in arrays)


def unpack(data: bytes) -> QueryLabels:
    arrays, offset = [], HEADER.size
    for length, dtype in zip(HEADER.unpack_from(data), DTYPES, strict=True):
        arrays.append(np.frombuffer(data, dtype, length, offset))
        offset += length * dtype.itemsize
    return QueryLabels(*arrays)
