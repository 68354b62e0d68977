"""The engines under each judge's grades, beside the consensus."""

from itertools import combinations
from typing import Any

from django.http import HttpRequest, HttpResponse

from analytics.comparing.wording import signed, span
from analytics.measures import Measure
from analytics.measures.precision import MeanWorth
from analytics.pages.view import View
from analytics.winners import Finding, JudgeStanding, Pair, Standing, Winners, winners_by_judge
from analytics.wording import number, share_judged, waiting_note
from engines.refusal import Refusal
from judging.access import researcher_of
from judging.pages.rendering import page_of, study_page
from judging.text import count

JUDGES_PER_PAGE = 25
MOST_NAMED = 3
BADGES = {
    Finding.REVERSED: ("bad", "Reverses the order"),
    Finding.SHIFTED: ("warn", "Sees another gap"),
    Finding.NOISE: ("warn", "Differs, perhaps by chance"),
    Finding.SAME: ("good", "Same order"),
    Finding.UNEVEN: ("", "Engines unevenly graded"),
    Finding.TOO_FEW: ("", "Too few queries"),
    Finding.ALONE: ("", "Too little shared"),
    Finding.NOTHING: ("", "No query to score"),
}


def winners(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    view = View(request, member.study)
    context = {"section": "winners", **view.context()}
    try:
        found = winners_by_judge(view.selection, view.measure)
    except Refusal as refusal:
        context["impossible"] = str(refusal)
    else:
        context["from_samples"] = isinstance(view.measure, MeanWorth)
        context["waiting_note"] = waiting_note(found.waiting)
        if found.consensus:
            context |= _table(request, found, found.consensus)
    return study_page(request, member, "analytics/winners.html", "agreement", **context)


def main_pair(found: Winners, overall: Standing) -> int:
    """Which pair of engines is the consensus's best two."""
    best_two = sorted(range(len(found.engines)), key=lambda index: -found.better * overall.scores[index])[:2]
    return list(combinations(range(len(found.engines)), 2)).index((min(best_two), max(best_two)))


def _table(request: HttpRequest, found: Winners, overall: Standing) -> dict[str, Any]:
    main = main_pair(found, overall)
    page = page_of(request, found.judges, JUDGES_PER_PAGE)
    return {
        "found": found,
        "verdict": verdict(found),
        "winner": _winner(found, overall),
        "overall": _line(overall, main, found.measure),
        "page": page,
        "lines": [_lines(each, main, found.measure) for each in page],
    }


def _lines(found: JudgeStanding, main: int, measure: Measure) -> dict[str, Any]:
    pair = main if found.turned is None else found.turned
    style, finding = BADGES[found.finding]
    return {
        "judge": found.judge,
        "style": style,
        "finding": finding,
        "tau": found.tau,
        "own": found.own and _line(found.own, pair, measure),
        "consensus": found.consensus and _line(found.consensus, pair, measure),
    }


def _line(standing: Standing, pair: int, measure: Measure) -> dict[str, Any]:
    return {
        "queries": standing.queries,
        "cells": [
            (number(score, measure), share_judged(judged) if judged < 1 else "")
            for score, judged in zip(standing.scores, standing.judged, strict=True)
        ],
        "leader": standing.leader,
        **difference_words(standing.pairs[pair], measure),
    }


def difference_words(pair: Pair, measure: Measure) -> dict[str, Any]:
    gap = pair.difference
    return {
        "pair": pair,
        "difference": signed(gap.mean, measure) + " points" * measure.is_share,
        "interval": "" if gap.low is None or gap.high is None else span((gap.low, gap.high), measure),
    }


def verdict(found: Winners) -> tuple[str, str]:
    """The answer, and its grounds."""
    compared = [each for each in found.judges if each.compared]
    judges = count(len(compared), "judge")
    rest = len(found.judges) - len(compared)
    aside = f" {count(rest, 'other judge')} cannot be compared." if rest else ""
    if not compared:
        return (
            "These grades cannot tell whether the order depends on the judge.",
            f"That takes a judge who shares results of every engine with another judge or an adjudicator, "
            f"in {found.fewest_queries} or more queries.",
        )
    if found.depends_on_judge:
        names = [each.judge.marked_name for each in compared if each.finding == Finding.REVERSED]
        more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
        return (
            "The order of the engines depends on the judge.",
            f"For {len(names):,} of {judges} it differs from the consensus by more than chance explains: "
            f"{', '.join(names[:MOST_NAMED])}{more}.{aside}",
        )
    if found.depends_on_judge is None:
        grounds = [
            f"For {differing:,} of {judges} {how}."
            for finding, how in (
                (Finding.SHIFTED, "a gap clearly differs from the consensus’s, without a clear lead"),
                (Finding.NOISE, "the order differs from the consensus, but chance could explain that"),
            )
            if (differing := sum(each.finding == finding for each in compared))
        ]
        return "No judge clearly reverses the order of the engines.", " ".join(grounds) + aside
    among = ", among those who can be compared" if rest else ""
    return (
        f"The order of the engines does not depend on the judge{among}.",
        f"For {len(compared):,} of {judges} it is the consensus’s order on the same results.{aside}",
    )


def _winner(found: Winners, overall: Standing) -> str:
    if found.provisional:
        return "Results are still unjudged or disputed, so no winner is named yet."
    if overall.leader:
        return f"By the consensus, {overall.leader.name} wins on {found.measure.name}."
    if not all(pair.fair for pair in overall.pairs):
        return "Far more of one engine’s results are graded than of another’s, so no winner is named."
    return f"By the consensus, no engine is clearly ahead on {found.measure.name}."
