from typing import Any

from judging.models import Event, Member


def log(study_id: int, by: Member | None, action: str, **details: Any) -> None:
    Event.objects.create(study_id=study_id, member=by, action=action, details=details)
