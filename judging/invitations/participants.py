"""The table from which those who came by a link are paid."""

from collections.abc import Iterator
from datetime import datetime

from judging.files.tables import csv_lines
from judging.grids.shares import answers_by_member
from judging.models import Invitation, Study

HEADER = [
    *("participant", "judge", "link", "consented", "images_judged"),
    *("qualified", "completed", "counted", "removed"),
]


def _time(moment: datetime | None) -> str:
    return moment.isoformat(timespec="seconds") if moment else ""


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
