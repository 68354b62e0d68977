"""The steps of a study, as its Overview lists them."""

from collections import Counter
from dataclasses import dataclass

from judging.design.screen import Screen, Verdict
from judging.models import Question, Study
from judging.text import count
from judging.workload import Work

Key = Question.Key


@dataclass(frozen=True)
class Step:
    title: str
    done: bool
    state: str
    action: str
    view: str
    other_way: tuple[str, str] | None = None  # another action, and its view
    passed_over: bool = False  # not done, but the researcher has gone on without it


def noun_of(study: Study, key: str = Key.RELEVANCE) -> str:
    if key == Key.RELEVANCE and study.kind == Study.Kind.IMAGES:
        return "image"
    if key == Key.PAGE_IMAGE:
        return "page image"
    return {Key.SNIPPET.value: "snippet", Key.SCREEN.value: "screening page"}.get(key, "page")


def queries_step(study: Study, queries: int, work: Work) -> Step:
    state = count(queries, "query", "queries") if queries else "What you search for"
    if study.query_target:
        state = f"{queries:,} of {count(study.query_target, 'query', 'queries')}"
    return Step(
        "Queries",
        queries >= max(study.query_target, 1),
        state,
        "Add queries",
        "queries",
        ("Use a pattern", "patterns") if study.patterns else None,
        passed_over=work.lists > 0,
    )


def screen_step(study: Study, screen: Screen, work: Work) -> Step:
    verdicts = Counter(map(screen.verdict, study.queries.filter(excluded="").values_list("id", flat=True)))
    words = {Verdict.KEEP: "kept", Verdict.DROP: "to exclude", Verdict.UNDECIDED: "undecided"}
    standing = ", ".join(f"{verdicts[each]:,} {word}" for each, word in words.items() if verdicts[each])
    return Step(
        "Screen",
        verdicts.keys() == {Verdict.KEEP},
        standing if screen.tallies and standing else "Keep only the queries that mean one thing",
        "Screen the queries",
        "screen",
        passed_over=work.lists > 0 and not verdicts[Verdict.DROP],
    )


def results_step(study: Study, work: Work) -> Step:
    if not work.lists:
        wanted = "Each engine's ranked list for each query"
        return Step("Results", False, wanted, "Ask engines", "engines", ("Upload results", "results"))
    engines = count(study.engines.filter(screens=False).count(), "engine")
    return Step(
        "Results", True, f"{count(work.results, 'result')} from {engines}", "See the lists", "results"
    )


def archive_step(study: Study, work: Work) -> Step:
    noun = noun_of(study)
    state = f"{count(work.pictures, noun)} to judge, counting each once per query"
    state += f", {work.pending:,} still arriving" if work.pending else ""
    state += f", {work.unviewable:,} could not be downloaded" if work.unviewable else ""
    return Step(
        f"{noun.title()}s",
        work.items > 0 and not work.arriving and bool(work.labelled or work.pictures),
        state if work.pictures or work.pending or work.unviewable else "Archived, so that links can die",
        "Watch them arrive" if work.arriving else f"See the {noun}s",
        "results" if study.kind == Study.Kind.IMAGES else "web-pages",
    )


def judging_steps(study: Study, works: dict[str, Work], whole: Work, judges: int) -> list[Step]:
    """`works` is by question, and `whole` their sum."""
    started = any(work.labelled for key, work in works.items() if key != Key.SCREEN)
    shares = [
        f"{work.labelled:,} of {count(work.items, noun_of(study, key))}"
        for key, work in works.items()
        if work.items
    ]
    judged = f"{' and '.join(shares)} labelled"
    judged += f", {count(whole.wanted, 'judgement')} to go" if whole.wanted and not study.finished else ""
    return [
        Step(
            "Guidelines",
            bool(study.guidelines) or started,
            "Judges have them at hand" if study.guidelines else "Tell judges what counts as relevant",
            "Write guidelines",
            "settings",
        ),
        Step(
            "Judges",
            judges > 0 or started,
            count(judges, "judge") if judges else "Each gets a link, and needs no account",
            "Invite judges",
            "judges",
        ),
        Step(
            "Judging",
            study.finished or (started and not whole.wanted and not whole.arriving),
            judged if shares else "Blind, shuffled grids, pooled over the engines",
            "Judge a grid",
            "judge",
        ),
    ]
