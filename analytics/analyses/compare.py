"""Is one engine better than another, and may it be released?"""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from urllib.parse import urlencode

from django.urls import reverse
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.comparing import wording
from analytics.comparing.charts import pairs_chart, queries_chart
from analytics.comparing.choosing import choose_pairs
from analytics.comparing.gate import Decision, decide, overall
from analytics.comparing.pairs import Comparison, compare
from analytics.comparing.sheets import gate_sheet, pairs_sheet, queries_sheet
from analytics.findings import Chart, Findings, Line
from analytics.measures import Measure
from analytics.report import parse_measures
from analytics.selection import NONE
from analytics.wording import caveats
from engines.refusal import Refusal
from judging.models import Study

DEFAULT_MEASURE = "P@10"


class Options(Scope):
    measure: str = Field(DEFAULT_MEASURE, max_length=400, description="One or several, as in P@10,nDCG@10.")
    engine: list[str] = Field([], description="Only these engines.")
    candidate: str = Field("", description="Compare this engine with the baseline, or with every other.")
    baseline: str = Field("", description="Compare the candidate, or every other engine, with this one.")
    fail_if_worse: bool = Field(False, description="Add the table `gate`: is the candidate worse?")
    margin: float = Field(
        0, ge=0, allow_inf_nan=False, description="The loss that is tolerated: 0.02 is two points of P@10."
    )
    row: int = Field(1, ge=1, description="The row of the table `pairs` whose queries are listed.")


def find(study: Study, options: Options) -> Findings:
    measures = parse_measures(options.measure.strip(", ") or DEFAULT_MEASURE, study)
    selection = options.selection(study)
    pairs = choose_pairs(selection.labels.engines, options.engine, options.candidate, options.baseline)
    named = bool(options.candidate or options.baseline)
    if options.fail_if_worse and len(pairs) > 1 and not named:
        raise Refusal("A release check of more than two engines needs a candidate or a baseline. Name one.")
    if options.margin >= 1 and (share := next((each for each in measures if each.is_share), None)):
        raise Refusal(f"That margin would allow any loss of {share.name}. Write two points as 0.02.")
    if options.row > (rows := len(pairs) * len(measures)):
        raise Refusal(f"There is no row {options.row}: the table of pairs has {rows:,}.")

    comparisons = compare(selection, measures, pairs)
    # Unless one is named, the candidate is the engine that was added later.
    decisions = [
        decide(each, options.margin, a_is_candidate=named or each.a > each.b) for each in comparisons
    ]
    opened = comparisons[options.row - 1]
    links = _Links(study, options, opened.measure)
    by_pair = pairs_sheet(comparisons, decisions, links.to_queries)
    by_query = queries_sheet(opened, links.to_lists)
    findings = Findings(
        sentences=list(map(wording.sentence, comparisons)),
        sheets=[by_pair, by_query],
        caveats=[*_own_caveats(comparisons), *caveats(selection, measures)],
    )
    for number, measure in enumerate(measures):
        if any(each.queries for each in comparisons[number :: len(measures)]):
            title = f"Differences in {measure.name}, with 95% intervals"
            findings.charts.append(
                Chart(f"pairs-{number + 1}", title, partial(pairs_chart, by_pair, measure))
            )
    if opened.queries:
        findings.charts.append(Chart("queries", by_query.title, partial(queries_chart, by_query, opened)))
    if options.fail_if_worse:
        findings.sheets.insert(1, gate_sheet(comparisons, decisions, options.margin))
        findings.sentences += _verdicts(comparisons, decisions)
    return findings


def _verdicts(comparisons: Sequence[Comparison], decisions: Sequence[Decision]) -> Iterator[str]:
    for found, each in zip(comparisons, decisions, strict=True):
        yield (
            f"Candidate {each.candidate.name} against baseline {each.baseline.name} on {found.measure.name}: "
            f"{each.verdict}, since {each.reason}."
        )
    if len(decisions) > 1:
        yield f"Overall: {overall(decisions)}."


def _own_caveats(comparisons: Sequence[Comparison]) -> Iterator[str]:
    if any(each.provisional and each.scores.still_judging for each in comparisons):
        yield "To settle provisional figures, judge what is open or declare judging finished in the settings."
    if most := max(each.queries_missing for each in comparisons):
        yield (
            f"Each pair is compared only where both engines have a list, which leaves out up to "
            f"{wording.queries(most)}."
        )


class _Links:
    """Worked out on first use: loading the site's URLs would cost the command a third of its time."""

    def __init__(self, study: Study, options: Options, measure: Measure) -> None:
        self.slug, self.measure = study.slug, measure
        self.kept = options.model_dump(exclude_defaults=True, exclude={"where", "row"})
        for name, _, value in (condition.partition("=") for condition in options.where):
            self.kept[f"f.{name}"] = value or NONE

    @cached_property
    def _page(self) -> str:
        return reverse("analysis", args=[self.slug, "compare"])

    @cached_property
    def _lists(self) -> tuple[str, str]:
        """What comes before and after a query's id."""
        asked = {name: self.kept[name] for name in ("question", "consensus") if name in self.kept}
        view = urlencode(asked | {"measure": self.measure.name}, safe="@")
        return reverse("query", args=[self.slug, 0]).removesuffix("0"), f"?{view}"

    def to_queries(self, pair: Line) -> str:
        view = urlencode(self.kept | {"row": pair["row"]}, doseq=True, safe="@,")
        return f"{self._page}?{view}#table-queries"

    def to_lists(self, query: Line) -> str:
        return str(query["id"]).join(self._lists)
