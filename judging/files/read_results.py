"""A table of ranked results."""

from array import array
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter

from engines.refusal import Refusal
from judging import bulk
from judging.design.popularity import given_facets, giving_facets
from judging.fetching.pending import host_of
from judging.files.columns import (
    FACET,
    find_column,
    has_query_ids,
    names_documents,
    picker,
    score_in,
    whole_number,
)
from judging.files.footers import above_footer, is_labelled, is_lone
from judging.files.plan import Entry, Plan, PlannedList, PlannedQuery
from judging.files.read_queries import check_facets
from judging.files.sources import Source
from judging.files.tables import RowError, Table
from judging.models import Study
from judging.queries import USUAL_FACETS
from judging.text import count, fold

MAX_RANK = 10_000


@dataclass(slots=True)
class Rows:
    """One list, in the file's order."""

    numbers: "array[int]" = field(default_factory=lambda: array("q"))
    entries: list[Entry] = field(default_factory=list)
    scores: "array[float]" = field(default_factory=lambda: array("d"))  # if they decide the order
    empty_row: int = 0  # one that says that the engine returned nothing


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
        none_found = drafts.found_files == found_before and not table.cut_short
        if none_found and find_column(table.header, "document") is None:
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
    _order_by_score(plan, table, [rows for rows in lists.values() if rows.scores])
    first_rank = {name: 1 for _, name in lists}
    with_snippets = set()
    for (_, name), rows in lists.items():
        if any(map(attrgetter("snippet"), rows.entries)):
            with_snippets.add(name)
        if not all(map(attrgetter("rank"), rows.entries)):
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
    usual = {name: find_column(table.header, name) for name in USUAL_FACETS}
    facet_columns = {name: index for name, index in usual.items() if index is not None}
    facet_columns |= {n.removeprefix(FACET): i for i, n in enumerate(table.header) if n.startswith(FACET)}
    check_facets(table, list(facet_columns))
    pick_list = picker(table.header, "query", "query id", "engine", more=facet_columns.values())
    pick_name = picker(table.header, "document", "image_url", "page_url")
    pick_result = picker(table.header, "rank", "score", "thumbnail_url", "title", "snippet", "sha256")
    ranked = find_column(table.header, "rank") is not None
    scored = not ranked and find_column(table.header, "score") is not None
    decimal_marks: set[str] = set()
    plain_url = find_column(table.header, "image_url") == [*table.header, "url"].index("url")
    lists: dict[tuple[PlannedQuery, str], Rows] = {}

    @cache
    def list_of(text: str, key: str, engine_cell: str, *facet_cells: str) -> tuple[Rows, bool]:
        query = plan.query(text, key, may_be_id=not has_query_ids(table.header))
        given = zip(facet_columns, facet_cells, strict=True)
        facets = {name: plan.facet_value(name, cell) for name, cell in given if cell}
        query.change(**giving_facets(query.row, {**facets, **given_facets(query.row)}))
        named = plan.engine(engine or engine_cell)
        plan.check_role(named)
        return lists.setdefault((query, fold(named.name)), Rows()), plan.lists_pages(named)

    @cache
    def listing_engines() -> set[str]:
        return {pick_list(cells)[2] for _, cells in table.rows() if any(pick_name(cells))}

    def is_aside(cells: list[str]) -> bool:
        if "" not in cells:
            return False
        text, key, engine_cell, *_ = pick_list(cells)
        if (text or key) and any(pick_name(cells)):
            return False
        # A query and an engine alone say that the engine returned nothing.
        if text and (engine_cell or engine) and not any(pick_result(cells)):
            if text in plan.by_text or not is_labelled(cells):
                return False
            return not engine_cell or (":" in text and engine_cell not in listing_engines())
        return is_labelled(cells) or (is_lone(cells, table) and not any(pick_name(cells)))

    for chunk in bulk.chunks(above_footer(table, is_aside, plan.notes), 10_000):
        described = [pick_name(cells) for _, cells in chunk]
        names = [named_by(plan, *description) for description in described]
        plan.drafts.preload(names)
        for (number, cells), name, (_, image_url, page_url) in zip(chunk, names, described, strict=True):
            try:
                rows, of_pages = list_of(*pick_list(cells))
                rank, score, thumbnail_url, title, snippet, sha256 = pick_result(cells)
                if not name:
                    if rank or score or title or thumbnail_url:
                        raise Refusal("This result has no document, image_url or page_url.")
                    rows.empty_row = rows.empty_row or number
                    continue
                position = whole_number(rank, "rank") if ranked else len(rows.entries) + 1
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
                rows.numbers.append(number)
                rows.entries.append(Entry(position, draft, page_url, thumbnail_url, title, snippet))
                if scored:
                    rows.scores.append(score_in(score))
                    decimal_marks.update(mark for mark in ".," if mark in score)
                    if len(decimal_marks) > 1:
                        raise Refusal(f"Scores have both points and commas, so “{score}” is ambiguous.")
            except Refusal as cause:
                raise RowError(table.name, number, cause) from None
    return lists


def _order_by_score(plan: Plan, table: Table, lists: list[Rows]) -> None:
    for rows in lists:
        best_first = sorted(range(len(rows.scores)), key=rows.scores.__getitem__, reverse=True)
        for rank, index in enumerate(best_first, start=1):
            rows.entries[index] = rows.entries[index]._replace(rank=rank)
    if lists:
        tied = any(len(set(rows.scores)) < len(rows.scores) for rows in lists)
        ties = " Equal scores keep the order of their rows." * tied
        plan.notes.append(f"{table.name} has no ranks, so its lists go by score, highest first.{ties}")


def _in_rank_order(plan: Plan, table: Table, rows: Rows, first_rank: int) -> list[Entry]:
    entries = rows.entries
    if rows.empty_row:
        if entries:
            raise RowError(table.name, rows.empty_row, "This result has no document, image_url or page_url.")
        plan.notes.append(
            f"{table.name}, row {rows.empty_row}: taken to say that the engine returned nothing."
        )
        return []
    row_of_rank: dict[int, int] = {}
    for number, entry in zip(rows.numbers, entries, strict=True):
        if entry.rank in row_of_rank:
            cause = f"Rank {entry.rank} of this query and engine is already in row {row_of_rank[entry.rank]}."
            raise RowError(table.name, number, cause)
        row_of_rank[entry.rank] = number
    if not first_rank:
        entries[:] = [entry._replace(rank=entry.rank + 1) for entry in entries]
    entries.sort(key=attrgetter("rank"))
    if (skipped := entries[-1].rank - len(entries)) and not table.cut_short:
        where = f"The list that starts here skips {count(skipped, 'rank')} of {entries[-1].rank}."
        if skipped >= len(entries):
            raise RowError(
                table.name, rows.numbers[0], f"{where} Ranks count from 1 for each query and engine."
            )
        plan.notes.append(f"{table.name}, row {rows.numbers[0]}: {where} The gaps count as unjudged.")
    return entries
