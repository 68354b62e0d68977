"""Figures as people read them. A provisional value never goes out without its coverage."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from analytics.measures import Measure, parse
from analytics.report import Row
from analytics.selection import Selection
from judging.capturing.coverage import mixed_lists
from judging.crowd import CONSENSUS_NAMES, MEDIAN
from judging.members import counted_machines
from judging.models import Study
from judging.text import count


def number(value: float | None, measure: Measure) -> str:
    if value is None:
        return "–"
    return f"{value:.1%}" if measure.is_share else f"{value:.2f}"


def share_judged(judged: float) -> str:
    # Rounded down, so that 99.7% does not pass for all.
    return f"{math.floor(judged * 100 + 1e-9)}% judged"


@dataclass(frozen=True)
class Worded:
    value: str
    interval: str
    coverage: str  # empty when nothing is open
    outlook: str  # the estimate and the range, where there are any
    queries: str
    left_out: str
    provisional: bool


def worded(row: Row) -> Worded:
    measure = parse(row.measure)
    outlook = []
    if row.value is not None and row.high is not None and row.high > row.value + 1e-12:
        if row.estimate is not None and row.judged != 1:
            outlook.append(f"estimate {number(row.estimate, measure)}")
        outlook.append(f"at most {number(row.high, measure)}")
    coverage = []
    if row.arriving:
        coverage.append(f"{count(row.arriving, 'picture')} still to compare")
    if measure.needs_labels and row.judged is not None and row.judged < 1:
        coverage.append(share_judged(row.judged))
    elif row.disputed:
        coverage.append("has disputes")
    if row.queries and row.queries_unjudged:
        coverage.append(f"{count(row.queries_unjudged, 'query', 'queries')} to come")
    left_out = [
        f"{queries:,} {why}"
        for queries, why in (
            (row.queries_excluded, "excluded"),
            (row.queries_missing, "without a list"),
            (row.queries_unjudged, "not judged yet"),
        )
        if queries
    ]
    return Worded(
        value=number(row.value, measure),
        interval=""
        if row.ci_low is None
        else f"{number(row.ci_low, measure)} to {number(row.ci_high, measure)}",
        coverage="; ".join(coverage),
        outlook=", ".join(outlook),
        queries=count(row.queries, "query", "queries"),
        left_out=", ".join(left_out),
        provisional=row.provisional,
    )


def study_notes(study: Study) -> Iterator[str]:
    if study.note:
        yield study.note
    if machines := counted_machines(study):
        yield f"These figures include the judgements of {', '.join(judge.marked_name for judge in machines)}."


def waiting_note(votes: int) -> str:
    return f"These figures leave out {count(votes, 'answer')} waiting in unfinished grids." if votes else ""


def caveats(selection: Selection, measures: Sequence[Measure]) -> Iterator[str]:
    """What a reader of these figures should also know."""
    labels = selection.labels
    study = labels.question.study
    yield from study_notes(study)
    yield from mixed_lists(study, labels.engines)
    if labels.consensus != MEDIAN:
        yield f"These figures use {CONSENSUS_NAMES[labels.consensus]} labels."
    if waiting := selection.awaiting_judges:
        yield f"{count(waiting, 'result')} still await another judge, which may change these figures."
    if labels.question.scale.values[0] < 0:
        yield "As in trec_eval, a negative grade counts as unjudged, not as irrelevant."
    if selection.uneven and not selection.common and not selection.missing_as_zero:
        yield "The engines do not have lists for the same queries. Use --common to compare like with like."
    yield from (
        f"{measure.name}: {measure.description}" for measure in measures if "pool" in measure.description
    )
    excluded = [query for query in labels.queries if query.excluded]
    yield from (f"Excluded: {query.text} ({query.excluded})" for query in excluded[:10])
    if len(excluded) > 10:
        yield f"And {len(excluded) - 10:,} more; `evalsite export {study.slug} queries` lists them."
