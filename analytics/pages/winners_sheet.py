"""The page “Winner by judge” as a sheet, with every judge."""

from functools import partial

from analytics.findings import Column, Line, Sheet
from analytics.measures import Measure
from analytics.pages.view import View
from analytics.pages.winners import BADGES, difference_words, main_pair, verdict
from analytics.winners import Standing, Winners, winners_by_judge
from analytics.wording import caveats, number, share_judged, waiting_note
from engines.refusal import Refusal


def _cells(found: Winners, standing: Standing, pair_index: int) -> Line:
    pair = standing.pairs[pair_index]
    words, names = difference_words(pair, found.measure), [engine.name for engine in found.engines]
    return {
        "queries": standing.queries,
        **{f"value: {name}": score for name, score in zip(names, standing.scores, strict=True)},
        **{f"judged: {name}": share for name, share in zip(names, standing.judged, strict=True)},
        "a": pair.a.name,
        "b": pair.b.name,
        "difference": pair.difference.mean,
        "ci_low": pair.difference.low,
        "ci_high": pair.difference.high,
        "leader": standing.leader and standing.leader.name,
        "WORDS": f"{pair.a.name} − {pair.b.name}: {words['difference']}"
        + (f" ({words['interval']})" if words["interval"] else ""),
    }


def _score(engine: str, measure: Measure, line: Line) -> str:
    judged = line[f"judged: {engine}"]
    gaps = f", {share_judged(judged)}" if judged is not None and judged < 1 else ""
    return number(line[f"value: {engine}"], measure) + gaps


def winners_sheet(view: View) -> Sheet:
    found = winners_by_judge(view.selection, view.measure)
    if not found.consensus:
        raise Refusal("No query can be scored yet.")
    main = main_pair(found, found.consensus)
    overall = _cells(found, found.consensus, main)
    lines = [{"judge": "(all)", "grades": "consensus", "finding": "", "tau": None, **overall}]
    for each in found.judges:
        about = {"judge": each.judge.marked_name, "finding": BADGES[each.finding][1], "tau": each.tau}
        pair = main if each.turned is None else each.turned
        own = _cells(found, each.own, pair) if each.own else dict.fromkeys(overall)
        lines.append({**about, "grades": "own", **own})
        if each.consensus:
            lines.append({**about, "grades": "consensus", **_cells(found, each.consensus, pair)})
    names = [engine.name for engine in found.engines]
    columns = [
        *(Column(name, name.capitalize()) for name in ("judge", "grades", "finding")),
        Column("queries", "Queries", is_number=True),
        *(
            Column(f"value: {name}", name, partial(_score, name, found.measure), is_number=True)
            for name in names
        ),
        *(Column(f"judged: {name}") for name in names),
        *map(Column, ("a", "b")),
        Column("difference", "Difference (95% interval)", lambda line: line["WORDS"] or "–"),
        *map(Column, ("ci_low", "ci_high", "tau")),
        Column("leader", "Clearly ahead"),
    ]
    notes = [
        "Provisional: results are still unjudged or disputed." * found.provisional,
        waiting_note(found.waiting),
        *caveats(view.selection, [found.measure]),
    ]
    title = f"{found.measure.name} under each judge’s grades"
    return Sheet("winners", title, columns, lines, " ".join(verdict(found)), [*filter(None, notes)])
