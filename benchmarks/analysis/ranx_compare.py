"""Runs in ranx's environment: prints the seconds of each warm `compare`, with the files already loaded."""

import json
import sys
import time

from ranx import Qrels, Run, compare

rounds, qrels_file, *run_files = sys.argv[1:]
qrels = Qrels.from_file(qrels_file, kind="trec")
runs = [Run.from_file(file, kind="trec") for file in run_files]
times = []
for _ in range(int(rounds) + 1):
    started = time.perf_counter()
    compare(qrels, runs, ["precision@10", "ndcg@10", "map", "mrr", "recall@100"], stat_test="fisher")
    times.append(time.perf_counter() - started)
print(json.dumps(times[1:]))
