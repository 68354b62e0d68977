"""Results sorted into classes, and counted by engine and facet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.urls import reverse

from analytics.charts import plain
from analytics.diagnostics.counts import Classes, Counts
from analytics.diagnostics.results import Diagnosis, Results
from analytics.findings import Chart, Column, Line, Sheet
from analytics.pages.view import FACET, NONE
from analytics.selection import Selection
from analytics.wording import share_judged
from judging.text import count

MOST_BARS = 40
FILLS = ("", "/", ".", "x", "\\", "+", "-", "|")


@dataclass(frozen=True)
class Group:
    """One class of results."""

    name: str  # of its column, and in the counts
    label: str
    is_gap: bool = False  # what is not known, rather than a finding
    is_awaited: bool = False  # a gap that archiving or judging will close


def totals_of(tally: str, listed: Results, classed: Results) -> Classes:
    """What a tally of this name counts besides its groups: all in scope, and those that it classes."""
    return {
        f"{tally} listed": listed,
        f"{tally} unsettled": listed[listed.unsettled],
        f"{tally} classed": classed,
    }


@dataclass(frozen=True)
class Tally:
    analysis: str
    name: str
    title: str
    options: Diagnosis
    counts: Counts
    groups: Sequence[Group]
    note: str
    counted: str = "Irrelevant"
    exclusive: bool = True  # each result is in one group
    needs_labels: bool = True

    @property
    def selection(self) -> Selection:
        return self.counts.listing.selection

    @property
    def total(self) -> int:
        return self.size(f"{self.name} classed")

    @cached_property
    def facets(self) -> list[str]:
        given = [name.strip() for name in self.options.by.split(",") if name.strip()]
        return [name for name in self.selection.checked_by(given) if name != "engine"]

    @cached_property
    def lines(self) -> list[Line]:
        selection = self.selection
        engines, finished = selection.labels.engines, selection.labels.question.study.finished
        splits, split_of = selection.split(self.facets)
        cells = np.arange(len(engines)) * len(splits) + split_of[self.counts.listing.in_scope, None]

        def counts(name: str) -> list[int]:
            sums = np.bincount(cells.ravel(), self.counts[name].ravel(), len(engines) * len(splits))
            return sums.astype(np.int64).tolist()

        totals, in_scope, unsettled = (
            counts(f"{self.name} {each}") for each in ("classed", "listed", "unsettled")
        )
        by_group = {group.name: counts(group.name) for group in self.groups}
        awaited = [by_group[group.name] for group in self.groups if group.is_awaited]
        waiting = np.sum([[0] * len(totals), *awaited], axis=0).tolist()
        query_ids = dict(zip(split_of.tolist(), self.counts.listing.places, strict=True))
        lines = []
        for cell in np.flatnonzero(in_scope).tolist():
            engine, split = divmod(cell, len(splits))
            lines.append(
                {
                    "engine": engines[engine].name,
                    **{f"by {name}": value for name, value in splits[split].items()},
                    "query id": query_ids[split] if "query" in self.facets else None,
                    "results": totals[cell],
                    **{name: numbers[cell] for name, numbers in by_group.items()},
                    "judged": 1 - unsettled[cell] / in_scope[cell],
                    "provisional": waiting[cell] > 0
                    or (self.needs_labels and unsettled[cell] > 0 and not finished),
                }
            )
        return lines

    def sheet(self) -> Sheet:
        taken = {"results", "judged", "provisional", "query id", *(group.name for group in self.groups)}
        names = {facet: f"by {facet}" if facet in taken else facet for facet in self.facets}
        columns = [
            Column("engine", "Engine"),
            *(Column(name, facet.capitalize()) for facet, name in names.items()),
            Column("results", self.counted, is_number=True),
            *(
                Column(
                    group.name,
                    # A gap that nothing falls into is left out of what people read.
                    group.label if self.size(group.name) or not group.is_gap else "",
                    partial(_with_share, group.name),
                    partial(self._link, group.name),
                    is_number=True,
                )
                for group in self.groups
            ),
            Column("judged", "All results" * self.needs_labels, lambda line: share_judged(line["judged"])),
            Column("provisional"),
        ]
        lines = [line | {name: line[f"by {facet}"] for facet, name in names.items()} for line in self.lines]
        return Sheet(self.name, self.title, columns, lines, self.note)

    def _link(self, group: str, line: Line) -> str:
        if not line[group]:
            return ""
        own = {name: line[f"by {name}"] for name in self.facets if name != "query"}
        facets = {**self.selection.facets, **own}
        parameters = {
            **self.options.model_dump(exclude_defaults=True, exclude={"where", "show"}),
            **{FACET + name: value or NONE for name, value in facets.items()},
            **({"query": line["query id"]} if line["query id"] else {}),
            "engine": line["engine"],
            "open": group,
        }
        page = reverse("analysis", args=[self.selection.labels.question.study.slug, self.analysis])
        return f"{page}?{urlencode(parameters)}#behind"

    @property
    def only_gaps(self) -> bool:
        return not any(self.size(group.name) for group in self.groups if not group.is_gap)

    def charts(self) -> list[Chart]:
        shown = not self.only_gaps and sum(line["results"] > 0 for line in self.lines) <= MOST_BARS
        return [Chart(self.name, self.title, self._figure)] if shown else []

    def _figure(self) -> dict[str, Any]:
        lines = [line for line in self.lines if line["results"]]
        names = [
            ", ".join([line["engine"], *(line[f"by {name}"] or NONE for name in self.facets)])
            for line in lines
        ]
        traces = []
        for number, group in enumerate(self.groups):
            colour = "var(--line)" if group.is_gap else f"var(--engine-{(9 - number) % 10})"
            pattern = {"shape": FILLS[number % len(FILLS)], "size": 7, "fillmode": "overlay"}
            trace = {
                "type": "bar",
                "orientation": "h",
                "name": plain(group.label),
                "x": [line[group.name] / line["results"] for line in lines],
                "y": list(range(len(lines))),
                "marker": {"color": colour, "pattern": pattern},
                "customdata": [self._link(group.name, line) for line in lines],
                "hovertext": [f"{plain(group.label)}: {_with_share(group.name, line)}" for line in lines],
                "hoverinfo": "text",
            }
            traces += [trace] if self.size(group.name) else []
        ticks = {"tickvals": list(range(len(lines))), "ticktext": [plain(name[:40]) for name in names]}
        layout = {
            "barmode": "stack" if self.exclusive else "group",
            "bargap": 0.35,
            "legend": {"traceorder": "normal"},
            "xaxis": {"title": {"text": "Share of these results"}, "range": [0, 1], "tickformat": ".0%"},
            "yaxis": {**ticks, "autorange": "reversed", "showgrid": False, "zeroline": False},
        }
        return {"data": traces, "layout": layout}

    def size(self, *names: str) -> int:
        return self.counts.size(*names)


def _with_share(name: str, line: Line) -> str:
    if not line[name]:
        return "0"
    share = f"{line[name] / line['results']:.0%}"
    rounded = {"0%": "<1%", "100%": ">99%" if line[name] < line["results"] else "100%"}
    return f"{line[name]:,} ({rounded.get(share, share)})"


def coverage_caveats(tally: Tally) -> list[str]:
    selection, listed, caveats = tally.selection, tally.size(f"{tally.name} listed"), []
    if unsettled := tally.size(f"{tally.name} unsettled"):
        caveats.append(
            f"{unsettled:,} of {count(listed, 'result')} are unjudged, unviewable or disputed. "
            "They do not count as irrelevant."
        )
    if missing := int(((selection.chosen & ~selection.labels.excluded)[:, None] & ~selection.has_list).sum()):
        caveats.append(f"Engines lack {count(missing, 'list')}, so their counts are over different queries.")
    if excluded := int((selection.chosen & selection.labels.excluded).sum()):
        caveats.append(f"Left out: {count(excluded, 'excluded query', 'excluded queries')}.")
    return caveats
