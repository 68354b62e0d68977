from collections.abc import Iterable
from typing import Any

from django.utils import timezone
from pydantic_core import to_json

from judging import bulk
from judging.models import Event, Member


def log(study_id: int, by: Member | None, action: str, **details: Any) -> None:
    log_all(study_id, action, [(by.id if by else None, details)])


def log_all(study_id: int, action: str, entries: Iterable[tuple[int | None, dict[str, Any]]]) -> None:
    now = bulk.db_time(timezone.now())
    rows = [(study_id, by, action, to_json(details).decode(), now) for by, details in entries]
    if rows:
        bulk.insert(Event, ["study_id", "member_id", "action", "details", "at"], rows)
