"""What a whole command costs, from its start to its exit."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

SAMPLE_EVERY = 0.1  # seconds


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    environment: dict[str, str]


def run(command: Command) -> None:
    with _running(command) as process:
        process.wait()


def seconds(command: Command) -> float:
    os.sync()  # or this command would pay for what the last one left unwritten
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def peak_megabytes(command: Command) -> float:
    """Of the whole process tree, with shared pages counted once (PSS). Needs Linux."""
    peak = 0
    with _running(command) as process:
        while process.poll() is None:
            peak = max(peak, sum(map(_kilobytes, _tree(process.pid))))
            time.sleep(SAMPLE_EVERY)
    return peak * 1024 / 1e6


@contextmanager
def _running(command: Command) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(command.arguments, env=command.environment, stdout=log, stderr=log) as process:
            yield process
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command.arguments)} failed:\n{log.read()[-4000:]}")


def _tree(root: int) -> list[int]:
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # the process has just ended
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    tree = [root]
    for member in tree:
        tree.extend(child for child, parent in parents.items() if parent == member)
    return tree


def _kilobytes(pid: int) -> int:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return 0
