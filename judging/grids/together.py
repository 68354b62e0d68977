"""Letting the threads of one process share a transaction, since a commit costs as much as a save."""

import fcntl
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Generic, TypeVar

from django.conf import settings
from django.db import connection

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


class Together(Generic[Job, Outcome]):
    """Runs a job at once if its lane is free, and otherwise with all that gather while it is not.

    `run` must do all of its jobs or none. No caller returns before the run of its job has ended.
    """

    def __init__(self, run: Callable[[Sequence[Job]], list[Outcome]]) -> None:
        self._run = run
        self._changed = threading.Condition()
        self._waiting: dict[Hashable, list[tuple[Hashable, Job, Future[Outcome]]]] = {}
        self._busy: set[Hashable] = set()

    def __call__(self, job: Job, *, lane: Hashable, subject: Hashable) -> Outcome:
        """Jobs with the same subject are run one after another."""
        outcome: Future[Outcome] = Future()
        with self._changed:
            self._waiting.setdefault(lane, []).append((subject, job, outcome))
        while gathered := self._take_turn(lane, outcome):
            try:
                self._settle(gathered)
            finally:
                with self._changed:
                    for _, unsettled in gathered:
                        unsettled.cancel()  # only if this thread is being stopped
                    self._busy.remove(lane)
                    self._changed.notify_all()
        return outcome.result()

    def _take_turn(self, lane: Hashable, own: Future[Outcome]) -> list[tuple[Job, Future[Outcome]]]:
        """The jobs that this thread is to run: none, once its own is done."""
        with self._changed:
            self._changed.wait_for(lambda: own.done() or lane not in self._busy)
            if own.done():
                return []
            self._busy.add(lane)
            first: dict[Hashable, tuple[Job, Future[Outcome]]] = {}
            for subject, job, outcome in self._waiting.pop(lane):
                if subject in first:
                    self._waiting.setdefault(lane, []).append((subject, job, outcome))
                else:
                    first[subject] = job, outcome
            return list(first.values())

    def _settle(self, gathered: list[tuple[Job, Future[Outcome]]]) -> None:
        try:
            results = self._run([job for job, _ in gathered])
        except Exception as error:
            if len(gathered) == 1:
                return gathered[0][1].set_exception(error)
            # One bad job must not fail the others.
            for each in gathered:
                self._settle([each])
        else:
            for (_, outcome), result in zip(gathered, results, strict=True):
                outcome.set_result(result)


@contextmanager
def turn_to_write() -> Iterator[None]:
    """A queue for SQLite's one lock, which by itself lets waiters sleep on while it is free."""
    if connection.vendor != "sqlite":
        yield
        return
    with (settings.HOME / "saving.lock").open("ab", buffering=0) as queue:
        fcntl.flock(queue, fcntl.LOCK_EX)
        yield
