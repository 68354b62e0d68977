"""Commands that send a study's queries to its engines."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from engines.refusal import Refusal
from evalsite.cli.capturing_engines import engine
from evalsite.cli.options import open_question, say, study_argument

if TYPE_CHECKING:
    from judging.models import Run, Study

REPORT_SECONDS = 2


@click.command()
@study_argument
@click.option("--engine", "names", multiple=True, metavar="NAME", help="Ask only this one. Can be repeated.")
@click.option("--missing", is_flag=True, help="Only ask where there is no list from the present settings.")
@click.option("--depth", type=int, help="Results per list. It becomes the study's depth.")
@click.option("--every", metavar="PERIOD", help="Also repeat, while a worker runs: 6h, 1d, 2w, or never.")
@click.option("--stop", is_flag=True, help="Only stop the runs that are unfinished.")
def capture(
    study: str, names: tuple[str, ...], missing: bool, depth: int | None, every: str | None, stop: bool
) -> None:
    """Send every query to the connected engines, or finish a run that broke off."""
    if (stop or every == "never") and (names or missing or depth is not None or every not in (None, "never")):
        raise Refusal("--stop and --every never are for the whole study and ask nothing. Give them alone.")
    found = open_question(study).study
    from judging.capturing.runs import stop_run
    from judging.capturing.schedule import parse_period, set_schedule

    hours = parse_period(every) if every is not None else None
    if every is not None and hours is None:
        set_schedule(found, None, by=None)
        say("Runs no longer repeat.")
    if stop:
        unfinished = list(found.runs.filter(ended_at=None))
        for run in unfinished:
            stop_run(run, by=None)
        say("Stopped. What was captured is kept." if unfinished else "No run is unfinished.")
    elif every is None or hours:
        if runs := _begin(found, names, missing, depth, hours):
            _finish(found, runs)
        else:
            say("Nothing is missing: every query has its lists.")


def _begin(
    study: "Study", names: tuple[str, ...], missing: bool, depth: int | None, hours: int | None
) -> list["Run"]:
    from django.db import transaction

    from judging.capturing.connections import find_connected
    from judging.capturing.runs import resume_or_start, set_depth
    from judging.capturing.schedule import describe, set_schedule
    from judging.models import Run

    engines = [find_connected(study, name) for name in names] or None
    with transaction.atomic():
        if depth is not None:
            set_depth(study, depth, by=None)
        schedule = set_schedule(study, hours, by=None) if hours else None
        scope = Run.Scope.MISSING if missing else Run.Scope.EVERYTHING
        runs, resumed = resume_or_start(study, engines=engines, scope=scope, by=None)
    if schedule:
        say(
            f"All queries go to all but screening engines {describe(schedule)}, "
            "while `evalsite serve` or `evalsite worker` runs."
        )
    if resumed:
        say("Finishing an earlier run, with the engines and depth that it began with.")
    return runs


def _finish(study: "Study", runs: list["Run"]) -> None:
    from judging.capturing.coverage import mixed_lists
    from judging.capturing.progress import progress
    from judging.capturing.work import see_through

    causes = []
    for run in runs:
        try:
            see_through(run, _reporter(run))
        except KeyboardInterrupt:
            raise Refusal(f"Interrupted. `evalsite capture {study.slug}` goes on from here.") from None
        ended = progress(run)
        say(f"{ended.summary}.")
        for line in ended.doubts():
            say(f"Warning: {line}")
        causes += ended.causes()
    for caveat in mixed_lists(study):
        say(f"Warning: {caveat}")
    if causes:
        again = f"`evalsite capture {study.slug} --missing` asks again where there is no list."
        raise Refusal("\n  ".join(["Not every list was captured.", *causes]) + f"\n{again}")
    say(f"Next: evalsite fetch {study.slug}")


def _reporter(run: "Run") -> Callable[[], None]:
    from judging.capturing.progress import progress

    said, due = "", 0.0

    def report() -> None:
        nonlocal said, due
        if time.monotonic() >= due and (now := progress(run)).run.ended_at is None and now.summary != said:
            said, due = now.summary, time.monotonic() + REPORT_SECONDS
            say(f"{said}…")

    return report


@click.command()
@click.argument("study", default="")
def starter(study: str) -> None:
    """Create a study of Wikimedia Commons and Openverse, and capture its lists. It needs no key."""
    from evalsite.start import start

    start()
    from judging.capturing.starter import create_starter

    run = create_starter(slug=study)
    say(f"Created {run.study.slug}. Asking the engines.")
    _finish(run.study, [run])


COMMANDS = [capture, engine, starter]
