import json

import pytest

from judging.models import Member
from judging.studies import change_study
from tests.analytics.diagnostics.scenes import command, counts, follow, unblinded
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db


def test_reasons_are_the_counted_judges_latest_and_shared_by_duplicates():
    cast = Cast(overlap=2, reasons=["Author", "Product"])
    lists = {("rose", "one"): ["big", "b", "c", "fine"], ("rose", "two"): ["small", "c"]}
    cast.rank(lists, {"big": picture("a", (192, 144)), "small": picture("a")})
    ada, bob, researcher = cast.judge("ada"), cast.judge("bob"), cast.researcher()
    grids = {ada: ada.next(), bob: bob.next()}

    def tag(judge, revision, **reasons):
        items = cast.items(grids[judge])
        remarks = {items[name]: {"reasons": tags} for name, tags in reasons.items()}
        assert judge.save(grids[judge], {}, revision, remarks=remarks).status_code == 200

    for judge, grid in grids.items():
        judge.finish(grid, lambda name: int(name == "fine"))
    tag(ada, 5, big=["Author"], b=["Product"], fine=["Product"])
    tag(bob, 5, big=["Author", "<Old>"])
    one, two = ({"engine": name, "results": size, "judged": 1} for name, size in (("one", 3), ("two", 2)))
    both = {"reason: Author": 1, "reason: <Old>": 1, "untagged": 1}
    assert counts(cast, "reasons") == [one | both | {"reason: Product": 1}, two | both]

    tag(ada, 6, b=[])
    assert counts(cast, "reasons")[0] == one | both | {"untagged": 2}
    shown = researcher.page("analyses/reasons?by=query")
    assert "<Old>" not in shown.text and not unblinded(researcher)
    opened = follow(researcher, shown, "untagged")
    assert [line["document"] for line in opened.context["behind"]] == ["b", "c"]
    assert unblinded(researcher) == {"rose"}

    Member.objects.filter(id=bob.member.id).update(counted=False)
    change_study(cast.study, by=None, overlap=1)
    rows = json.loads(command("reasons", "study", "--format", "json").stdout)
    assert [(row["reason: Author"], "reason: <Old>" in row) for row in rows] == [(1, False)] * 2
