"""Times importing and exporting each format as whole commands: python benchmarks/formats.py RESULTS"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

ENGINES, DEPTH, POOL, LABELLED = 5, 100, 330, 300
EVALSITE = Path(sys.executable).with_name("evalsite")


def write_trec_files(folder: Path, results: int) -> None:
    random = Random(1)
    with (folder / "in.run").open("w") as run, (folder / "in.qrels").open("w") as qrels:
        for query in range(results // (ENGINES * DEPTH)):
            for engine in range(ENGINES):
                for rank, number in enumerate(random.sample(range(POOL), DEPTH), start=1):
                    run.write(f"{query} Q0 doc-{query}-{number} {rank} {random.random():.6f} e{engine}\n")
            qrels.writelines(
                f"{query} 0 doc-{query}-{each} {random.randrange(2)}\n" for each in range(LABELLED)
            )


def measure(folder: Path, home: str, command: str) -> None:
    environment = os.environ | {"EVALSITE_HOME": str(folder / home)}
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [EVALSITE, *command.split()], cwd=folder, env=environment, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"evalsite {command} failed")
    print(f"{command:45} {usage.ru_utime + usage.ru_stime:5.1f} s of CPU {usage.ru_maxrss // 1000:5} MB")


def main(results: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_trec_files(folder, results)
        for command in ("create s", "import s in.run", "import s in.qrels"):
            measure(folder, "trec", command)
        for what in ("run --engine e0", "qrels"):
            measure(folder, "trec", f"export s {what} -o out.txt")
        for suffix in ("csv", "jsonl", "xlsx"):
            measure(folder, "trec", f"export s results -o out.{suffix}")
            measure(folder, suffix, "create s")
            measure(folder, suffix, f"import s out.{suffix}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
