import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

import pytest

from evalsite.demo import thesis
from tests.real_data import real_data

KINDS = ("queries", "results", "judgements")
CELL = ("engine", "topic", "popularity", "measure")


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def check_summary(installation, files, expected):
    installation.run("create", "thesis")
    installation.run("import", "thesis", *files)
    rows = installation.report("thesis", "--by", "engine,topic,popularity", "--measure", "P@10,P@30,P@100")
    assert len(rows) == len(expected) == 48
    for row in rows:
        queries, value = expected[tuple(row[name] for name in CELL)]
        assert (row["queries"], row["judged"]) == (queries, 1)
        assert row["value"] == pytest.approx(value, abs=1e-6)


def test_the_thesis_files_give_its_summary_table(installation):
    folder = real_data("thesis")
    expected = {
        tuple(row[name] for name in CELL): (int(row["queries"]), float(row["value"]))
        for row in read(folder / "expected.csv")
    }
    check_summary(installation, [folder / f"{kind}.csv" for kind in KINDS], expected)


def test_the_shipped_counts_give_their_own_means(installation):
    shares = defaultdict(list)
    for row in read(Path(thesis.__file__).with_name("thesis_counts.csv")):
        for engine in () if row["excluded"] else thesis.ENGINES:
            for cutoff, relevant in zip(thesis.CUTOFFS, row[engine].split("/"), strict=True):
                shares[engine, row["topic"], row["popularity"], f"P@{cutoff}"].append(int(relevant) / cutoff)
    tables = thesis.thesis_tables()
    files = [installation.write_csv(f"{kind}.csv", tables[kind]) for kind in KINDS]
    check_summary(installation, files, {cell: (len(each), mean(each)) for cell, each in shares.items()})
