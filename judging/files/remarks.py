"""What judges said of pictures besides their grades. It can be exported, but not imported."""

from collections.abc import Iterable, Iterator
from typing import Any

from engines.refusal import Refusal
from judging import bulk
from judging.files.tables import Table
from judging.models import Remark

HEADER = ["query", "document", "judge", "reasons", "note", "disturbing"]


def remark_rows(query_ids: Iterable[int]) -> Iterator[tuple[Any, ...]]:
    """Each starts with its query's database id. Those made under an earlier scale are among them."""
    for ids in bulk.chunks(query_ids, 100):
        remarks = Remark.objects.filter(grid__query__in=ids)
        for *names, reasons, note, flagged in remarks.order_by("grid__query", "made_at", "id").values_list(
            "grid__query", "document__name", "grid__member__name", "reasons", "note", "flagged"
        ):
            if reasons or note.strip() or flagged:
                yield *names, "; ".join(reasons), note, flagged


def refuse_remarks(table: Table) -> None:
    """Its queries and documents would otherwise pass for ranked lists."""
    if set(HEADER) <= set(table.header) and "grade" not in table.header:
        raise Refusal(f"{table.name} holds judges' remarks, which cannot be imported.")
