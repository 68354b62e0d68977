from datetime import timedelta

import pytest
from django.utils import timezone

from engines.refusal import Refusal
from judging.capturing import schedule
from judging.capturing.schedule import parse_period, set_schedule, start_scheduled
from judging.capturing.work import is_due, work_on_due
from judging.models import Schedule
from judging.studies import change_study

pytestmark = pytest.mark.django_db


def overdue(lab, **late):
    set_schedule(lab.study, 24, by=None)
    assert not schedule.due_schedules()
    due = timezone.now() - timedelta(**late)
    Schedule.objects.update(next_at=due)
    return due


def test_ten_missed_days_make_one_run_and_keep_the_hour(lab):
    lab.connect("a"), lab.connect("web", kind="documents", screens=True)
    due = overdue(lab, days=10, hours=5)
    assert is_due()
    work_on_due(), work_on_due()
    assert lab.captured() == [("a", "lily"), ("a", "rose"), ("a", "tulip")]
    assert (Schedule.objects.get().next_at, is_due()) == (due + timedelta(days=11), False)


def test_two_sweeps_that_both_saw_it_due_start_one_run(lab, monkeypatch):
    lab.connect("a")
    overdue(lab, minutes=1)
    seen_by_the_second = Schedule.objects.get()
    work_on_due()
    schedule._start(seen_by_the_second)
    assert lab.study.runs.count() == 1


def test_it_waits_for_a_run_under_way_and_leaves_a_finished_study(lab):
    lab.connect("a")
    run = lab.start()
    overdue(lab, minutes=1)
    start_scheduled()
    lab.capture(run)
    change_study(lab.study, finished=True, by=None)
    assert not is_due()
    start_scheduled()
    assert lab.study.runs.count() == 1


def test_a_repeat_that_cannot_start_says_why_once(lab):
    overdue(lab, minutes=1)
    work_on_due(), work_on_due()
    assert "no engine" in lab.study.runs.get().stopped


def test_saving_the_same_period_does_not_put_the_next_run_off(lab):
    due = overdue(lab, minutes=1)
    assert set_schedule(lab.study, 24, by=None).next_at == due
    set_schedule(lab.study, None, by=None)
    assert not Schedule.objects.exists()


def test_periods():
    assert [parse_period(text) for text in ("6h", "1d", "2 weeks", "never")] == [6, 24, 336, None]
    for text in ("", "0h", "6", "5m", "1.5d", "-1d"):
        with pytest.raises(Refusal, match="not a period"):
            parse_period(text)
