"""The table from which those who came by a link are paid."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.db.models import Count

from judging.files.tables import csv_lines
from judging.models import Invitation, Judgement, Member, Purpose, Study

HEADER = [
    *("participant", "judge", "link", "consented", "images_judged"),
    *("qualified", "completed", "counted", "removed"),
]


def _time(moment: datetime | None) -> str:
    return moment.isoformat(timespec="seconds") if moment else ""


def answers_by_member(members: Iterable[Member]) -> dict[int, int]:
    """What counts towards each one's quota."""
    answers = Judgement.with_unready.filter(
        grid__member__in=members, purpose=Purpose.JUDGING, answer__isnull=False
    ).exclude(grid__isnull=False, batch__isnull=False)  # copies that a change of scale made
    return dict(answers.values_list("grid__member").annotate(Count("id")))


def participants_csv(study: Study, only: Invitation | None = None) -> Iterator[str]:
    members = study.members.filter(invitation__in=[only] if only else study.invitations.all())
    judged = answers_by_member(members)
    rows = [
        (
            *(each.participant, each.name, each.invitation and each.invitation.name),
            *(_time(each.consented_at), judged.get(each.id, 0), each.qualified, _time(each.completed_at)),
            *(each.counted, each.removed),
        )
        for each in members.select_related("invitation")
    ]
    return csv_lines(HEADER, rows)
