"""Repeating a study's run every so many hours."""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engines.refusal import Refusal
from judging.capturing.connections import connected_engines
from judging.capturing.runs import start_run
from judging.log import log
from judging.members import lock_members
from judging.models import Member, Run, Schedule, Study
from judging.text import count

UNITS = {"weeks": 168, "days": 24, "hours": 1}
MOST_HOURS = 52 * UNITS["weeks"]


def parse_period(text: str) -> int | None:
    """Hours from “6h”, “1d” or “2 weeks”, and None from “never”."""
    if text == "never":
        return None
    if match := re.fullmatch(r"([1-9][0-9]{0,8}) ?([a-z]+)", text):
        for unit, size in UNITS.items():
            if unit.startswith(match[2]):
                return int(match[1]) * size
    raise Refusal(f"“{text}” is not a period. Write it like 6h, 1d or 2w, or say never.")


def in_units(hours: int) -> tuple[int, str]:
    return next((hours // size, unit) for unit, size in UNITS.items() if hours % size == 0)


def describe(schedule: Schedule) -> str:
    number, unit = in_units(schedule.hours)
    return f"every {count(number, unit[:-1]).removeprefix('1 ')}"


@transaction.atomic
def set_schedule(study: Study, hours: int | None, *, by: Member | None) -> Schedule | None:
    """The first repeat is that many hours from now. None ends the repeats."""
    if hours is not None and not 1 <= hours <= MOST_HOURS:
        raise Refusal("Runs can repeat from every hour to every 52 weeks.")
    lock_members(study.id)
    present = Schedule.objects.filter(study=study).first()
    if hours == (present.hours if present else None):
        return present
    log(study.id, by, "schedule changed", hours=hours)
    Schedule.objects.filter(study=study).delete()
    if hours is None:
        return None
    return Schedule.objects.create(study=study, hours=hours, next_at=timezone.now() + timedelta(hours=hours))


def due_schedules() -> QuerySet[Schedule]:
    """One whose study has a run under way waits for that to end."""
    due = Schedule.objects.filter(next_at__lte=timezone.now(), study__finished=False)
    return due.exclude(study__in=Run.objects.filter(ended_at=None).values("study"))


def start_scheduled() -> None:
    for schedule in due_schedules().select_related("study"):
        _start(schedule)


@transaction.atomic
def _start(schedule: Schedule) -> None:
    study, period = schedule.study, timedelta(hours=schedule.hours)
    lock_members(study.id)
    # However many times were missed there is one run, and the next keeps the hour of the day.
    next_at = schedule.next_at + period * ((timezone.now() - schedule.next_at) // period + 1)
    if not Schedule.objects.filter(id=schedule.id, next_at=schedule.next_at).update(next_at=next_at):
        return
    # New lists from a screening engine would reopen the choice of queries.
    engines = [engine for engine in connected_engines(study) if not engine.screens]
    try:
        start_run(study, engines=engines, scope=Run.Scope.SCHEDULED, by=None)
    except Refusal as refusal:
        study.runs.create(scope=Run.Scope.SCHEDULED, ended_at=timezone.now(), stopped=str(refusal))
        log(study.id, None, "run skipped", reason=str(refusal))
