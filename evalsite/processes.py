"""Sharing a command's work between the machine's cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection, wait

from django.db import Error as DatabaseError
from django.db import connections

from engines.refusal import Refusal


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_in_processes(work: Callable[[], None], *, processes: int, while_waiting: Callable[[], None]) -> None:
    def child(report: Connection) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            work()
        except (Refusal, OSError, DatabaseError) as error:
            report.send(error)
        except KeyboardInterrupt:
            pass

    connections.close_all()  # a forked child must open its own
    context = multiprocessing.get_context("fork")
    errors, report = context.Pipe(duplex=False)
    children = [context.Process(target=child, args=(report,), daemon=True) for _ in range(processes)]
    for process in children:
        process.start()
    while running := [process.sentinel for process in children if process.is_alive()]:
        if not wait([*running, errors], timeout=0.5):
            while_waiting()
        if errors.poll():
            break
    if errors.poll():
        raise errors.recv()
    if all(process.exitcode for process in children):
        raise Refusal("The work stopped unexpectedly. What was done is kept; run the command again to go on.")
