"""Whether, and at what rank, each engine returns a query's target picture."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
from django.http import HttpRequest
from django.urls import reverse
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.diagnostics.probes import ARRIVING, FAILS, HOLDS, PARTLY, UNCHECKED, Probe, probes_of
from analytics.findings import Column, Findings, Line, Sheet
from analytics.selection import Selection
from analytics.statistics.intervals import mean_interval
from engines.refusal import Refusal
from judging.models import Member, Question, Study
from judging.text import count

FOUND, ABSENT, UNCERTAIN, NO_LIST, FAILED = "found", "not found", "uncertain", "no list", "capture failed"
NOTE = (
    "A result without a picture, or too like the target to call, may be the target. Figures count it as "
    "another picture, and “up to” counts it as the target. A missing list {}."
)


class Options(Scope):
    cutoff: int = Field(10, ge=1, le=1_000_000, description="Success counts the target down to this rank.")
    fair_only: bool = Field(False, description="Only the queries of which no word is on the target's page.")


def _probes(study: Study, options: Options) -> tuple[Selection, dict[int, Probe]]:
    """By the query's index."""
    if study.kind != Study.Kind.IMAGES:
        raise Refusal("Only a study of images has target pictures.")
    selection = options.model_copy(update={"question": Question.Key.RELEVANCE.value}).selection(study)
    labels = selection.labels
    probes = probes_of(labels.question)
    chosen = {
        index: probes[labels.queries[index].id]
        for index in np.flatnonzero(selection.chosen & ~labels.excluded).tolist()
        if labels.queries[index].id in probes
    }
    if not chosen:
        raise Refusal(
            "None of these queries has a target picture. Choose one on the Targets page, or with "
            f"`evalsite target {study.slug} QUERY --image FILE --page-url ADDRESS`."
        )
    return selection, chosen


def _outcome(probe: Probe, engine_id: int) -> Line:
    seen = probe.sightings.get(engine_id)
    if seen is None:
        outcome = FAILED if engine_id in probe.failed_engines else NO_LIST
        return {"outcome": outcome, "rank": None, "best_rank": None, "in_doubt": 0}
    return {
        "outcome": FOUND if seen.rank else UNCERTAIN if seen.doubts else ABSENT,
        "rank": seen.rank,
        "best_rank": min(seen.doubts, default=seen.rank),
        "in_doubt": len(seen.doubts),
    }


def _told(line: Line) -> str:
    doubts = f"{count(line['in_doubt'], 'result')} in doubt, from rank {line['best_rank']}"
    if line["outcome"] == FOUND:
        return f"Rank {line['rank']}" + (f", or higher: {doubts}" if line["in_doubt"] else "")
    return line["outcome"].capitalize() + (f": {doubts}" if line["in_doubt"] else "")


def _summary(engine: str, lines: list[Line], options: Options) -> Line:
    outcomes = Counter(line["outcome"] for line in lines)
    scored = [line for line in lines if options.missing == "zero" or line["outcome"] not in (NO_LIST, FAILED)]
    summary: Line = {"engine": engine, "queries": len(scored), "cutoff": options.cutoff}
    summary |= {"found": outcomes[FOUND], "not_found": outcomes[ABSENT], "uncertain": outcomes[UNCERTAIN]}
    summary["no_list"] = outcomes[NO_LIST] + outcomes[FAILED]
    for ending, field in (("_high", "best_rank"), ("", "rank")):
        ranks = np.array([line[field] or np.inf for line in scored], np.float64)
        summary[f"mrr{ending}"] = float((1 / ranks).mean()) if scored else None
        summary[f"success{ending}"] = float((ranks <= options.cutoff).mean()) if scored else None
    summary["ci_low"], summary["ci_high"] = mean_interval(1 / ranks, (0, 1)) or (None, None)
    return summary | {"provisional": any(line["in_doubt"] for line in scored)}


def _ranged(name: str, form: str, line: Line) -> str:
    low, high = line[name], line[f"{name}_high"]
    return "–" if low is None else f"{low:{form}}" + (f", up to {high:{form}}" if high > low else "")


