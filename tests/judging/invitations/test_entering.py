from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.utils import timezone

from judging.accounts import owner_account, owner_token
from judging.invitations.links import change_link, revoke_link
from judging.invitations.platforms import is_guessable
from judging.members import admit, issue_credential, remove_member, withdraw
from judging.models import Event, Invitation, Member
from judging.studies import change_study
from tests.cast import Cast
from tests.judging.invitations.visitors import OTHER_PID, PID, Visitor, address_on, hidden_fields, make_link

pytestmark = pytest.mark.django_db


def test_an_open_link_makes_a_judge_who_can_come_back_here_and_elsewhere():
    cast = Cast()
    invitation, address = make_link(cast, places=1)
    visitor = Visitor().enter(address, " First  judge ")
    member = visitor.member
    assert (member.name, member.role, member.invitation) == ("First judge", "judge", invitation)
    assert visitor.browser.get("/studies/study/dashboard").status_code == 404
    elsewhere = Visitor()
    elsewhere.browser.get(address_on(visitor.page, "join"))
    assert elsewhere.member == member
    assert "Welcome back, First judge" in visitor.browser.get(address).text
    assert "Welcome back" in visitor.enter(address, "first judge").page.text  # the form, sent twice
    assert list(cast.study.members.all()) == [member]


def test_two_people_can_share_a_computer():
    _, address = make_link(Cast())
    visitor = Visitor().enter(address, "first")
    assert "Your name" in visitor.browser.get(address, {"new": 1}).text
    assert visitor.enter(address, "second", new=1).member.name == "second"


@pytest.mark.parametrize("name", ["Lead", " LEAD ", "gone", "imported", "earlier", "", "a\0b", "x" * 101])
def test_a_name_that_is_taken_or_bad_opens_nothing(name):
    cast = Cast()
    lead = cast.researcher("Lead")
    remove_member(cast.judge("gone").member, by=lead.member)
    cast.grade("rose", {"a": 1}, judge="imported")
    _, address = make_link(cast)
    Visitor().enter(address, "earlier")
    events = Event.objects.count()
    visitor = Visitor().enter(address, name)
    assert (visitor.page.status_code, visitor.member, Event.objects.count()) == (400, None, events)


@pytest.mark.parametrize("kind", ["open", "crowd"])
def test_looking_and_declining_store_nothing_and_show_no_code(kind):
    terms = {
        "completion_code": "DONE42",
        "screen_out_code": "OUT42",
        "completion_url": "https://a.example/{code}",
    }
    _, address = make_link(Cast(), kind, consent="<b>Read</b> this", **terms)
    events, browser, query = Event.objects.count(), Client(), {"PROLIFIC_PID": PID}
    pages = [
        browser.get(address, query),
        browser.get(address, query | {"declined": 1}),
        browser.post(address, {"name": "unticked"}, query_params=query),
    ]
    assert [page.status_code for page in pages] == [200, 200, 400]
    assert "&lt;b&gt;Read&lt;/b&gt; this" in pages[0].text
    assert "Nothing about you was stored" in pages[1].text
    assert not [word for word in ("DONE42", "OUT42", "a.example") for page in pages if word in page.text]
    assert (Member.objects.count(), Session.objects.count(), Event.objects.count()) == (0, 0, events)


def test_the_log_holds_the_text_that_was_really_agreed_to():
    invitation, address = make_link(Cast(), consent="First text")
    visitor = Visitor()
    stale = hidden_fields(visitor.browser.get(address))
    change_link(invitation, consent="Second text", by=None)
    assert "text has changed" in visitor.browser.post(address, stale | {"name": "first"}).text
    member = visitor.enter(address, "first").member
    details = Event.objects.get(action="consent given").details
    assert (details["text"], details["at"]) == ("Second text", member.consented_at.isoformat())


