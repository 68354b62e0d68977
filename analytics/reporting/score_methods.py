"""The methods: the measures and the tests that the report's own sections use."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from analytics.reporting.phrases import listed, were
from analytics.reporting.sections import Section
from analytics.selection import Selection
from analytics.statistics.paired_tests import LEVEL
from analytics.usual_measures import usual_gains, usual_precisions
from judging.text import count

TESTS = {
    "compare": (
        "Engines were compared on the queries that both have, by a two-sided paired randomisation test and "
        f"a paired t-test. The former decides, at {LEVEL:.0%} after Holm’s correction over the pairs."
    ),
    "facets": "A facet’s values hold different queries, and were compared by an unpaired permutation test.",
    "over-time": "Rounds of captures were compared by a paired randomisation test.",
}


def score_methods(selection: Selection, sections: Sequence[Section]) -> Iterator[str]:
    labels = selection.labels
    if selection.scored.any():
        names = listed(each.name for each in [*usual_gains(labels), *usual_precisions(labels)])
        yield f"We report {names}, averaged over queries."
        if (selection.scored.sum(axis=0) > 1).any():
            yield "Intervals are 95% intervals over queries, by a method for bounded means after Gaffke."
        if any(line["judged"] not in (1, None) for line in sections[0].tables[0].sheet.lines):
            yield "A result without a label counts as not relevant, and the share judged is stated."
        if selection.missing_as_zero:
            yield "A missing list scored 0."
        elif selection.missing.any():
            yield "A query is left out of the mean of an engine that has no list for it."
        if waiting := int(selection.unjudged.any(axis=1).sum()):
            yield f"{count(waiting, 'query', 'queries')} without any label {were(waiting)} left out."
    yield from (TESTS[each.name] for each in sections if each.name in TESTS and each.has_tests)
    if any(each.name == "agreement" for each in sections):
        yield "Agreement is Krippendorff’s alpha (with a bootstrap interval), Fleiss’ kappa and Gwet’s AC1."
    yield f"The software was Evalsite {version('evalsite')}."
