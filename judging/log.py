import json
from typing import Any

from django.utils import timezone

from judging import bulk
from judging.models import Event, Member


def log(study_id: int, by: Member | None, action: str, **details: Any) -> None:
    row = (study_id, by and by.id, action, json.dumps(details), bulk.db_time(timezone.now()))
    bulk.insert(Event, ["study_id", "member_id", "action", "details", "at"], [row])