@pytest.mark.django_db(transaction=True)
def test_visitors_at_once_take_no_more_than_the_places_and_never_double():
    cast = Cast()
    invitation, address = make_link(cast, places=3)
    _, crowd = make_link(cast, "crowd", "crowd")
    _, roomy = make_link(cast, name="roomy")

    def at_once(enter):
        def arrive(number):
            try:
                return enter(number).member
            finally:
                connection.close()

        with ThreadPoolExecutor(8) as threads:
            return [member for member in threads.map(arrive, range(8)) if member]

    assert len(at_once(lambda n: Visitor().enter(address, f"judge {n}"))) == invitation.members.count() == 3
    assert len(at_once(lambda n: Visitor().enter(roomy, ["twin", "Twin", "TWIN"][n % 3]))) == 1
    admitted = at_once(lambda n: Visitor().enter(crowd, PROLIFIC_PID=[PID, OTHER_PID][n % 2]))
    assert (len(admitted), len(set(admitted))) == (8, 2)


def test_a_link_that_is_expired_or_of_a_finished_study_admits_nobody_but_its_judges_stay():
    cast = Cast()
    _, address = make_link(cast)
    early = Visitor().enter(address, "early")
    change_study(cast.study, finished=True, by=None)
    assert "is finished" in Visitor().enter(address, "late").page.text
    change_study(cast.study, finished=False, by=None)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert Visitor().enter(address, "late").page.status_code == Client().get("/enter/x").status_code == 404
    assert "Welcome back" in early.browser.get(address).text
    assert Member.objects.count() == 1


@pytest.mark.parametrize("kind", ["open", "crowd"])
@pytest.mark.parametrize("way_in", ["link", "account"])
def test_a_researcher_is_asked_before_being_signed_out_and_leaves_no_rights_behind(kind, way_in):
    cast = Cast()
    _, address = make_link(cast, kind)
    browser = Client()
    browser.get(cast.researcher().link if way_in == "link" else f"/owner/{owner_token(owner_account())}")
    unwarned = browser.post(address, {"name": "guest"}, query_params={"PROLIFIC_PID": PID})
    assert "This browser is signed in as" in unwarned.text
    assert browser.get("/studies/study/settings").status_code == 200
    assert not Member.objects.filter(role="judge").exists()
    member = Visitor(browser).enter(address, "guest", PROLIFIC_PID=PID).member
    assert browser.get("/studies/study/settings").status_code == 404
    withdraw(member, "link", by=None)
    assert browser.get("/studies/study/settings").status_code == 302


@pytest.mark.parametrize(
    ("query", "participant", "logged"),
    [
        ({"PROLIFIC_PID": PID, "STUDY_ID": "s1", "SESSION_ID": "s2"}, PID, ["STUDY_ID", "SESSION_ID"]),
        ({"workerId": "AZ3456EXAMPLE", "assignmentId": "a1"}, "AZ3456EXAMPLE", ["assignmentId"]),
        ({"PROLIFIC_PID": "{{%PROLIFIC_PID%}}", "participant": f" {PID} "}, PID, []),
    ],
)
def test_a_crowd_link_reads_each_platforms_id(query, participant, logged):
    _, address = make_link(Cast(), "crowd")
    visitor = Visitor().enter(address, **query)
    assert (visitor.page.url, visitor.member.participant) == ("/studies/study/judge", participant)
    assert visitor.member.name == "participant 1"
    details = Event.objects.get(action="member admitted").details
    assert [details[name] for name in logged] == [query[name] for name in logged]


@pytest.mark.parametrize("value", ["", "{{%PROLIFIC_PID%}}", "${workerId}", "PROLIFIC_PID", "null", "=1+1"])
def test_a_missing_or_unfilled_id_is_asked_for(value):
    _, address = make_link(Cast(), "crowd")
    page = Visitor().enter(address, PROLIFIC_PID=value, SESSION_ID="s2").page
    assert 'id="participant"' in page.text
    assert 'name="SESSION_ID" value="s2"' in page.text
    assert Member.objects.count() == 0


