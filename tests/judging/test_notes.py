import io

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.cache import get_max_age
from PIL import Image

from judging.models import Event, RankingView
from judging.rescaling import change_scale
from judging.scales import parse_scale
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db


def remark(judge, grid, grades, **remarks):
    items = judge.cast.items(grid)
    said = {items[name]: each for name, each in remarks.items()}
    reply = judge.save(grid, {items[name]: grade for name, grade in grades.items()}, done=True, remarks=said)
    assert reply.status_code == 200


def listed(page):
    return sorted((note.remark.document.name, note.grade) for note in page.context["notes"])


def test_remarks_are_listed_filtered_and_counted():
    cast = Cast()
    cast.rank({("rose", "one"): list("abcd"), ("iris", "one"): ["e"]})
    ann, bo, researcher = cast.judge("ann"), cast.judge("bo"), cast.researcher()
    assert "No notes yet" in researcher.page("judges/notes").text
    advert = {"reasons": ["Advert"]}
    both = {"reasons": ["Advert", "Text", "Text"], "note": "<b>hm</b>"}
    roses, irises = ann.next(), bo.next()
    remark(bo, irises, {"e": "cannot"}, e=advert)
    remark(ann, roses, {"a": 0, "b": 1}, a=advert, b=both, c={"flagged": True}, d={})

    page = researcher.page(f"judges/notes?judge={bo.member.id}")
    assert listed(page) == [("e", "Cannot judge")]
    assert [view.query.text for view in RankingView.objects.filter(member=researcher.member)] == ["iris"]

    with CaptureQueriesContext(connection) as queries:
        page = researcher.page("judges/notes?query=nonsense")
    assert len(queries) < 20
    assert listed(page) == [("a", "Not relevant"), ("b", "Relevant"), ("c", ""), ("e", "Cannot judge")]
    assert page.context["found"].reasons == [("Advert", 3), ("Text", 1)]
    assert "&lt;b&gt;hm" in page.text
    rose = cast.study.queries.get(text="rose").id
    filters = {
        "kind=flags": "c",
        "kind=notes": "b",
        "kind=reasons": "abe",
        f"query={rose}&reason=Advert": "ab",
    }
    for asked, names in filters.items():
        assert [name for name, _ in listed(researcher.page(f"judges/notes?{asked}"))] == list(names)
    assert listed(Cast("other").researcher().page("judges/notes")) == []

    change_scale(cast.question, parse_scale("graded"), {1: 3}, by=None)
    assert listed(researcher.page("judges/notes?kind=notes")) == [("b", "Relevant")]


def test_a_flag_blurs_every_duplicate_until_it_is_lifted():
    cast, other = Cast(), Cast("other")
    cast.rank({("rose", "one"): ["a", "b"], ("iris", "one"): ["copy"]}, {"copy": picture("a")})
    other.rank({("rose", "one"): ["a"]})
    ann, researcher, outsider = cast.judge("ann"), cast.researcher(), other.researcher()
    ids = dict(cast.study.documents.values_list("name", "id"))

    def detail(name, size="thumbnail"):
        image = Image.open(io.BytesIO(researcher.page(f"pictures/{ids[name]}/{size}").content))
        return np.abs(np.diff(np.asarray(image, float), axis=1)).mean()

    sharp = {name: detail(name) for name in ids}
    large, grid = detail("a", "large"), ann.next()
    assert get_max_age(researcher.page(f"pictures/{ids['a']}/thumbnail")) <= 60
    remark(ann, grid, {}, a={"flagged": True, "note": "gore"})
    remark(elsewhere := other.judge("bo"), elsewhere.next(), {}, a={"flagged": True})
    assert max(detail("a"), detail("copy")) < sharp["a"] / 5
    assert (detail("b"), detail("a", "large")) == (sharp["b"], large)

    assert outsider.post(f"documents/{ids['copy']}/lift-flag").status_code == 404
    page = researcher.post(f"documents/{ids['copy']}/lift-flag?kind=notes")
    assert (page.context["asked"]["kind"], page.context["found"].flags) == ("notes", 0)
    assert "gore" in page.text
    remark(ann, grid, {}, a={"flagged": True, "note": "gore"})
    assert {name: detail(name) for name in ids} == sharp
    assert outsider.page("judges/notes").context["found"].flags == 1
    assert Event.objects.get(action="flag lifted").member == researcher.member
