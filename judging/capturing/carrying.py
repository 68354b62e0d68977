"""Carrying out a run: asking for a moment, storing what came, and looking at the database again."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import AsyncExitStack
from itertools import islice

from django.conf import settings

from engines.refusal import Refusal
from engines.services.asking import Asker
from judging.capturing.leases import Lease
from judging.capturing.rounds import Line, Round, Rounds
from judging.capturing.runs import FINISHED, end_run
from judging.capturing.storing import store
from judging.capturing.values import find_adapter
from judging.files.batches import sweep_abandoned
from judging.models import Capture, Errand, Run, Study
from judging.pictures import archive

BATCH_SECONDS = 1.0
BATCH_QUERIES = 200  # at most, which bounds the memory that a fast engine takes
MOST_TAKES = 5


def carry_out(lease: Lease, on_progress: Callable[[], None] = lambda: None) -> None:
    """Returns when the run has ended, or is no longer ours."""
    run = Run.objects.select_related("study").filter(id=lease.run_id).first()
    if run is None:
        return
    if run.takes > MOST_TAKES:
        # Going on would pay for the same queries for ever.
        end_run(run, "It broke off each time before anything was stored. The worker's log says why.", by=None)
        return
    # The loop runs only inside `runner.run`, so the database can be used in between, on the same thread.
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        asker = runner.run(stack.enter_async_context(Asker(allow=settings.FETCH_ALLOW, archive=archive())))
        carrier = Carrier(run, lease, runner, Rounds(asker))
        try:
            while carrier.step():
                on_progress()
        except (KeyboardInterrupt, SystemExit):
            carrier.save()
            lease.release()
            raise
        finally:
            runner.run(carrier.rounds.cancel())
            runner.run(stack.aclose())
        carrier.save()


class Carrier:
    def __init__(self, run: Run, lease: Lease, runner: asyncio.Runner, rounds: Rounds) -> None:
        self.run, self.lease, self.runner, self.rounds = run, lease, runner, rounds
        self.lines: dict[int, Line] = {}
        self.left: deque[tuple[int, list[int]]] = deque()  # each query, with the engines that it is for

    def step(self) -> bool:
        if not self.lease.renew():
            return False
        if Study.objects.filter(id=self.run.study_id, finished=True).exists():
            self.rounds.answers.clear()
            end_run(self.run, FINISHED, by=None)
            return False
        if self.run.study.batches.filter(ready=False).exists():
            self.wait_for_import()
            return True
        self.save()
        self.refresh_lines()
        if not self.left and not self.rounds.under_way:
            self.left = self.find_left()
            if not self.left:
                end_run(self.run, by=None)
                return False
        # Storing may have taken long, and nothing is paid for without the lease.
        if not self.lease.renew():
            return False
        self.ask()
        return True

    def wait_for_import(self) -> None:
        """Nothing can be stored meanwhile, so nothing new is asked."""
        sweep_abandoned()
        self.runner.run(asyncio.sleep(BATCH_SECONDS / 4))

    def ask(self) -> None:
        coming = list(islice(self.left, BATCH_QUERIES))
        queries = self.run.study.queries.filter(id__in=[query_id for query_id, _ in coming], excluded="")
        texts = dict(queries.values_list("id", "text"))
        upcoming = deque(
            Round(query_id, texts.get(query_id, ""), self.lines_to(engine_ids) if query_id in texts else [])
            for query_id, engine_ids in coming
        )
        self.runner.run(self.rounds.advance(upcoming, BATCH_SECONDS))
        for _ in range(len(coming) - len(upcoming)):
            self.left.popleft()

    def lines_to(self, engine_ids: list[int]) -> list[Line]:
        return [self.lines[engine_id] for engine_id in engine_ids if engine_id in self.lines]

    def save(self) -> None:
        if self.rounds.answers:
            store(self.run, self.rounds.answers)
            self.rounds.answers.clear()
            self.lease.note_progress()
        for line in self.lines.values():
            if line.halted:
                self.run.errands.filter(engine=line.engine_id).update(halted=line.halted)

    def refresh_lines(self) -> None:
        """Engines can be removed, and their keys replaced, while the run goes on."""
        lines = {}
        for errand in (
            self.run.errands.filter(halted="").select_related("engine__connection").defer("query_ids")
        ):
            try:
                lines[errand.engine_id] = self.line_for(errand)
            except Refusal as refusal:
                Errand.objects.filter(id=errand.id).update(halted=str(refusal))
        self.lines = lines

    def line_for(self, errand: Errand) -> Line:
        connection = errand.engine.connection
        line = self.lines.get(errand.engine_id)
        if line is None:
            failures = Capture.objects.filter(engine=errand.engine_id).exclude(error="")
            failed_before = set(failures.values_list("query", flat=True))
            line = Line(errand.engine_id, find_adapter(connection.adapter), {}, errand.depth, failed_before)
        if connection.settings != errand.settings:
            raise Refusal("Its settings were changed.")
        line.values = connection.settings | connection.secrets
        return line

    def find_left(self) -> deque[tuple[int, list[int]]]:
        live = set(self.run.study.queries.filter(excluded="").values_list("id", flat=True))
        left = defaultdict(list)
        for errand in self.run.errands.filter(engine__in=self.lines):
            done = self.run.captures.filter(engine=errand.engine_id).values_list("query", flat=True)
            for query_id in live.intersection(errand.query_ids).difference(done):
                left[query_id].append(errand.engine_id)
        return deque(sorted(left.items()))