def test_a_participant_returns_in_another_browser_to_a_full_link_and_the_same_quota():
    cast = Cast(grid_size=2)
    cast.rank({("rose", "one"): "abcdefgh"})
    _, address = make_link(cast, "crowd", places=1, quota=4, consent="Text")
    _, second_link = make_link(cast, "crowd", "second", quota=100)
    first = Visitor().enter(address, PROLIFIC_PID=PID)
    assert first.judge_grid() == 2
    assert "places are taken" in Visitor().enter(address, PROLIFIC_PID=OTHER_PID).page.text
    again = [Visitor().enter(link, PROLIFIC_PID=PID.upper()) for link in (address, second_link)]
    assert [visitor.member for visitor in again] == [first.member] * 2
    assert [visitor.judge_grid() for visitor in again] == [2, 0]
    assert Event.objects.filter(action="consent given").count() == 1


def test_another_id_in_the_same_browser_is_another_judge():
    _, address = make_link(Cast(), "crowd")
    visitor = Visitor()
    members = [visitor.enter(address, PROLIFIC_PID=each).member for each in (PID, OTHER_PID, PID)]
    assert [member.participant for member in members] == [PID, OTHER_PID, PID]
    assert Member.objects.count() == 2


def test_a_guessable_id_returns_only_in_its_browser_or_by_its_personal_link():
    assert all(map(is_guessable, ["17", "a8Xk2", "participant-017", "Annotator0001", "000000000017"]))
    assert all(map(is_guessable, ["PARTICIPANT017", "ANNOTATOR0017", "student-2024-017", "2024" * 6]))
    assert not any(map(is_guessable, [PID, "AZ3456EXAMPLE", "AQZWXECRVTBYN"]))
    _, address = make_link(Cast(), "crowd")
    first = Visitor().enter(address, participant="17")
    guesser = Visitor().enter(address, participant="17")
    assert (guesser.member, guesser.page.status_code, Member.objects.count()) == (None, 403, 1)
    guesser.browser.get(address_on(first.page, "join"))
    assert guesser.member == first.member
    assert first.browser.get(address, {"participant": "17"}).url == "/studies/study/judge"


@pytest.mark.parametrize("fate", ["removed", "promoted", "revoked", "not of a crowd"])
def test_an_id_does_not_open(fate):
    cast = Cast()
    _, address = make_link(cast, "crowd")
    member = Visitor().enter(address, PROLIFIC_PID=PID).member
    match fate:
        case "removed":
            remove_member(member, by=cast.researcher().member)
        case "promoted":
            issue_credential(admit(cast.study, name=member.name, role="researcher", by=None), "link", by=None)
        case "revoked":
            withdraw(member, "link", by=None)
        case "not of a crowd":
            Member.objects.update(invitation=None)
    members = Member.objects.count()
    visitor = Visitor().enter(address, PROLIFIC_PID=PID)
    assert (visitor.page.status_code, visitor.member, Member.objects.count()) == (403, None, members)


def test_an_id_that_is_someones_name_is_another_judge():
    cast = Cast()
    namesakes = [cast.researcher(PID).member, cast.judge("Participant 1").member]
    _, address = make_link(cast, "crowd")
    member = Visitor().enter(address, PROLIFIC_PID=PID).member
    assert (member in namesakes, member.name) == (False, "participant 2")


def test_those_signed_out_with_a_leaked_link_come_back_only_by_its_successor():
    cast = Cast()
    leaked, address = make_link(cast, "crowd")
    member = Visitor().enter(address, PROLIFIC_PID=PID).member
    revoke_link(leaked, sign_out=True, by=None)
    assert Visitor().enter(address, PROLIFIC_PID=PID).member is None
    assert Visitor().enter(make_link(cast, "crowd", "next")[1], PROLIFIC_PID=PID).member == member


def test_a_participant_who_was_singled_out_stays_out_when_their_link_is_revoked_too():
    cast = Cast()
    (first, address), (_, successor) = make_link(cast, "crowd"), make_link(cast, "crowd", name="two")
    withdraw(Visitor().enter(address, PROLIFIC_PID=PID).member, "link", by=None)
    revoke_link(first, sign_out=False, by=None)
    assert Visitor().enter(successor, PROLIFIC_PID=PID).member is None
