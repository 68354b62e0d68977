"""A simulated study: five engines that rank 100 of each query's 400 documents, 300 of which are graded.

Only the first query has pictures, so that a judge has a grid to save.
"""

import csv
from pathlib import Path

import numpy as np
from PIL import Image

ENGINES, DEPTH, CANDIDATES, GRADED = 5, 100, 400, 300


def write_study(folder: Path, queries: int, seed: int) -> list[Path]:
    random = np.random.default_rng(seed)
    files = [folder / f"{name}-{queries}.csv" for name in ("queries", "results", "judgements")]
    with files[0].open("w") as first, files[1].open("w") as second, files[2].open("w") as third:
        asked, results, judgements = map(csv.writer, (first, second, third))
        asked.writerow(["query", "id", "topic", "popularity"])
        results.writerow(["query", "engine", "rank", "document", "image_url"])
        judgements.writerow(["query", "document", "grade"])
        for number in range(queries):
            query = " ".join([f"query{number}", *["word"] * (number % 3)])
            asked.writerow(
                [query, number, f"topic {number % 4}", ("popular", "less popular")[number // 4 % 2]]
            )
            worth = random.normal(random.normal(0, 0.5), 1, CANDIDATES)
            best_rank = np.full(CANDIDATES, DEPTH) + random.random(CANDIDATES)
            for engine in range(ENGINES):
                ranked = np.argsort(-worth - random.normal(0, 3 + engine / 4, CANDIDATES))[:DEPTH]
                best_rank[ranked] = np.minimum(best_rank[ranked], np.arange(DEPTH))
                results.writerows(
                    (
                        query,
                        f"engine{engine}",
                        rank,
                        f"d{number}-{document}",
                        "" if number else f"{document}.jpg",
                    )
                    for rank, document in enumerate(ranked.tolist(), start=1)
                )
            grades = np.digitize(worth, [0.3, 1.2]).tolist()
            judgements.writerows(
                (query, f"d{number}-{document}", grades[document])
                for document in np.argsort(best_rank)[:GRADED].tolist()
            )
    for document in range(CANDIDATES):
        blotches = Image.fromarray(random.integers(0, 256, (6, 8, 3), dtype=np.uint8))
        blotches.resize((96, 72)).save(folder / f"{document}.jpg")
    return files
