"""How far a run has got, and what failed. Pages, commands and the API all read this."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from judging.models import Capture, Errand, Run, Study
from judging.text import count
from judging.versions import study_stamp

MOST_CAUSES = 5


@dataclass(frozen=True)
class Part:
    errand: Errand
    captured: int = 0
    failed: int = 0
    empty: int = 0
    warned: int = 0

    @property
    def unasked(self) -> int:
        return self.errand.total - self.captured - self.failed


@dataclass(frozen=True)
class Progress:
    run: Run
    parts: list[Part]

    @property
    def total(self) -> int:
        return sum(part.errand.total for part in self.parts)

    @property
    def captured(self) -> int:
        return sum(part.captured for part in self.parts)

    @property
    def failed(self) -> int:
        return sum(part.failed for part in self.parts)

    @property
    def settled(self) -> int:
        return self.captured + self.failed + self.given_up

    @property
    def given_up(self) -> int:
        """Not asked, for another reason than that the query was excluded or deleted."""
        return sum(part.unasked for part in self.parts if part.errand.halted or self.run.stopped)

    @property
    def state(self) -> str:
        if self.run.ended_at is None:
            return "running" if _is_held(self.run) else "waiting"
        return "stopped" if self.run.stopped else "incomplete" if self.failed or self.given_up else "complete"

    @property
    def summary(self) -> str:
        words = f"{self.captured:,} of {count(self.total, 'list')} captured"
        words += f", {self.failed:,} failed" if self.failed else ""
        return words + (f", {self.given_up:,} not asked" if self.given_up else "")

    def causes(self) -> list[str]:
        failures = self.run.captures.exclude(error="").values_list("engine", "error").annotate(n=Count("id"))
        by_engine = defaultdict(list)
        for engine_id, error, number in failures.order_by("-n", "error"):
            by_engine[engine_id].append(f"{count(number, 'query', 'queries')} failed: {error}")
        lines = [self.run.stopped] if self.run.stopped else []
        for part in self.parts:
            causes = by_engine[part.errand.engine_id]
            if len(causes) > MOST_CAUSES:
                causes[MOST_CAUSES:] = [f"and {count(len(causes) - MOST_CAUSES, 'other cause')}"]
            if part.errand.halted and part.unasked:
                causes.append(f"{count(part.unasked, 'query', 'queries')} not asked: {part.errand.halted}")
            lines += [f"{part.errand.engine.name}: {cause}" for cause in causes]
        return lines

    def doubts(self) -> list[str]:
        """Lists that count, but deserve a look."""
        return [
            f"{part.errand.engine.name}: {count(number, 'list')} came {how}."
            for part in self.parts
            for number, how in ((part.empty, "back empty"), (part.warned, "with a warning"))
            if number
        ]

    def data(self) -> dict[str, Any]:
        run = self.run
        engines = [
            {"engine": part.errand.engine.name, "depth": part.errand.depth, "total": part.errand.total}
            | {"captured": part.captured, "empty": part.empty, "failed": part.failed}
            for part in self.parts
        ]
        return {
            **{"id": run.id, "scope": run.scope, "state": self.state},
            **{"created_at": run.created_at, "ended_at": run.ended_at},
            **{"total": self.total, "captured": self.captured, "failed": self.failed},
            **{"not_asked": self.given_up, "causes": self.causes(), "engines": engines},
        }


def progress_of(runs: Sequence[Run]) -> list[Progress]:
    good = Q(error="")
    rows = (
        Capture.objects.filter(run__in=runs)
        .values_list("run", "engine")
        .annotate(captured=Count("id", filter=good), failed=Count("id", filter=~good))
        .annotate(empty=Count("id", filter=good & Q(length=0)), warned=Count("id", filter=~Q(warnings=[])))
    )
    counts = {row[:2]: row[2:] for row in rows}
    parts = defaultdict(list)
    for errand in Errand.objects.filter(run__in=runs).select_related("engine").defer("query_ids"):
        parts[errand.run_id].append(Part(errand, *counts.get((errand.run_id, errand.engine_id), ())))
    return [Progress(run, parts[run.id]) for run in runs]


def progress(run: Run) -> Progress:
    """As it is now, whenever `run` was read."""
    now = Run.objects.filter(id=run.id).first()
    if now is None:
        run.ended_at, run.stopped = timezone.now(), "The study was deleted."
    return progress_of([now or run])[0]


def runs_stamp(study: Study) -> str:
    """Changes whenever a page about the study's runs would."""
    held = [_is_held(run) for run in study.runs.filter(ended_at=None).order_by("id")]
    halted = Errand.objects.filter(run__study=study).exclude(halted="").count()
    return ".".join(map(str, [study_stamp(study), study.runs.count(), halted, *held]))


def _is_held(run: Run) -> bool:
    return bool(run.holder) and run.leased_until > timezone.now()
