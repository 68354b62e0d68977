import csv
import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from judging.grids.shares import answers_given
from judging.models import Event, Invitation, Judgement
from judging.queries import change_query
from tests.cast import Cast
from tests.judging.invitations.visitors import OTHER_PID, PID, Visitor, address_on, make_link

pytestmark = pytest.mark.django_db

FORM = {"kind": "open", "name": "class", "places": 2, "days": 7}


def test_a_link_is_shown_once_and_admits_only_judges():
    researcher = Cast().researcher()
    address = address_on(researcher.post("judges/links", **FORM, role="researcher"), "enter")
    invitation = Invitation.objects.get()
    assert round((invitation.expires_at - timezone.now()) / timedelta(days=1)) == 7
    assert Visitor().enter(address, "a visitor").member.role == "judge"
    listing, detail = (
        researcher.page("judges/links").text,
        researcher.page(f"judges/links/{invitation.id}").text,
    )
    assert "1 of 2" in listing
    assert "a visitor" in detail
    stored = json.dumps([*Invitation.objects.values(), *Event.objects.values()], default=str)
    assert address.removeprefix("/enter/") not in listing + detail + stored


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"places": ""}, "required"),
        ({"places": 10**12}, "less than or equal to 10000"),
        ({"name": " Earlier"}, "already has a link"),
        ({"completion_url": "javascript:alert(1)", "completion_code": "A1"}, "https://"),
        ({"completion_url": "ftp://a.example/{code}", "completion_code": "A1"}, "https://"),
        ({"completion_url": "https://a.example/{code}"}, "needs a completion code"),
        (
            {"completion_url": "https://a.example/A1", "completion_code": "A1", "screen_out_code": "B2"},
            "in place of",
        ),
        ({"completion_code": "A1", "screen_out_code": "A1"}, "must differ"),
        ({"completion_code": "A1", "consent": "Your code is A1."}, "gives the completion code away"),
    ],
)
def test_bad_terms_are_refused_in_a_new_link_and_in_an_edit(fields, complaint):
    cast = Cast()
    make_link(cast, name="earlier")
    edited, _ = make_link(cast)
    before, researcher = list(Invitation.objects.values()), cast.researcher()
    for path in ("judges/links", f"judges/links/{edited.id}"):
        page = researcher.post(path, **FORM | fields, action="change")
        assert (page.status_code, complaint in page.text) == (400, True)
    assert list(Invitation.objects.values()) == before


def test_editing_keeps_the_address_and_replacing_keeps_the_judges():
    cast = Cast()
    invitation, address = make_link(cast, places=1)
    researcher, path = cast.researcher(), f"judges/links/{invitation.id}"
    first = Visitor().enter(address, "first")
    assert Visitor().enter(address, "second").member is None
    researcher.post(path, action="change", name="link", places=3, quota=20, completion_code="A1")
    assert Invitation.objects.values_list("quota", "expires_at").get() == (20, invitation.expires_at)
    assert Visitor().enter(address, "second").member
    replaced = address_on(researcher.post(path, action="replace"), "enter")
    assert Visitor().enter(address, "third").member is None
    assert Visitor().enter(replaced, "third").member
    assert Visitor().enter(replaced, "fourth").member is None
    assert first.member


def test_revoking_stops_admissions_and_can_sign_out_but_keeps_judgements():
    cast = Cast(grid_size=2)
    cast.rank({("rose", "one"): "abcd"})
    invitation, address = make_link(cast)
    researcher, path, other = cast.researcher(), f"judges/links/{invitation.id}", cast.judge("other")
    visitor = Visitor().enter(address, "first")
    personal = address_on(visitor.page, "join")
    researcher.post(path, action="revoke")
    assert Visitor().enter(address, "second").member is None
    assert "is revoked" in researcher.post(path, action="replace").text
    assert visitor.judge_grid() == 2
    visitor.browser.post("/api/v1/studies/study/grids/next")
    assert other.next() is None
    researcher.post(path, action="sign-out")
    assert (visitor.member, visitor.browser.get(personal).status_code) == (None, 404)
    assert len(other.next()["items"]) == 2
    assert (Judgement.objects.count(), cast.figure("P@4")["value"]) == (2, 0.5)


def test_the_participants_table_says_who_is_owed_what():
    cast = Cast(overlap=2)
    cast.rank({("rose", "one"): "abc"})
    invitation, address = make_link(cast, "crowd", "batch", consent="Text", quota=3)
    worker, idler = (Visitor().enter(address, PROLIFIC_PID=each) for each in (PID, OTHER_PID))
    Visitor().enter(make_link(cast)[1], "=SUM(A1)")
    assert [worker.judge_grid(), worker.judge_grid()] == [3, 0]
    invitation.members.filter(id=idler.member.id).update(qualified=False)
    change_query(cast.study.queries.get(), excluded="ambiguous", by=None)
    researcher = cast.researcher()

    def table(path):
        return list(csv.DictReader(io.StringIO(researcher.page(f"judges/links/{path}").text)))

    assert [
        (
            row["participant"],
            bool(row["consented"]),
            row["images_judged"],
            row["qualified"],
            bool(row["completed"]),
        )
        for row in table(f"{invitation.id}/participants")
    ] == [(PID, True, "3", "", True), (OTHER_PID, True, "0", "false", False)]
    assert answers_given(worker.member) == 3
    assert [row["judge"] for row in table("participants")] == ["participant 1", "participant 2", "'=SUM(A1)"]
    assert PID.encode() not in b"".join(researcher.page("export/judgements").streaming_content)


def test_inviting_a_namesake_does_not_merge_two_people():
    cast = Cast()
    visitor = Visitor().enter(make_link(cast)[1], "twin")
    assert "came by the link" in cast.researcher().post("judges", names="Twin", role="judge").text
    assert visitor.member
