"""From files to tables whose header, columns and kind are settled."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from engines.refusal import Refusal
from judging.files import formats
from judging.files.columns import answer_reader, find_column, is_query_column, names_documents
from judging.files.mapping import fields_of, index_of, mapped
from judging.files.options import KINDS, Options
from judging.files.read_queries import is_exported
from judging.files.remarks import refuse_remarks
from judging.files.sources import Source
from judging.files.tables import Table, checked, delimited_table, has_header, with_header
from judging.files.wide import with_judges
from judging.saved.arrivals import Arrival, is_saved, naming, read_listing
from judging.scales import Scale


@dataclass(frozen=True)
class Reading:
    source: Source
    table: Table
    options: Options
    kinds: Sequence[str]  # none for a sheet that is passed over
    content: str  # the same whenever the same table is read the same way


Read = Reading | Arrival


def find_tables(
    source: Source, options: Options, *, each: Callable[[int], Options] | None = None
) -> list[Table] | None:
    """With their own names for the columns. None for a saved page or a service's reply.

    `each` gives a sheet options of its own, by its place.
    """
    if (found := formats.read_tables(source, options)) is not None:
        tables = [with_header(table, each(place) if each else options) for place, table in enumerate(found)]
    elif options.kind in ("", "results") and is_saved(source):
        return None
    else:
        tables = [delimited_table(source.name, source.data, options)]
    return [replace(table, notes=[*source.notes, *table.notes]) for table in tables[:1]] + tables[1:]


def is_saved_page(source: Source, options: Options) -> bool:
    """JSON can be a service's reply or a table."""
    try:
        return is_saved(source) and find_tables(source, options) is None
    except Refusal:
        return False


def content_of(source: Source, table: Table) -> str:
    return hashlib.sha256(source.data).hexdigest() + table.name.replace(source.name, "")


def read_files(files: Sequence[Sequence[Source]], options: Options, scale: Scale) -> list[Read]:
    """Each of `files` is one file's content: a zip may hold several, and its queries go first."""
    found = [[(source, find_tables(source, options)) for source in sources] for sources in files]
    every = [table for file in found for _, tables in file for table in tables or ()]
    for _, theirs in options.columns:
        if all(index_of(table, theirs) is None for table in every):
            has = f" {every[0].name} has: {', '.join(every[0].titles[:30])}." if every else ""
            raise Refusal(f"There is no column “{theirs}”.{has}")
    read: list[Read] = []
    for file in found:
        readings = []
        for source, tables in file:
            if tables is None:
                with naming(source.name):
                    read.append(Arrival(source.name, read_listing(source), options.engine, options.query))
            for table in tables or ():
                if is_beside(table, tables or (), options):
                    note = f"{table.name} has no “query” column, and was left out."
                    readings.append(
                        Reading(source, replace(table, notes=[*table.notes, note]), options, (), "")
                    )
                else:
                    named = with_fields(table, options, scale)
                    readings.append(settled(source, named, options, content_of(source, table)))
        read += in_order(readings)
    return read


def is_beside(table: Table, sheets: Sequence[Table], options: Options) -> bool:
    """A sheet of notes or sums, in a workbook whose data is on another."""

    def is_data(sheet: Table) -> bool:
        header = mapped(sheet, options.columns).header
        return any(map(is_query_column, header)) or names_documents(header)

    return not is_data(table) and any(map(is_data, sheets))


def in_order(readings: Iterable[Reading]) -> list[Reading]:
    return sorted(readings, key=lambda reading: [KINDS.index(kind) for kind in reading.kinds[:1]])


def with_fields(table: Table, options: Options, scale: Scale) -> Table:
    """Its columns get our names, as far as they are given or can be told."""
    table = mapped(table, options.columns)
    if is_exported(table):
        return table
    score, judge, grade, engine = (
        find_column(table.header, name) for name in ("score", "judge", "grade", "engine")
    )
    by_engine = engine is not None or options.engine or options.kind == "results"
    by_judge = options.kind == "judgements" or (not by_engine and (judge is not None or options.judge))
    if by_judge and score is not None and grade is None and names_documents(table.header):
        table = mapped(table, [("grade", f"#{score + 1}")])
    return with_judges(table, options, answer_reader(scale, options.grades))


def settled(source: Source, table: Table, options: Options, content: str) -> Reading:
    """`table` comes from `with_fields`."""
    if options.header_row is None and options.columns and not has_header(table, options):
        raise Refusal(
            f"{table.name}: no row names a column that is known. Say which row holds the names, "
            "or that none does (--header-row 1, or 0)."
        )
    table = checked(table, query=options.query)
    refuse_remarks(table)
    if options.columns or options.grades or options.encoding or options.header_row is not None:
        content += repr((table.header, table.header_row, sorted(options.grades), options.encoding))
    return Reading(source, table, options, kinds_of(table, options), content)


def kinds_of(table: Table, options: Options) -> list[str]:
    def has(column: str) -> bool:
        return find_column(table.header, column) is not None

    if options.kind or table.kind:
        return [options.kind or table.kind]
    if is_exported(table):
        return ["queries"]  # whatever the facets are called
    if not names_documents(table.header):
        if "grade" in table.header or has("judge"):
            return ["judgements"]
        return ["results"] if "engine" in table.header or (options.engine and has("rank")) else ["queries"]
    if not has("grade"):
        return ["results"]
    ranked = (has("rank") or has("score")) and (has("engine") or options.engine)
    return ["results", "judgements"] if ranked and not has("judge") else ["judgements"]


def described(read: Read) -> list[str]:
    """What it was taken for, and each column."""
    if isinstance(read, Arrival):
        return [f"{read.name}: a saved page or reply"]
    table, fields = read.table, fields_of(read.table, read.kinds)
    columns = [f"  {table.title(index)}: {field}" for index, field in enumerate(fields) if read.kinds]
    return [f"{table.name}: {' and '.join(read.kinds) or 'left out'}", *columns]
