"""Figures that are patched after a change equal those worked out from nothing."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from analytics.by_rank import precision_curves
from analytics.labels import load_labels
from analytics.report import parse_measures, report
from analytics.selection import Selection
from judging.queries import change_query
from tests.cast import Cast

MEASURES = "P@3,P@12,Gain@12,AP,nDCG@5,Bpref,Judged@4,R@12"


def figures(labels):
    selection = Selection(labels)
    rows = report(selection, ["engine", "topic"], parse_measures(MEASURES, labels.question.study))
    return [row.flat() for row in rows], np.nan_to_num(precision_curves(selection).high).tolist()


@pytest.mark.django_db
def test_after_grades_new_lists_and_edited_queries():
    cast, random, names = Cast(scale="graded"), Random(1), [f"d{number}" for number in range(16)]

    def rank(query, engine):
        listed = random.sample(names, random.randint(1, 14))
        cast.load("query,engine,document", [(query, engine, name) for name in listed])

    for query in "abcd":
        rank(query, "one")
    for step in range(30):
        query = random.choice("abcd")
        if step % 5 == 3:
            rank(random.choice("abcde"), random.choice(["one", "two"]))
        elif step % 10 == 4:
            edit = {"facets": {"topic": random.choice("xy")}, "excluded": random.choice(["", "odd"])}
            change_query(cast.study.queries.get(text=query), by=None, **edit)
        else:
            grades = {name: random.randint(0, 3) for name in random.sample(names, 6)}
            cast.grade(query, grades, judge=random.choice(["first", "second"]))
        labels = load_labels(cast.question)
        if step % 7:  # some changes pile up unseen
            assert figures(labels) == figures(replace(labels)), step
    assert labels.memory.entries
