"""One engine over time, from the captures that it has kept."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.comparing.wording import queries as queries_text
from analytics.contrasts import paired
from analytics.findings import Chart, Findings, LazyLines, Line
from analytics.history import sheets
from analytics.history.choosing import Timeline
from analytics.history.rounds import Captures
from analytics.history.scoring import RoundLabels
from analytics.measures import Measure
from analytics.report import parse_measures, query_coverage, query_scores, report
from analytics.row_columns import mean_cells
from analytics.selection import Selection
from analytics.wording import caveats
from engines.refusal import Refusal
from judging.models import Question, Study
from judging.text import count


class Options(Scope):
    engine: str = Field("", max_length=100, description="Default: the first that has two rounds.")
    measure: str = Field("P@10", max_length=50, description="One measure, such as nDCG@10.")
    first: int | None = Field(None, ge=1, description="The round to start at. Default: up to 30 are shown.")
    last: int | None = Field(None, ge=1, description="The round to end at. Default: the latest.")


def find(study: Study, options: Options) -> Findings:
    measure, *more = parse_measures(options.measure, study)
    if more:
        raise Refusal("Give one measure at a time, such as P@10.")
    if options.question == Question.Key.PAGE_IMAGE:
        raise Refusal("The images of source pages come in no engine’s lists, so they have no rounds.")
    today = options.selection(study)
    timeline = Timeline.of(today.labels, options.engine)
    rounds, notes = timeline.between(options.first, options.last)
    lists = [timeline.lists_of(each) for each in rounds]
    past = RoundLabels.of(today.labels, timeline.history, lists)
    zero = today.missing_as_zero
    selection = Selection(past.labels, missing_as_zero=zero, common=not zero, only=today.chosen)
    scores = query_scores(selection, measure)
    same = np.asarray(~np.isnan(scores).any(axis=1))
    if not same.any():
        raise Refusal(
            "No judged query has a list in all of these rounds. Judge some, or choose fewer rounds."
        )

    # Declaring the judging finished does not make a verdict fair on results that judges were never offered.
    unseen = (
        (past.never_offered(measure.cutoff)[same].sum(axis=0) * measure.needs_labels).astype(int).tolist()
    )
    rows = [
        replace(row, provisional=row.provisional or bool(number))
        for row, number in zip(report(selection, ["engine"], [measure]), unseen, strict=True)
    ]
    *steps, overall = past.overlaps([*pairwise(range(len(rounds))), (0, len(rounds) - 1)], measure.cutoff)
    overlaps = [(None, None), *([_mean(each[same]) for each in step] for step in steps)]
    lines = [
        row.flat()
        | {"ROW": row, "engine": timeline.engine.name, "round": each.number, "run": each.run}
        | {
            "captured_at": each.date.isoformat(timespec="seconds"),
            "carried": int(same[list(each.carried)].sum()),
        }
        | {"never_offered": number, "jaccard": jaccard, "rbo": rbo}
        for each, row, number, (jaccard, rbo) in zip(rounds, rows, unseen, overlaps, strict=True)
    ]
    bounds = measure.bounds(past.labels.lists)
    ((contrast, cells),) = paired([(rows[-1], rows[0])], scores[same, -1:], scores[same, :1], bounds)
    change = lines[0] | {"first": rounds[0].number, "last": rounds[-1].number} | cells
    change |= mean_cells("first", rows[0]) | mean_cells("last", rows[-1]) | contrast.cells("p_randomisation")
    sentence = contrast.sentence(
        f"On the same {queries_text(rows[0].queries)}, {timeline.engine.name}’s {measure.name}",
        *(f"in round {each.number} ({each.date:%Y-%m-%d})" for each in (rounds[-1], rounds[0])),
        corrected=False,
    )
    by_query = _by_query(selection, measure, lists, scores, overall)
    return Findings(
        [sentence],
        [
            sheets.rounds_sheet(timeline, lines),
            sheets.change_sheet(change),
            sheets.queries_sheet(timeline, measure, by_query),
        ],
        [
            Chart(
                "rounds", f"{measure.name} by round", partial(sheets.measure_chart, timeline, measure, lines)
            ),
            Chart("overlap", "Overlap with the round before", partial(sheets.overlap_chart, lines)),
        ],
        [*notes, *_gaps(today, selection, sum(unseen)), *caveats(selection, [measure])],
    )


def _mean(values: NDArray[np.float64]) -> float | None:
    known = values[~np.isnan(values)]
    return round(float(known.mean()), 14) if len(known) else None


def _by_query(
    selection: Selection,
    measure: Measure,
    lists: list[Captures],
    scores: NDArray[np.float64],
    overlap: tuple[NDArray[np.float64], NDArray[np.float64]],
) -> LazyLines:
    judged, change = query_coverage(selection, measure), (scores[:, -1] - scores[:, 0]).round(14)
    names = ("value_first", "value_last", "judged_first", "judged_last", "difference", "jaccard", "rbo")
    cells = np.column_stack([scores[:, [0, -1]], judged[:, [0, -1]], change, *overlap])
    order = np.argsort(-np.abs(change), kind="stable")
    order = order[~np.isnan(scores[order]).any(axis=1)]

    def line(number: int) -> Line:
        index = int(order[number])
        figures = [None if cell != cell else cell for cell in cells[index].tolist()]
        return (
            dict(zip(names, figures, strict=True))
            | {"query": selection.labels.queries[index].text}
            | {"FIRST": lists[0].get(index), "LAST": lists[-1].get(index)}
        )

    return LazyLines(len(order), line)


def _gaps(today: Selection, past: Selection, unseen: int) -> Iterator[str]:
    if uneven := int(np.sum(today.chosen & ~past.chosen & ~today.labels.excluded)):
        yield f"Left out of every round: {queries_text(uneven)} without a list in one or more."
    if unseen:
        yield (
            f"Earlier lists hold {count(unseen, 'result')} with no label and in no current list. They "
            "count as not relevant, and judges get only current lists: import judgements to fill these gaps."
        )
