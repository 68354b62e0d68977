"""Agreement and winners that are patched after a change equal those worked out from nothing."""

from dataclasses import replace
from random import Random

import pytest

from analytics.agreement import overview
from analytics.agreement.pairs import JudgePairs
from analytics.agreement.summary import summarise
from analytics.labels import load_labels
from analytics.measures import parse
from analytics.selection import Selection
from analytics.statistics.votes import Votes
from analytics.winners import winners_by_judge
from judging.members import find_member, set_counted
from judging.queries import change_query
from tests.cast import Cast

NAMES = [f"d{number}" for number in range(12)]


def figures(labels):
    found = []
    for facets in ({}, {"topic": "x"}):
        selection = Selection(labels, facets)
        *summaries, counts = overview.overview_of(selection, ["topic"])
        pairs = counts and [pair.data() for pair in JudgePairs(labels.question, counts)]
        found += [summaries, pairs, *(winners_by_judge(selection, parse(name)) for name in ("P@5", "AP"))]
    return found


@pytest.mark.django_db
def test_after_each_kind_of_change():
    cast, random = Cast(scale="graded"), Random(1)
    rows = [(query, engine, name) for query in "abcd" for engine in "AB" for name in random.sample(NAMES, 6)]
    cast.load("query,engine,document", rows)

    def grade(query, judge, size=8):
        cast.grade(query, {name: random.randint(0, 3) for name in random.sample(NAMES, size)}, judge=judge)

    def edit(query, **fields):
        change_query(cast.study.queries.get(text=query), by=None, **fields)

    for query in "abc":
        grade(query, "first", 12)
        grade(query, "second")
    edit("a", facets={"topic": "x"})
    before = figures(load_labels(cast.question))
    for change in (
        lambda: grade("a", "third"),
        lambda: grade("d", "fourth"),  # who shares nothing
        lambda: grade("b", "second"),
        lambda: cast.load("query,engine,document", [("a", "A", name) for name in ["new", *NAMES]]),
        lambda: set_counted(find_member(cast.study, "third"), False, by=None),
        lambda: edit("b", facets={"topic": "x"}),
        lambda: edit("c", excluded="odd"),
    ):
        change()
        labels = load_labels(cast.question)
        patched = figures(labels)
        overview._remembered.clear()
        assert before != patched == figures(replace(labels))
        before = patched
        every_vote = Votes(*labels.poll[:3]).take(~labels.excluded[labels.owners("vote_item")])
        assert patched[0][0] == summarise(every_vote, cast.question.scale)
