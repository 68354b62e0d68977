"""The published counts of Karapınar (2015) as a study: relevant images in the top 10, 30 and 100."""

import csv
from pathlib import Path
from typing import Any

CUTOFFS = (10, 30, 100)
ENGINES = ("Google", "Bing")
TITLE = "Google and Bing images, 2014 (Karapınar)"
JUDGE = "Karapınar (2015)"
CREDIT = (
    "Counts judged and published by Rabia Karapınar in “Evaluation of Web Image Search Engines” "
    "(M.Sc. thesis, Melikşah University, 2015; supervisor Ahmet Uyar). "
    "Nothing finer than P@10, P@30 and P@100 was published, "
    "and there are no pictures. The figures are recomputed from the counts, so five differ from the printed "
    "summary. Ten private people's names are replaced."
)


def thesis_tables() -> dict[str, list[dict[str, Any]]]:
    with Path(__file__).with_name("thesis_counts.csv").open(encoding="utf-8", newline="") as file:
        queries = list(csv.DictReader(file))
    results, judgements = [], []
    for number, query in enumerate(queries, start=1):
        for engine in ENGINES:
            counts = [0, *map(int, query.pop(engine).split("/"))]
            for band, (after, cutoff) in enumerate(zip((0, *CUTOFFS), CUTOFFS, strict=False)):
                # Where in a band the relevant ones stood is unknown, and no figure on offer depends on it.
                last_relevant = after + counts[band + 1] - counts[band]
                for rank in range(after + 1, cutoff + 1):
                    result = {"query": query["query"], "document": f"{number}-{engine}-{rank}"}
                    results.append({**result, "engine": engine, "rank": rank})
                    judgements.append({**result, "judge": JUDGE, "grade": int(rank <= last_relevant)})
    return {"queries": queries, "results": results, "judgements": judgements}
