"""Remarks, practice and gold, and crowd participants in exports."""

from itertools import product

import pytest
from django.utils import timezone

from engines.refusal import Refusal
from judging.models import Grid, Judgement, Remark
from tests.judging.files.bench import Bench, row_counts

pytestmark = pytest.mark.django_db


@pytest.fixture
def remarked(bench):
    bench.rank({("rose", "one"): "abcd"})
    grid = Grid.objects.get(key=bench.judge("first").next()["id"])
    remarks = {
        "a": {"reasons": ["Only text", "Poor quality"], "note": '=1+1, "so"\nit seems'},
        "b": {"flagged": True},
        "c": {},
    }
    for name, remark in remarks.items():
        document = bench.study.documents.get(name=name)
        Remark.objects.create(grid=grid, document=document, revision=1, made_at=timezone.now(), **remark)
    return bench


def test_remarks_that_say_something_are_exported_as_text(remarked):
    assert remarked.cells("remarks", "query,document,judge,reasons,note,disturbing") == [
        ("rose", "a", "first", "Only text; Poor quality", '\'=1+1, "so"\nit seems', "false"),
        ("rose", "b", "first", "", "", "true"),
    ]
    assert Bench("other").cells("remarks", "query") == []
    assert remarked.researcher().page("export/remarks").getvalue().decode() == remarked.text("remarks")


@pytest.mark.parametrize("options", [{}, {"engine": "one"}, {"kind": "queries"}])
def test_remarks_cannot_be_imported(remarked, options):
    before = row_counts()
    with pytest.raises(Refusal, match="remarks, which cannot be imported"):
        remarked.take(remarked.text("remarks"), **options)
    assert row_counts() == before


def test_every_history_of_practice_gold_and_judging_imports_to_the_same_labels(bench):
    steps = [("judging", 0), ("judging", 1), ("practice", 1), ("gold", 0), ("adjudication", 1)]
    histories = [history for length in range(1, 5) for history in product(steps, repeat=length)]
    bench.load("query,engine,document", [("rose", "one", f"d{n}") for n in range(len(histories))])
    shared = {"question": bench.question, "query": bench.study.queries.get(), "judged_at": timezone.now()}
    member = bench.researcher().member
    Judgement.objects.bulk_create(
        Judgement(document=document, member=member, purpose=purpose, answer=answer, **shared)
        for document, history in zip(bench.study.documents.all(), histories, strict=True)
        for purpose, answer in history
    )
    copy = Bench("copy")
    copy.take(bench.text("results"), bench.text("judgements"))
    labels = sorted(bench.cells("labels", "document,grade,disputed"))
    assert sorted(copy.cells("labels", "document,grade,disputed")) == labels
    assert 0 < len(labels) < len(histories)
    assert set(copy.cells("judgements", "purpose")) == {(purpose,) for purpose, _ in steps}


def test_a_participants_id_is_in_no_export(remarked):
    remarked.grade("rose", {"a": 1})
    remarked.study.members.filter(name="first").update(participant="5f3c9a")
    for what in ("judgements", "remarks"):
        assert "first" in remarked.text(what) and "5f3c9a" not in remarked.text(what)
