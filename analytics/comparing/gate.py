"""Whether a candidate may replace a baseline."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from analytics.comparing.pairs import Comparison
from analytics.comparing.scores import direction
from analytics.comparing.wording import amount, queries
from analytics.statistics.paired import FEWEST_QUERIES
from analytics.statistics.paired_tests import ROUNDING
from judging.models import Engine


class Verdict(StrEnum):
    """From the best to the worst."""

    NOT_WORSE = "not worse"
    UNDECIDED = "undecided"
    WORSE = "worse"


@dataclass(frozen=True)
class Decision:
    candidate: Engine
    baseline: Engine
    verdict: Verdict
    reason: str


def decide(found: Comparison, margin: float, *, a_is_candidate: bool) -> Decision:
    candidate, baseline = found.engines if a_is_candidate else reversed(found.engines)
    verdict, reason = _verdict(found, margin, candidate)
    own, other = (found.a, found.b) if a_is_candidate else (found.b, found.a)
    missing = found.scores.selection.missing
    # A release that breaks on some queries must not pass on the strength of the rest.
    if verdict == Verdict.NOT_WORSE and (lacking := int((missing[:, own] & ~missing[:, other]).sum())):
        verdict = Verdict.UNDECIDED
        reason = f"it has no list for {lacking:,} of the baseline’s queries (see --common and --missing zero)"
    return Decision(candidate, baseline, verdict, reason)


def overall(decisions: Iterable[Decision]) -> Verdict:
    return max((each.verdict for each in decisions), key=list(Verdict).index)


def _verdict(found: Comparison, margin: float, candidate: Engine) -> tuple[Verdict, str]:
    if found.difference is None:
        return Verdict.UNDECIDED, "they share no judged query"
    if found.provisional:
        return Verdict.UNDECIDED, "the figures are provisional"
    if found.queries < FEWEST_QUERIES or found.interval is None:
        if found.scores.same_lists(found.a, found.b, found.shared):
            return Verdict.NOT_WORSE, "their lists are the same"
        return Verdict.UNDECIDED, f"they share {queries(found.queries)}, and it takes {FEWEST_QUERIES}"
    if found.winner == candidate:
        return Verdict.NOT_WORSE, "it is better"
    is_a = candidate == found.engines[0]
    # Identical engines pass, so one that differs only by winning must pass too.
    if not (found.losses if is_a else found.wins):
        return Verdict.NOT_WORSE, "it lost on no query"
    to_loss = direction(found.measure) * (-1 if is_a else 1)
    loss, at_most = to_loss * found.difference, max(to_loss * limit for limit in found.interval)
    allowed = f"the margin of {amount(margin, found.measure)}"
    if at_most <= margin:
        return Verdict.NOT_WORSE, "the interval allows no loss" + f" beyond {allowed}" * bool(margin)
    beyond = f", which is beyond {allowed}" * bool(margin)
    if found.winner and loss > margin + ROUNDING:
        return Verdict.WORSE, f"it lost {amount(loss, found.measure)}{beyond}"
    return Verdict.UNDECIDED, f"the interval allows a loss of {amount(at_most, found.measure)}{beyond}"
