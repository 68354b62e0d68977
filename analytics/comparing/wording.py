"""Comparisons as people read them. Sentences and tables share these words, so that they cannot disagree."""

import numpy as np

from analytics.comparing.pairs import Comparison
from analytics.comparing.scores import direction
from analytics.measures import Measure
from analytics.statistics.paired import FEWEST_QUERIES
from analytics.statistics.paired_tests import LEVEL, POWER
from analytics.wording import number, share_judged
from judging.text import count

MOST_QUERIES_NAMED = 100_000


def signed(difference: float | None, measure: Measure) -> str:
    """Shares differ by points. What is not zero never reads as zero."""
    if difference is None:
        return "–"
    shown, digits = (100 * difference, 1) if measure.is_share else (difference, 2)
    if abs(shown) < 1e-9:
        return f"{0:.{digits}f}"
    if not round(shown, digits):
        digits = -int(np.floor(np.log10(abs(shown))))
    return f"{shown:+.{digits}f}".replace("-", "−")


def amount(difference: float, measure: Measure) -> str:
    return signed(abs(difference), measure).lstrip("+") + " points" * measure.is_share


def span(interval: tuple[float, float] | None, measure: Measure) -> str:
    return " to ".join(signed(limit, measure) for limit in interval) if interval else "–"


def p_text(p: float | None) -> str:
    if p is None:
        return "–"
    # A p just under the level must not be rounded up to it.
    return "< 0.001" if p < 0.001 else f"{min(p, LEVEL - 0.001) if p < LEVEL else p:.3f}"


def p_phrase(p: float | None) -> str:
    text = p_text(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def queries(how_many: int) -> str:
    return count(how_many, "query", "queries")


def coverage(found: Comparison) -> str:
    """Empty when nothing is open."""
    parts = []
    if found.queries and (found.provisional or (found.measure.needs_labels and found.judged != [1, 1])):
        shares = zip(found.engines, found.judged, strict=True)
        parts += [f"{engine.name} {share_judged(share or 0)}" for engine, share in shares]
    if found.disputed and found.measure.needs_labels:
        parts.append(f"{count(found.disputed, 'result')} disputed")
    if found.arriving:
        parts.append(f"{count(found.arriving, 'picture')} still to compare")
    if found.queries_unjudged:
        parts.append(f"{queries(found.queries_unjudged)} not judged")
    return ", ".join(parts)


def sentence(found: Comparison) -> str:
    a, b = (engine.name for engine in found.engines)
    name, open_ = found.measure.name, coverage(found)
    if found.difference is None:
        why = "is judged yet" if found.queries_unjudged else "is in this selection"
        return f"{a} and {b} cannot be compared on {name}: no query for which both have a list {why}."
    over = f"on {name} over {queries(found.queries)}"
    if found.provisional:
        values = " and ".join(number(value, found.measure) for value in found.values)
        return (
            f"{a} and {b} stand at {values} {over}, but that is provisional ({open_}). "
            "No winner is named until it is settled."
        )
    return _settled(found, found.difference, over) + (f" Coverage: {open_}." if open_ else "")


def _settled(found: Comparison, difference: float, over: str) -> str:
    ahead, behind = (engine.name for engine in found.sides)
    measure = found.measure
    if not difference:
        level = "score the same on every query" if found.ties == found.queries else "have the same mean"
        unseen = ""
        if found.interval:
            reach = amount(max(map(abs, found.interval)), measure)
            unseen = f" Other queries could still part them by up to {reach}."
        return f"{ahead} and {behind} {level}, {over}.{unseen}"
    lead = f"by {amount(difference, measure)} {over}" + " (lower is better)" * (direction(measure) < 0)
    p = p_phrase(found.p_holm) + f", corrected for {found.tests:,} pairs" * (found.tests > 1)
    spans_zero = found.interval is None or found.interval[0] <= 0 <= found.interval[1]
    if found.winner:
        doubt = " Its interval still includes zero, because a rare query unlike these could undo the lead."
        return f"{ahead} is better than {behind} {lead} ({p}).{doubt * spans_zero}"
    if found.queries < FEWEST_QUERIES:
        doubt = f"so few queries cannot rule out chance ({p})."
    else:
        doubt = f"chance could explain that ({p})."
    if not spans_zero:
        doubt += " The interval leaves out zero, but " + (
            "it is not corrected for the other pairs." if found.tests > 1 else "the test is the stricter."
        )
    return f"{ahead} is ahead of {behind} {lead}, but {doubt}{_outlook(found)}"


def _outlook(found: Comparison) -> str:
    if (needed := found.queries_needed) is None:
        return ""
    if needed > MOST_QUERIES_NAMED:
        return f" A difference this small would take over {MOST_QUERIES_NAMED:,} queries to show."
    more = count(needed - found.queries, "more query", "more queries")
    return (
        f" If this difference and its spread hold, about {more} ({needed:,} in all) "
        f"would show it {POWER:.0%} of the time."
    )
