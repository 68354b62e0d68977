"""Time and peak memory of `evalsite import`: python -m benchmarks.importing 100000 1000000"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

ENGINES, DEPTH, POOL = 5, 100, 300


def write_study(folder: Path, results: int) -> list[Path]:
    """Each query has five lists of 100 from a pool of 300 documents, all of them judged."""
    random, paths = Random(0), [folder / "results.csv", folder / "judgements.csv"]
    with paths[0].open("w", encoding="utf-8") as lists, paths[1].open("w", encoding="utf-8") as grades:
        lists.write("query,engine,rank,document\n")
        grades.write("query,document,judge,grade\n")
        for query in range(results // ENGINES // DEPTH):
            pool = [f"image-{query}-{number}" for number in range(POOL)]
            for engine in range(ENGINES):
                for rank, name in enumerate(random.sample(pool, DEPTH), start=1):
                    lists.write(f"gül {query},engine {engine},{rank},{name}\n")
            grades.writelines(f"gül {query},{name},first,{random.randrange(2)}\n" for name in pool)
    return paths


def measure(results: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command, env = [sys.executable, "manage.py"], {**os.environ, "EVALSITE_HOME": folder}
        paths = write_study(Path(folder), results)
        subprocess.run([*command, "create", "study"], env=env, check=True, capture_output=True)
        started = time.perf_counter()
        process = subprocess.Popen([*command, "import", "study", *paths], env=env)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("The import failed.")
        seconds, working = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
        return f"{results:,} results: {seconds:.1f} s ({working:.1f} s of CPU), {usage.ru_maxrss // 1024} MB"


if __name__ == "__main__":
    for size in sys.argv[1:] or ["100000", "1000000"]:
        print(measure(int(size)), flush=True)
