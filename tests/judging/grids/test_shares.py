"""Quotas and completion codes."""

import pytest
from django.utils import timezone

from judging.models import Judgement, Member
from judging.queries import change_query
from judging.studies import change_study
from tests.cast import Cast
from tests.judging.grids.scenes import NAMES, at_once, study

pytestmark = pytest.mark.django_db

CODE = {"code": "A&1", "url": "https://crowd.example/done?cc=A%261"}


def participant(cast, name="worker", **terms):
    terms = {"completion_code": "A&1", "completion_url": "https://crowd.example/done?cc={code}"} | terms
    invitation = cast.study.invitations.create(kind="crowd", digest=name, expires_at=timezone.now(), **terms)
    person = cast.judge(name)
    Member.objects.filter(id=person.member.id).update(invitation=invitation)
    return person


def test_the_code_comes_once_the_quota_is_saved_and_not_before():
    cast = study(NAMES[:12], grid_size=4)
    judge = participant(cast, quota=6)
    first = judge.next()
    second = judge.next(skip=first["id"], ahead=1)
    assert (len(first["items"]), len(second["items"]), judge.standing()) == (4, 2, (0, 6, "open"))
    assert judge.next(skip=f"{first['id']},{second['id']}") is None
    judge.finish(first, lambda name: 1)
    judge.save(second, {second["items"][0]["id"]: 1}, done=True)
    assert "A&1" not in str(judge.progress()) + judge.page("judge").text
    judge.judge_all(lambda name: 1)
    assert (judge.standing(), judge.progress()["completion"]) == ((6, 0, "complete"), CODE)


def test_a_paid_judge_does_not_wait_for_what_others_hold_but_gets_no_code_for_nothing():
    cast = study(NAMES[:4], grid_size=2)
    cast.judge("slow").next()
    judge, late = participant(cast, quota=100), participant(cast, "late", quota=100)
    judge.judge_all(lambda name: 1)
    assert late.next() is None
    assert (judge.progress()["completion"], late.progress()["completion"]) == (CODE, None)


def test_a_paid_judge_gets_their_code_when_the_study_ends_under_them():
    cast = study(NAMES[:4], grid_size=2)
    judge = participant(cast, quota=100)
    judge.finish(judge.next(), lambda name: 1)
    change_study(cast.study, by=None, finished=True)
    assert (judge.next(), judge.progress()["completion"]) == (None, CODE)


def test_excluding_a_query_does_not_make_a_judge_do_its_share_again():
    cast = Cast()
    cast.rank({(query, "one"): NAMES[:3] for query in ("rose", "tulip")})
    judge = participant(cast, quota=4)
    judge.finish(judge.next(), lambda name: 1)
    change_query(cast.study.queries.get(text="rose"), by=None, excluded="Ambiguous")
    assert len(judge.next()["items"]) == 1


@pytest.mark.parametrize(
    "url", ["https://crowd.example/done?cc={code}", "https://crowd.example/done?cc=A%261"]
)
def test_one_who_fails_the_practice_never_sees_the_completion_code(url):
    cast = study(pass_percent=100)
    cast.gild("rose", {"p0": 1})
    change_query(cast.study.queries.get(), by=None, practice=True)
    judge = participant(cast, screen_out_code="OUT", completion_url=url)
    judge.judge_all(lambda name: 0)
    expected = "https://crowd.example/done?cc=OUT" if "{code}" in url else ""
    assert judge.progress()["completion"] == {"code": "OUT", "url": expected}


@pytest.mark.django_db(transaction=True)
def test_many_tabs_at_once_stay_within_the_quota():
    cast = study(NAMES, grid_size=3)
    judge = participant(cast, quota=10)

    def work(_):
        held = []
        while grid := judge.next(skip=",".join(each["id"] for each in held), ahead=1):
            held.append(grid)
        for grid in held:
            judge.finish(grid, lambda name: 1)

    at_once(work, range(4))
    assert Judgement.objects.count() == 10


def test_one_who_passed_the_practice_gets_the_code_even_if_no_work_is_left():
    cast = study(["p0"])
    cast.gild("rose", {"p0": 1})
    change_query(cast.study.queries.get(), by=None, practice=True)
    judge = participant(cast, quota=5)
    judge.judge_all(lambda name: 1)
    assert judge.progress()["completion"] == CODE


def test_a_share_that_ended_early_can_be_taken_up_again():
    cast = study(NAMES[:6], grid_size=2)
    judge, researcher = participant(cast, quota=6), cast.researcher()
    judge.finish(judge.next(), lambda name: 1)
    for action in ("count", "let-judge"):
        researcher.post(f"judges/{judge.member.id}", action="leave-out")
        assert (judge.next(ahead=1), judge.standing()[2]) == (None, "paused")
        assert (judge.next(), judge.standing()[2]) == (None, "complete")
        researcher.post(f"judges/{judge.member.id}", action=action)
        assert judge.standing()[2] == {"count": "open", "let-judge": "paused"}[action]
