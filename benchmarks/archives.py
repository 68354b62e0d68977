"""Time and peak memory of `evalsite export STUDY archive` and of importing it, as whole commands on SQLite.

Each result is a document of its own, without a picture, and six in ten have a judgement. While each command
runs, another connection writes to the database twenty times a second, as judges' saves would.

    python benchmarks/archives.py 100000 1000000
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path


def run(home: Path, *arguments: object) -> str:
    command = [sys.executable, "-m", "evalsite", *map(str, arguments)]
    started, longest = time.monotonic(), 0.0
    process = subprocess.Popen(command, env=os.environ | {"EVALSITE_HOME": str(home)}, stderr=subprocess.PIPE)
    with closing(sqlite3.connect(home / "evalsite.sqlite3", timeout=60, isolation_level=None)) as database:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            asked = time.monotonic()
            database.executescript("BEGIN IMMEDIATE; COMMIT")
            longest = max(longest, time.monotonic() - asked)
            time.sleep(0.05)
    _, status, usage = ended
    if status and process.stderr:
        sys.exit(process.stderr.read().decode())
    return (
        f"{time.monotonic() - started:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of processor), "
        f"{usage.ru_maxrss / 1000:.0f} MB, longest wait to write {longest:.2f} s"
    )


def measure(results: int, folder: Path) -> None:
    lists, grades, packed = folder / "results.csv", folder / "grades.csv", folder / "study.zip"
    with lists.open("w") as listed, grades.open("w") as graded:
        listed.write("query,engine,document\n")
        graded.write("query,document,judge,grade\n")
        for number in range(results):
            listed.write(f"query {number // 500},engine {number // 100 % 5},d{number}\n")
            if number % 10 < 6:
                graded.write(f"query {number // 500},d{number},judge {number % 7},{number % 3 % 2}\n")
    environment = os.environ | {"EVALSITE_HOME": str(folder)}
    for arguments in (["create", "study"], ["import", "study", str(lists), str(grades)]):
        subprocess.run([sys.executable, "-m", "evalsite", *arguments], env=environment, check=True)
    print(
        f"{results:,} results, export:", run(folder, "export", "study", "archive", "-o", packed), flush=True
    )
    print(f"{packed.stat().st_size / 1e6:.0f} MB, import:", run(folder, "import", "copy", packed), flush=True)


if __name__ == "__main__":
    for size in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as name:
            measure(int(size), Path(name))
