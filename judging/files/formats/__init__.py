"""Files of other formats than plain delimited text, each told by its content and turned into tables."""

from dataclasses import replace

from engines.refusal import Refusal
from judging.files.columns import is_query_column
from judging.files.formats import (
    gzipped,
    json_rows,
    label_studio,
    quepid_book,
    quepid_tables,
    trec_qrels,
    trec_run,
    workbooks,
)
from judging.files.formats.reading import File, fitted
from judging.files.formats.trec_lines import is_made_of
from judging.files.options import Options
from judging.files.sources import Source
from judging.files.tables import Table, delimited_table, possible_tables

__all__ = ["fitted", "is_table", "read_tables"]

# Each gives None for a file that is not of its format. The first to give tables wins.
READERS = (
    workbooks.read,
    label_studio.read,
    quepid_book.read,
    json_rows.read,
    quepid_tables.read,
    trec_run.read,
    trec_qrels.read,
)


def read_tables(source: Source, options: Options) -> list[Table] | None:
    """None for a file of none of these formats, such as delimited text or a search service's reply.

    Pass each table through `fitted(table, plan)` just before its rows are planned.
    """
    file = File(source.name, source.data, options)
    if packed := gzipped.is_gzipped(file.data):
        file = replace(file, data=gzipped.unpacked(file.name, file.data))
    for read in READERS:
        if (tables := read(file)) is not None:
            wanted = [table for table in tables if not options.kind or table.kind in ("", options.kind)]
            return wanted or tables
    return [delimited_table(file.name, file.data, options)] if packed else None


def is_table(name: str, data: bytes) -> bool:
    """Whether its content alone shows that it is meant for import."""
    file = File(name, data, Options())
    if is_made_of(file, trec_run.LINE) or is_made_of(file, trec_qrels.LINE):
        return True
    if file.head.startswith((b"{", b"[")):
        try:
            tables = read_tables(Source(name, data), file.options) or []
        except Refusal:
            return name.lower().endswith(".json")  # so that importing it says what is wrong
    else:
        first_line = file.head.partition(b"\n")[0].decode(errors="replace")
        tables = list(possible_tables(name, first_line))
    return any(table.kind or any(map(is_query_column, table.header)) for table in tables)
