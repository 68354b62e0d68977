"""Sharing a command's work between the machine's cores."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from django.db import Error as DatabaseError
from django.db import connections

from engines.refusal import Refusal

MOST_RESTARTS = 20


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
    gc.freeze()  # or each child's collector would walk, and so copy, all that is loaded
    context = multiprocessing.get_context("fork")
    errors, report = context.Pipe(duplex=False)

    def start() -> BaseProcess:
        process = context.Process(target=child, args=(report,), daemon=True)
        process.start()
        return process

    running, restarts = [start() for _ in range(processes)], 0
    while running:
        if not wait([errors, *(process.sentinel for process in running)], timeout=0.5):
            while_waiting()
        ended = [process for process in running if not process.is_alive()]
        if errors.poll():
            raise errors.recv()
        for process in ended:
            running.remove(process)
            if process.exitcode:
                # A signal means that it ran out of memory or a decoder crashed; its work is found again.
                if process.exitcode > 0 or (restarts := restarts + 1) > MOST_RESTARTS:
                    raise Refusal(
                        "The work stopped unexpectedly. What was done is kept; run the command again."
                    )
                connections.close_all()
                running.append(start())