def _interval(line: Line) -> str:
    return "–" if line["ci_low"] is None else f"{line['ci_low']:.3f} to {line['ci_high']:.3f}"


def _sheets(study: Study, summaries: list[Line], lines: list[Line], options: Options) -> list[Sheet]:
    def link(view: str, key: str, line: Line) -> str:
        return reverse(view, args=[study.slug, line[key]]) if line[key] else ""

    counts = ("queries", "found", "not_found", "uncertain", "no_list")
    by_engine = [
        Column("engine", "Engine"),
        *(Column(name, name.replace("_", " ").capitalize(), is_number=True) for name in counts),
        Column("mrr", "MRR", partial(_ranged, "mrr", ".3f"), is_number=True),
        Column("ci_low", "95% interval", _interval, is_number=True),
        Column("success", f"Success@{options.cutoff}", partial(_ranged, "success", ".1%"), is_number=True),
        *map(Column, ("ci_high", "mrr_high", "success_high", "cutoff", "provisional")),
    ]
    by_query = [
        Column("query", "Query", link=partial(link, "target", "query_id")),
        Column("engine", "Engine"),
        Column("outcome", "The target", _told, partial(link, "query", "query_id")),
        *map(Column, ("rank", "best_rank", "in_doubt")),
        Column(
            "precondition",
            "Text not on its page",
            lambda line: line["detail"],
            partial(link, "page-copy", "page"),
        ),
    ]
    note = NOTE.format("counts as 0" if options.missing == "zero" else "is left out")
    return [
        Sheet("engines", "Targets found", by_engine, summaries, note),
        Sheet("queries", "Each query", by_query, lines),
    ]


def find(study: Study, options: Options) -> Findings:
    selection, probes = _probes(study, options)
    labels, states = selection.labels, Counter(probe.precondition.state for probe in probes.values())
    if options.fair_only and not states[HOLDS]:
        raise Refusal("No target's page is known to lack all its query's words. Look at all the queries.")
    lines = [
        {
            "query": labels.queries[index].text,
            "query_id": labels.queries[index].id,
            "engine": engine.name,
            **_outcome(probe, engine.id),
            **dict(zip(("precondition", "detail", "page"), probe.precondition, strict=True)),
        }
        for index, probe in probes.items()
        for engine in labels.engines
        if probe.precondition.state == HOLDS or not options.fair_only
    ]
    summaries = [
        _summary(engine.name, [line for line in lines if line["engine"] == engine.name], options)
        for engine in labels.engines
    ]
    sentences = [
        f"{each['engine']} returned {each['found']:,} of {count(each['queries'], 'target')}"
        + (f", and perhaps {each['uncertain']:,} more." if each["uncertain"] else ".")
        for each in summaries
        if each["queries"]
    ] or ["No engine has a list for these queries yet. Ask the engines, or upload their lists."]
    flaws = {
        "all the query’s words are on the target’s page": states[FAILS],
        "some of the query’s words are on the target’s page": states[PARTLY],
        "the target’s page could not be checked": states[UNCHECKED] + states[ARRIVING],
    }
    fate = (
        "Left out" if options.fair_only else "Counted, though a find need not show that the picture was read"
    )
    told = [f"{count(number, 'query', 'queries')} where {flaw}" for flaw, number in flaws.items() if number]
    caveats = [f"{fate}: {'; '.join(told)}."] if told else []
    # A mean over few targets gives their ranks away too, so this holds for either table.
    unblinds = sorted({line["query_id"] for line in lines if line["outcome"] not in (NO_LIST, FAILED)})
    sheets = _sheets(study, summaries, lines, options)
    return Findings(sentences, sheets, caveats=caveats, unblinds=unblinds)


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    _, probes = _probes(member.study, options)
    arriving = any(probe.precondition.state == ARRIVING for probe in probes.values())
    return {"stamp": "arriving"} if arriving else {}
