from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from judging.members import add_owner
from judging.models import Credential, Event, Member
from tests.cast import Cast
from tests.judging.invitations.visitors import address_on, make_link

pytestmark = pytest.mark.django_db


def owner_of(cast):
    owner = cast.researcher("stand-in")
    user = User.objects.create_user("lead")
    owner.member, owner.browser = add_owner(cast.study, user), Client()
    owner.browser.force_login(user)
    return owner


def act(by, subject, action, **fields):
    return by.post(f"judges/{subject.member.id}", action=action, **fields)


def test_a_link_lasts_as_long_as_chosen_and_the_table_says_so():
    researcher = Cast().researcher()
    page = researcher.post("judges", names="first", role="judge", days=3)
    link = Credential.objects.get(member__name="first")
    assert round((link.expires_at - timezone.now()) / timedelta(days=1)) == 3
    assert f"live until <time>{link.expires_at.day} {link.expires_at:%b %Y}" in page.text
    Credential.objects.filter(id=link.id).update(expires_at=timezone.now())
    assert Client().get(address_on(page, "join")).status_code == 404
    assert "Link expired on" in researcher.page("judges").text
    for days in ("0", "366", "soon"):
        assert researcher.post("judges", names="second", role="judge", days=days).status_code == 400
    assert not Member.objects.filter(name="second").exists()


def test_links_and_tokens_are_revoked_apart_and_the_member_stays():
    cast = Cast()
    researcher, judge, peer = cast.researcher(), cast.judge("first"), cast.researcher("peer")
    assert "Link revoked" in act(researcher, judge, "revoke-links").text
    assert (judge.page("judge").status_code, judge.next()) == (302, None)
    act(researcher, judge, "revoke-tokens")
    assert judge.script.post("/api/v1/studies/study/grids/next").status_code == 401
    assert not Member.objects.get(name="first").removed
    assert "Only an owner" in act(researcher, peer, "revoke-links").text
    assert peer.page("settings").status_code == 200


def test_only_an_owner_changes_roles_and_old_links_gain_nothing():
    cast = Cast()
    owner, judge = owner_of(cast), cast.judge("first")
    assert "Only an owner" in act(cast.researcher(), judge, "role", role="researcher").text
    assert "needs an account" in act(owner, judge, "role", role="owner").text
    assert "A role is" in act(owner, judge, "role", role="king").text
    assert "your own role" in act(owner, owner, "role", role="judge").text
    assert judge.page("judge").status_code == 200
    act(owner, judge, "role", role="researcher")
    assert (
        judge.page("settings").status_code == judge.script.get("/studies/study/settings").status_code == 302
    )
    judge.browser.get(address_on(owner.post("judges", names="first"), "join"))
    assert judge.page("settings").status_code == 200


def test_a_researcher_with_an_account_can_take_the_study_over():
    cast = Cast()
    owner, heir = owner_of(cast), cast.researcher("heir")
    heir.browser.post(
        "/account", {"username": "heir", "password1": "a long phrase!", "password2": "a long phrase!"}
    )
    act(owner, heir, "role", role="owner")
    act(heir, owner, "role", role="judge")
    assert (heir.page("settings").status_code, owner.page("settings").status_code) == (200, 404)


def test_a_judge_who_failed_practice_can_be_let_judge():
    cast = Cast()
    cast.rank({("rose", "one"): "ab"})
    researcher, judge = cast.researcher(), cast.judge("first")
    assert "has not failed" in act(researcher, judge, "let-judge").text
    Member.objects.filter(name="first").update(qualified=False)
    assert ("failed practice" in researcher.page("judges").text, judge.next()) == (True, None)
    assert "failed practice" not in act(researcher, judge, "let-judge").text
    assert len(judge.next()["items"]) == 2
    assert Event.objects.get(action="member let judge").member == researcher.member


def test_leaving_a_judge_out_frees_their_grid_for_others():
    cast = Cast()
    cast.rank({("rose", "one"): "ab"})
    first, second = cast.judge("first"), cast.judge("second")
    assert (len(first.next()["items"]), second.next()) == (2, None)
    act(cast.researcher(), first, "leave-out")
    assert len(second.next()["items"]) == 2


def test_a_change_returns_only_to_a_page_of_this_site():
    cast = Cast()
    browser, path = cast.researcher().browser, f"/studies/study/judges/{cast.judge('first').member.id}"
    assert browser.post(path, {"action": "count", "next": "/studies/study/?a=1"}).url == "/studies/study/?a=1"
    for page in ("", "https://elsewhere.invalid/", "//elsewhere.invalid", "/\\elsewhere.invalid"):
        assert browser.post(path, {"action": "count", "next": page}).url == "/studies/study/judges"


def test_a_table_of_500_is_paged_searched_and_filtered_in_few_queries(django_assert_max_num_queries):
    cast = Cast()
    researcher, (invitation, _) = cast.researcher(), make_link(cast, "crowd", places=500, quota=10)
    Member.objects.bulk_create(
        Member(
            study=invitation.study,
            invitation=invitation,
            name=f"p{n}",
            participant=f"id{n}x",
            qualified=n != 7,
        )
        for n in range(500)
    )

    def names(query):
        with django_assert_max_num_queries(15):
            return [row.member.name for row in researcher.page(f"judges?{query}").context["rows"]]

    assert len(names("")) == 50
    assert (names("page=11"), names("search=ID321X"), names("state=failed")) == (["p499"], ["p321"], ["p7"])
