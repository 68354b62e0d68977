"""A table of ranked results."""

from functools import cache

from engines.refusal import Refusal
from judging import bulk
from judging.design.popularity import given_facets, giving_facets
from judging.fetching.pending import host_of
from judging.files.columns import find_column, has_query_ids, names_documents, picker, whole_number
from judging.files.plan import Entry, Plan, PlannedList, PlannedQuery
from judging.files.sources import Source
from judging.files.tables import RowError, Table
from judging.models import Study
from judging.queries import USUAL_FACETS
from judging.text import count, fold

MAX_RANK = 10_000
Rows = list[tuple[int, Entry | None]]  # by row number; None says that the engine returned nothing


def named_by(plan: Plan, document: str, image_url: str, page_url: str) -> str:
    if plan.study.kind == Study.Kind.DOCUMENTS:
        return document or page_url or image_url
    return document or image_url or page_url


def check_override(table: Table, column: str, given: str) -> None:
    """A name given beside the file replaces the file's own, but must not merge several."""
    index = find_column(table.header, column)
    if index is None or not given:
        return
    if len({fold(cells[index]) for _, cells in table.rows()} - {""}) > 1:
        raise Refusal(f"{table.name} names several {column}s itself, so do not also name one (“{given}”).")


def read_results(plan: Plan, table: Table, source: Source, *, engine: str) -> list[PlannedList]:
    if not names_documents(table.header):
        raise RowError(table.name, table.header_row, "Results need a document, image_url or page_url column.")
    if not engine and find_column(table.header, "engine") is None:
        cause = "There is no “engine” column. Add one, or give the engine's name (--engine)."
        raise RowError(table.name, table.header_row, cause)
    check_override(table, "engine", engine)
    drafts = plan.drafts
    found_before, missing_before = drafts.found_files, len(drafts.missing_files)
    assumed_before = len(drafts.assumed_files)
    lists = _gather(plan, table, source, engine)

    if missing := drafts.missing_files[missing_before:]:
        if drafts.found_files == found_before and find_column(table.header, "document") is None:
            raise Refusal(
                f"{table.name}: “{missing[0]}” is neither a web address nor a file that came with the table, "
                "and nor is any other path in it. Keep the pictures beside the table, or in one zip with it."
            )
        plan.notes.append(
            f"{table.name}: {count(len(missing), 'picture')} could not be found, such as “{missing[0]}”. "
            "Their ranks are kept. Import it again with the pictures to fill them in."
        )
    if assumed := drafts.assumed_files[assumed_before:]:
        plan.notes.append(
            f"{table.name}: {count(len(assumed), 'picture')} did not come with it, such as “{assumed[0]}”. "
            "The study's pictures of the same paths were used."
        )
    first_rank = {name: 1 for _, name in lists}
    with_snippets = set()
    for (_, name), rows in lists.items():
        if any(entry and entry.snippet for _, entry in rows):
            with_snippets.add(name)
        if any(entry and entry.rank == 0 for _, entry in rows):
            first_rank[name] = 0
    return [
        plan.new_list(
            query,
            plan.engines[name],
            _in_rank_order(plan, table, rows, first_rank[name]),
            tells_snippets=name in with_snippets,
        )
        for (query, name), rows in lists.items()
    ]


def _gather(plan: Plan, table: Table, source: Source, engine: str) -> dict[tuple[PlannedQuery, str], Rows]:
    pick_list = picker(table.header, "query", "query id", "engine", *USUAL_FACETS)
    pick_name = picker(table.header, "document", "image_url", "page_url")
    pick_result = picker(table.header, "rank", "thumbnail_url", "title", "snippet", "sha256")
    ranked = find_column(table.header, "rank") is not None
    plain_url = find_column(table.header, "image_url") == [*table.header, "url"].index("url")
    lists: dict[tuple[PlannedQuery, str], Rows] = {}

    @cache
    def list_of(text: str, key: str, engine_cell: str, *facet_cells: str) -> tuple[Rows, bool]:
        query = plan.query(text, key, may_be_id=not has_query_ids(table.header))
        given = zip(USUAL_FACETS, facet_cells, strict=True)
        facets = {name: plan.facet_value(name, cell) for name, cell in given if cell}
        query.change(**giving_facets(query.row, {**facets, **given_facets(query.row)}))
        named = plan.engine(engine or engine_cell)
        plan.check_role(named)
        return lists.setdefault((query, fold(named.name)), []), plan.lists_pages(named)

    for chunk in bulk.chunks(table.rows(), 10_000):
        described = [pick_name(cells) for _, cells in chunk]
        names = [named_by(plan, *description) for description in described]
        plan.drafts.preload(names)
        for (number, cells), name, (_, image_url, page_url) in zip(chunk, names, described, strict=True):
            try:
                rows, of_pages = list_of(*pick_list(cells))
                rank, thumbnail_url, title, snippet, sha256 = pick_result(cells)
                if not name:
                    if rank or title or thumbnail_url:
                        raise Refusal("This result has no document, image_url or page_url.")
                    rows.append((number, None))
                    continue
                position = whole_number(rank, "rank") if ranked else len(rows) + 1
                if not 0 <= position <= MAX_RANK:
                    raise Refusal(f"The rank {position} is outside 1 to {MAX_RANK:,}.")
                if of_pages and plain_url and not page_url:
                    image_url, page_url = "", image_url
                if of_pages and (page_url or not image_url):
                    draft = plan.drafts.describe_page(name, page_url or (name if host_of(name) else ""))
                else:
                    draft = plan.drafts.describe(
                        source, name, image_url, thumbnail_url, page_url, sha256.lower()
                    )
                rows.append((number, Entry(position, draft, page_url, thumbnail_url, title, snippet)))
            except Refusal as cause:
                raise RowError(table.name, number, cause) from None
    return lists


def _in_rank_order(plan: Plan, table: Table, rows: Rows, first_rank: int) -> list[Entry]:
    row_of_rank: dict[int, int] = {}
    entries = []
    for number, entry in rows:
        if entry is None:
            if len(rows) > 1:
                raise RowError(table.name, number, "This result has no document, image_url or page_url.")
            plan.notes.append(f"{table.name}, row {number}: taken to say that the engine returned nothing.")
            return []
        if (earlier := row_of_rank.setdefault(entry.rank, number)) != number:
            cause = f"Rank {entry.rank} of this query and engine is already in row {earlier}."
            raise RowError(table.name, number, cause)
        entries.append(entry if first_rank else entry._replace(rank=entry.rank + 1))
    entries.sort(key=lambda entry: entry.rank)
    if skipped := entries[-1].rank - len(entries):
        where = f"The list that starts here skips {count(skipped, 'rank')} of {entries[-1].rank}."
        if skipped >= len(entries):
            raise RowError(table.name, rows[0][0], f"{where} Ranks count from 1 for each query and engine.")
        plan.notes.append(f"{table.name}, row {rows[0][0]}: {where} The gaps count as unjudged.")
    return entries
