"""Builds Lists from short notations, for the tests of the measures."""

from collections import Counter

import numpy as np

from analytics.measures import Lists


def from_labels(runs, pools, *, grades, gains=None, relevant_from=1, engine=None, disputed=None, repeat=None):
    """`runs` holds each list's grades by rank, and `pools` the grades of its query's documents."""
    grade = np.array([label for run in runs for label in run], dtype=np.int8)
    tallies = [Counter(pool) for pool in pools]
    return Lists(
        lengths=np.array([len(run) for run in runs], dtype=np.int64),
        engine=np.array(engine or [0] * len(runs), dtype=np.int64),
        grade=grade,
        disputed=np.array(disputed or [False] * len(grade), dtype=bool),
        repeat=np.array(repeat or [False] * len(grade), dtype=bool),
        pool=np.array([[tally[g] for g in grades] for tally in tallies], np.int64).reshape(-1, len(grades)),
        grades=grades,
        gains=gains or tuple(map(float, grades)),
        relevant_from=relevant_from,
    )


def written(*texts, elsewhere=(), grades=(0, 1), **settings):
    """One text per list, such as "1 0? - 1r": "-" has no label, "?" is disputed and "r" a repeat.

    Each list's pool is its own labels and those `elsewhere`.
    """
    runs = [[-1 if word[0] == "-" else int(word[0]) for word in text.split()] for text in texts]
    words = " ".join(texts).split()
    return from_labels(
        runs,
        [[*run, *elsewhere] for run in runs],
        grades=grades,
        disputed=["?" in word for word in words],
        repeat=["r" in word for word in words],
        **settings,
    )


GRADED = {"grades": (0, 1, 2, 3), "gains": (0, 0.25, 0.5, 1), "relevant_from": 2}
