"""Reading a study's tables as they stood at one moment."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import connection

from engines.listing import SearchFailed
from judging import bulk
from judging.archives.events import details_of
from judging.archives.kinds import Passage, carried
from judging.archives.tables import Table
from judging.models import Connection, Study
from judging.origins import lots_of
from judging.pictures import archive

COLLECTION = "collection"  # the service
# Not `transaction.atomic`, which on SQLite takes the lock that judges' saves need.
BEGIN = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
ROWS_AT_ONCE = 2000
PAGES_AT_ONCE = 20  # the text of one can run to megabytes

Row = dict[str, Any]


@contextmanager
def snapshot() -> Iterator[None]:
    if connection.in_atomic_block:
        yield  # the caller's transaction decides what is seen
        return
    bulk.execute(BEGIN[connection.vendor], ())
    try:
        yield
    finally:
        bulk.execute("ROLLBACK", ())


def outgoing_rows(table: Table, study: Study, passage: Passage) -> Iterator[Row]:
    changing = [(name, kind.carry) for name, kind in table.columns.items() if kind.carry]
    lots = lots_of(study)._asdict().get(table.name)
    for row in _stored_rows(table, study) if table.model else _collected_pictures(study):
        for name, carry in changing:
            row[name] = carry(row[name], passage)
        if lots:
            row["lot"] = lots.of(row["id"])
        elif table.name == "log":
            row["details"] = carried(details_of(row["action"]), row["details"], passage)
        yield row


def _stored_rows(table: Table, study: Study) -> Iterator[Row]:
    columns = [name for name in table.columns if name != "lot"]
    rows = table.rows(study).values_list(*map(table.field_of, columns))
    for values in rows.iterator(PAGES_AT_ONCE if table.name == "pages" else ROWS_AT_ONCE):
        yield dict(zip(columns, values, strict=True))


def _collected_pictures(study: Study) -> Iterator[Row]:
    from engines.services.collection import open_collection

    for each in Connection.objects.filter(engine__study=study, adapter=COLLECTION).order_by("engine"):
        # Anyone can type another study's list into the settings. Only its seal opens it.
        with suppress(SearchFailed):
            found = open_collection(archive(), {"seal": "", **each.settings, **each.secrets})
            for path, sha256 in found.pictures.items():
                captions = found.index.captions[path]
                yield {"engine": each.engine_id, "path": path, "sha256": sha256, "captions": captions}
