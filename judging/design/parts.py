"""A table of the parts that patterns make queries of. Unlike other tables, it has no query column."""

from collections.abc import Collection

from engines.refusal import Refusal
from judging.files.columns import known_columns
from judging.files.sources import MB, Source, check_size
from judging.files.tables import RowError, Table, decoded, possible_tables

MAX_BYTES = 2 * MB


def read_parts(source: Source, wanted: Collection[str]) -> Table:
    """Its header is the row that names the most of the `wanted` columns."""
    name = source.name
    check_size(name, len(source.data), MAX_BYTES)
    # Tabs come first: in a table of one column, a comma is part of a name.
    candidates = list(possible_tables(name, decoded(name, source.data), "\t,;|"))
    if not candidates:
        raise Refusal(f"{name} is empty.")

    def fit(table: Table) -> tuple[int, ...]:
        named = sum(column in wanted for column in set(table.header))
        return named, known_columns(table.header) if named else 0, -table.header_row, len(table.header)

    table = max(candidates, key=fit)
    if repeated := [column for column in wanted if table.header.count(column) > 1]:
        raise RowError(name, table.header_row, f"Two columns are called “{repeated[0]}”.")
    return table
