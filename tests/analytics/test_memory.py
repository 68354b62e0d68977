"""Figures that are patched after a change equal those worked out from nothing."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from analytics import labels as labels_module
from analytics.by_rank import precision_curves
from analytics.history import reading
from analytics.history.rounds import rounds_of
from analytics.labels import load_labels
from analytics.models import PackedHistory, PackedLabels
from analytics.repeats import pooling
from analytics.report import parse_measures, report
from analytics.selection import Selection
from analytics.statistics import sign_flips
from judging.queries import change_query
from judging.rescaling import change_scale
from judging.scales import parse_scale
from tests.analytics.analysing import find
from tests.cast import Cast

MEASURES = "P@3,P@12,Gain@12,AP,nDCG@5,Bpref,Judged@4,R@12"


def figures(labels):
    selection = Selection(labels)
    rows = report(selection, ["engine", "topic"], parse_measures(MEASURES, labels.question.study))
    return (
        [row.flat() for row in rows],
        np.nan_to_num(precision_curves(selection).high).tolist(),
        pooling(selection),
    )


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


@pytest.mark.django_db
def test_analyses_after_each_kind_of_change():
    cast, web, random = Cast(scale="graded"), Cast("web", kind="documents"), Random(2)
    queries, names = [f"q{number}" + " x" * (number % 2) for number in range(12)], "abcdefgh"

    def rank(cast, engine, queries):
        rows = [(query, engine, name) for query in queries for name in random.sample(names, 6)]
        cast.load("query,engine,document", rows)

    def edit(query, **fields):
        change_query(cast.study.queries.get(text=query), by=None, **fields)

    def tables():
        options = {"measure": "P@3", "other": "web", "pages": 3, "page_size": 2}
        analyses = ("compare", "facets", "over-time", "beside", "how-many")
        return [sheet.data() for name in analyses for sheet in find(name, cast, **options).sheets]

    for each, top in ((cast, 3), (web, 1)):
        for engine in ("one", "two", "one"):
            rank(each, engine, queries)
        grades = [(query, name, random.randint(0, top)) for query in queries for name in names]
        each.load("query,document,grade", grades)
    before = tables()
    for change in (
        lambda: cast.grade("q0", dict.fromkeys(names, 0), judge="second"),
        lambda: rank(cast, "one", queries[:8]),
        lambda: edit("q2", excluded="odd"),
        lambda: edit("q4", text="another wording"),
        lambda: change_scale(cast.question, parse_scale("binary"), {0: 0, 1: 1, 2: 1, 3: 1}, by=None),
    ):
        change()
        patched = tables()
        for remembered in (labels_module._remembered, reading._remembered, sign_flips._recent):
            remembered.clear()
        rounds_of.cache_clear()
        for stored in (PackedLabels, PackedHistory):
            stored.objects.all().delete()
        assert before != patched == tables()
        before = patched
