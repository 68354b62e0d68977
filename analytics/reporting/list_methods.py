"""The methods: the queries, and where the lists that count came from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import compress
from typing import Any, NamedTuple

from django.db.models import Max
from django.utils.dateformat import format as date_format
from django.utils.text import Truncator

from analytics.reporting.phrases import listed, were
from analytics.reporting.sections import small_facets
from analytics.selection import Selection
from judging.design.screen import NEEDED, REASON
from judging.models import Capture, Engine, Question
from judging.pool import SCREEN_DEPTH
from judging.text import count

MOST_FACETS, MOST_ENGINES, LONGEST_SETTING = 5, 20, 60
# An address or a path may be private or hold a key, and a reader cannot use it.
PRIVATE_MARKS = ("/", "\\", "@", "{")


class Listed(NamedTuple):
    query: int
    captured_at: datetime
    length: int
    run: int | None
    replies: list[Any]
    settings: dict[str, Any]


def included_ids(selection: Selection) -> set[int]:
    labels = selection.labels
    return {query.id for query in compress(labels.queries, selection.chosen & ~labels.excluded)}


def query_methods(selection: Selection) -> Iterator[str]:
    labels = selection.labels
    kept, left = selection.chosen & ~labels.excluded, selection.chosen & labels.excluded
    queries = count(int(kept.sum()), "query", "queries")
    whole = "" if selection.chosen.all() else f", chosen from the study’s {len(labels.queries):,}"
    yield f"We used {queries}{whole}."
    for facet in small_facets(selection)[:MOST_FACETS] if kept.any() else []:
        sizes = Counter(compress(selection.values_of(facet), kept))
        parts = (f"{value or 'none given'} ({size:,})" for value, size in sizes.items())
        yield f"By {facet}: {listed(parts)}."
    if excluded := [query.excluded for query in compress(labels.queries, left)]:
        yield f"{count(len(excluded), 'further query', 'further queries')} {were(len(excluded))} excluded."
        if screened := sum(bool(REASON.fullmatch(reason)) for reason in excluded):
            yield (
                f"Of those, {screened:,} failed an ambiguity screen, which asks that {NEEDED} of the top "
                f"{SCREEN_DEPTH} web documents be about the intended entity."
            )


def engine_methods(selection: Selection) -> Iterator[str]:
    engines, queries = selection.labels.engines, included_ids(selection)
    if selection.labels.question.study.only_measures:
        names = listed(engine.name for engine in engines)
        yield f"The figures of {names} are rebuilt from published counts, not captured or judged here."
        return
    for engine in engines[:MOST_ENGINES]:
        yield _engine(engine, queries)
    if len(engines) > MOST_ENGINES:
        yield f"{count(len(engines) - MOST_ENGINES, 'further engine')} took part."
    if engines and selection.labels.question.key == Question.Key.SCREEN:
        yield f"Only the top {SCREEN_DEPTH} of each list counted."


def _engine(engine: Engine, queries: set[int]) -> str:
    latest = engine.captures.filter(error="").values("query").annotate(latest=Max("id")).values("latest")
    rows = Capture.objects.filter(id__in=latest).values_list(*Listed._fields)
    lists = [Listed(*row) for row in rows if row[0] in queries]
    if not lists:
        return f"{engine.name} has no list for these queries."
    routes: dict[str, list[Listed]] = defaultdict(list)
    for each in lists:
        asked = "requested by Evalsite" if each.run else "read from saved pages or replies dated"
        routes[asked if each.run or each.replies else "imported from files"].append(each)
    origins = listed(
        f"{len(own):,} " * (len(routes) > 1) + f"{route} {_dates(own, bare=route.endswith('dated'))}"
        for route, own in routes.items()
    )
    shortest, longest = min(each.length for each in lists), max(each.length for each in lists)
    depth = f"{shortest:,} to " * (shortest < longest) + count(longest, "result")
    lacking = len(queries) - len(lists)
    return (
        f"{engine.name} gave {count(len(lists), 'list')} of {depth}, {origins}{_settings(lists)}"
        + f"; it has none for {count(lacking, 'query', 'queries')}" * bool(lacking)
        + "."
    )


def _dates(lists: Sequence[Listed], *, bare: bool) -> str:
    first, last = (date_format(end(each.captured_at for each in lists), "j F Y") for end in (min, max))
    return "on " * (not bare) + first if first == last else f"between {first} and {last}"


def _settings(lists: Sequence[Listed]) -> str:
    """As each capture recorded them, which the engine's present settings need not be."""
    parts = []
    for name in sorted({name for each in lists for name in each.settings} - {"query_text"}):
        values = {str(each.settings.get(name, "")) for each in lists}
        if len(values) > 1:
            parts.append(f"{name.replace('_', ' ')}: not the same for all")
        elif (value := values.pop()) and not any(mark in value for mark in PRIVATE_MARKS):
            parts.append(f"{name.replace('_', ' ')}: {Truncator(value).chars(LONGEST_SETTING)}")
    return f" ({'; '.join(parts)})" if parts else ""
