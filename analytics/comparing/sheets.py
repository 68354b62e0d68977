"""The tables of a comparison."""

from collections.abc import Callable, Sequence

import numpy as np

from analytics.comparing import wording
from analytics.comparing.gate import Decision, overall
from analytics.comparing.pairs import Comparison
from analytics.comparing.scores import direction
from analytics.findings import Column, Line, Sheet
from analytics.statistics.paired_tests import LEVEL, POWER
from analytics.wording import number, share_judged

Link = Callable[[Line], str]

PAIRS_NOTE = (
    "A difference is A minus B, on the queries that both have; shares differ by points. Wins, ties and "
    f"losses are A’s. A winner needs the randomisation test’s p below {LEVEL} after Holm’s correction over "
    "the pairs, per measure. The interval is not corrected. The queries needed assume that the true "
    "difference and its spread are those observed, and that further queries are like these; they give a "
    f"t-test {POWER:.0%} power at {LEVEL} divided by the number of pairs. Take them as an order of magnitude."
)
_COPIED = (
    *("queries", "difference", "wins", "ties", "losses", "p_randomisation", "p_ttest", "p_holm"),
    *("provisional", "queries_needed", "queries_missing", "queries_unjudged"),
)


def _pair_line(row: int, found: Comparison, decision: Decision) -> Line:
    low, high = found.interval or (None, None)
    return {
        "row": row,
        "found": found,
        "a": found.engines[0].name,
        "b": found.engines[1].name,
        "measure": found.measure.name,
        **{name: getattr(found, name) for name in _COPIED},
        "value_a": found.values[0],
        "value_b": found.values[1],
        "judged_a": found.judged[0],
        "judged_b": found.judged[1],
        "ci_low": low,
        "ci_high": high,
        "winner": found.winner and found.winner.name,
        "candidate": decision.candidate.name,
        "verdict": decision.verdict.value,
    }


def _figure(name: str, label: str, words: Callable[..., str], link: Link | None = None) -> Column:
    return Column(name, label, lambda line: words(line[name], line["found"].measure), link, is_number=True)


def _p(name: str, label: str) -> Column:
    return Column(name, label, lambda line: wording.p_text(line[name]), is_number=True)


def _pair_coverage(line: Line) -> str:
    words = ["provisional" * line["provisional"], wording.coverage(line["found"])]
    return ": ".join(filter(None, words)) or "complete" * bool(line["queries"])


def pairs_sheet(comparisons: Sequence[Comparison], decisions: Sequence[Decision], link: Link) -> Sheet:
    columns = [
        Column("a", "A"),
        Column("b", "B"),
        Column("measure", "Measure"),
        Column("queries", "Queries", is_number=True),
        _figure("value_a", "Mean A", number),
        _figure("value_b", "Mean B", number),
        _figure("difference", "A − B", wording.signed, link),
        Column(
            "ci_low",
            "95% interval",
            lambda line: wording.span(line["found"].interval, line["found"].measure),
            is_number=True,
        ),
        Column("ci_high"),
        *(Column(name, name.capitalize(), is_number=True) for name in ("wins", "ties", "losses")),
        _p("p_randomisation", "p, random."),
        _p("p_ttest", "p, t-test"),
        _p("p_holm", "p, Holm"),
        Column("winner", "Winner"),
        Column("provisional", "Coverage", _pair_coverage),
        *map(Column, ("judged_a", "judged_b", "queries_missing", "queries_unjudged", "queries_needed")),
        *map(Column, ("candidate", "verdict")),
    ]
    lines = [_pair_line(row, *each) for row, each in enumerate(zip(comparisons, decisions, strict=True), 1)]
    return Sheet("pairs", "Pairs of engines", columns, lines, PAIRS_NOTE)


def gate_sheet(comparisons: Sequence[Comparison], decisions: Sequence[Decision], margin: float) -> Sheet:
    """Each line repeats the verdict on them all, so that a script needs only the first."""
    together = overall(decisions).value
    lines = [
        {
            "candidate": decision.candidate.name,
            "baseline": decision.baseline.name,
            "measure": found.measure.name,
            "verdict": decision.verdict.value,
            "reason": decision.reason,
            "margin": margin,
            "overall": together,
        }
        for found, decision in zip(comparisons, decisions, strict=True)
    ]
    read = [
        Column(name, name.capitalize()) for name in ("candidate", "baseline", "measure", "verdict", "reason")
    ]
    return Sheet("gate", "Release check", [*read, Column("margin"), Column("overall")], lines)


def _query_coverage(line: Line) -> str:
    shares = [line["judged_a"], line["judged_b"]]
    if not line["provisional"] and (shares == [1, 1] or not line["found"].measure.needs_labels):
        return "complete"
    return "provisional: " * line["provisional"] + " and ".join(map(share_judged, shares))


def queries_sheet(found: Comparison, link: Link) -> Sheet:
    """From a's largest win to its largest loss."""
    scores, (a, b) = found.scores, (engine.name for engine in found.engines)
    order = np.argsort(-direction(found.measure) * found.differences, kind="stable")
    rows = np.flatnonzero(found.shared)[order]
    cells = rows[:, None], np.array([found.a, found.b])
    results = scores.results[cells]
    judged = np.where(results > 0, scores.labelled[cells] / np.maximum(results, 1), 1.0)
    figures = zip(
        [scores.labels.queries[row] for row in rows.tolist()],
        found.differences[order].round(12).tolist(),
        (scores.provisional[rows, found.a] | scores.provisional[rows, found.b]).tolist(),
        *scores.values[cells].T.tolist(),
        *judged.T.tolist(),
        strict=True,
    )
    name = found.measure.name
    lines = [
        {
            "found": found,
            "id": query.id,
            "query": query.text,
            "a": a,
            "b": b,
            "measure": name,
            "value_a": value_a,
            "value_b": value_b,
            "difference": difference,
            "provisional": provisional,
            "judged_a": judged_a,
            "judged_b": judged_b,
        }
        for query, difference, provisional, value_a, value_b, judged_a, judged_b in figures
    ]
    columns = [
        Column("query", "Query", link=link),
        *map(Column, ("a", "b", "measure")),
        _figure("value_a", a, number),
        _figure("value_b", b, number),
        _figure("difference", "Difference", wording.signed),
        Column("provisional", "Coverage", _query_coverage),
        *map(Column, ("judged_a", "judged_b")),
    ]
    note = f"From the query on which {a} does best against {b} to the one on which it does worst."
    return Sheet("queries", f"{a} − {b} on {name}, by query", columns, lines, note)
