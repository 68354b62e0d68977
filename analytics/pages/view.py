"""What a page of figures is looking at. All of it lives in the URL."""

from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from analytics.analyses import ANALYSES
from analytics.consensus import labelled_by
from analytics.labels import load_labels
from analytics.measures import Measure
from analytics.report import FIELDS, Row, parse_measures
from analytics.selection import LENGTH, NONE, Selection
from analytics.usual_measures import main_measure, usual_gains, usual_precisions
from analytics.wording import Worded, worded
from engines.refusal import Refusal
from judging.crowd import CONSENSUS_NAMES, MEDIAN
from judging.members import counted_machines
from judging.models import Question, Study
from judging.pages.asking import Asking
from judging.pages.rendering import showing_refusal

FACET = "f."  # in front of a facet's name, which is the researcher's own
MOST_CHOICES = 40
MOST_CHARTS = 4
AGREEMENT_FACETS = 2
# The analyses at which the navigation begins a new group.
GROUPS = {"compare": "Compare", "source-words": "Diagnose", "how-many": "Forecast"}
SECTIONS = [(GROUPS.get(name), name, title) for name, title in ANALYSES.items()]


@dataclass(frozen=True)
class Cell:
    words: Worded
    link: str


class View:
    def __init__(
        self,
        request: HttpRequest,
        study: Study,
        *,
        by_consensus: bool = True,
        by_measure: bool = True,
        strict: bool = False,  # a bad choice raises Refusal, where a page would name it and show the default
        linked: bool = True,  # figures lead to their queries
    ) -> None:
        def or_default() -> AbstractContextManager[None]:
            if strict:
                return nullcontext()
            # A live page has said so once already.
            return suppress(Refusal) if "HX-Request" in request.headers else showing_refusal(request)

        self.study = study
        self.labels = load_labels(Asking(request, study).question)
        self.filters = {
            name: str(value) for name, value in request.GET.items() if name.startswith(FACET) and value
        }
        facets = {
            name.removeprefix(FACET): "" if value == NONE else value for name, value in self.filters.items()
        }
        if self.labels.question.key != Question.Key.RELEVANCE:
            self.filters["question"] = self.labels.question.key
        if "common" in request.GET:
            self.filters["common"] = "on"
        if by_consensus:
            with or_default():
                self.labels = labelled_by(request.GET.get("consensus") or MEDIAN, self.labels)
        if self.labels.consensus != MEDIAN:
            self.filters["consensus"] = self.labels.consensus
        self.selection = Selection(self.labels, facets, common="common" in self.filters)
        self.precisions, self.gains = usual_precisions(self.labels), usual_gains(self.labels)
        self.measure = main_measure(self.labels)
        if by_measure and (name := request.GET.get("measure", "").strip(", ")):
            with or_default():
                self.measure = parse_measures(name, study)[0]
        self._by_query = reverse("by-query", args=[study.slug]) if linked else ""

    @property
    def measures(self) -> list[Measure]:
        return list(dict.fromkeys([*self.gains, *self.precisions, self.measure]))

    def link(self, by: dict[str, str], measure: str) -> str:
        """To the queries behind a figure."""
        if not self._by_query:
            return ""
        own = {name if name == "engine" else FACET + name: value or NONE for name, value in by.items()}
        return f"{self._by_query}?{urlencode({**self.filters, **own, 'measure': measure}, safe='@{}')}"

    def file_name(self, *names: str) -> str:
        parts = [self.study.slug, self.filters.get("question"), *names, self.filters.get("consensus")]
        return "-".join(filter(None, parts))

    def cell(self, row: Row) -> Cell:
        return Cell(worded(row), self.link(row.by, row.measure))

    @cached_property
    def facet_choices(self) -> dict[str, list[str]]:
        def choices() -> dict[str, list[str]]:
            every = {name: self.selection.choices_of(name) for name in self.selection.facet_names}
            few = {name: values for name, values in every.items() if len(values) <= MOST_CHOICES}
            return {name: [value or NONE for value in values] for name, values in few.items()}

        return self.labels.kept("facet choices", choices)

    @cached_property
    def offered(self) -> dict[str, list[str]]:
        """The filters of the bar."""
        lengths = self.labels.kept("lengths", lambda: self.selection.choices_of(LENGTH))
        if LENGTH in self.selection.facet_names or not 1 < len(lengths) <= MOST_CHOICES:
            return self.facet_choices
        return self.facet_choices | {LENGTH: lengths}

    @property
    def charted_facets(self) -> list[str]:
        return [name for name in self.facet_choices if name not in (*FIELDS, "query")][:MOST_CHARTS]

    @property
    def open_facets(self) -> list[str]:
        return [name for name in self.facet_choices if FACET + name not in self.filters]

    def agreement_facets(self, wanted: str | None) -> list[str]:
        return [name for name in self.open_facets if name == wanted] or self.open_facets[:AGREEMENT_FACETS]

    @property
    def repeat_measures(self) -> list[str]:
        return [f"{name}@{each.cutoff}" for each in self.precisions for name in ("Repeats", "UniqueP", "P")]

    @property
    def conditions(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.selection.facets.items()]

    def context(self) -> dict[str, Any]:
        """For the filter bar and the caveats."""
        others = [
            "P@1",
            "P@5",
            "P@20",
            "nDCG@10",
            "AP",
            "RR",
            "Gain@10",
            "UniqueP@10",
            "Repeats@10",
            "Judged@10",
        ]
        names = [measure.name for measure in self.measures] + ([] if self.study.only_measures else others)
        # A link can bring a filter that the bar would not offer, and the bar must not drop it unseen.
        choices = self.offered | {
            name: list(dict.fromkeys([*self.offered.get(name, ()), value or NONE]))
            for name, value in self.selection.facets.items()
        }
        return {
            "measure": self.measure,
            "measure_names": list(dict.fromkeys(names)),
            "facet_filters": [
                (name, FACET + name, values, self.filters.get(FACET + name))
                for name, values in choices.items()
            ],
            "filters": self.filters,
            "filter_string": urlencode(self.filters),
            "analyses": SECTIONS,
            "narrowed": bool(self.selection.facets or self.selection.common),
            "consensus_names": CONSENSUS_NAMES,
            "awaiting_judges": self.selection.awaiting_judges,
            "negative_grades": self.labels.question.scale.values[0] < 0,
            "nothing_matches": bool(self.selection.facets) and not self.selection.chosen.any(),
            "uneven": self.selection.uneven,
            "simulated": counted_machines(self.study),
        }
