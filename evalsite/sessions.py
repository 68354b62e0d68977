"""Django's database sessions. Every request reads one, so that query is compiled once."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from judging.compiled import compiled

_stored = compiled(
    lambda key: Session.objects.filter(session_key=key).values_list("session_data", "expire_date")
)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for data, expires in _stored(self.session_key or ""):
            if expires > timezone.now():
                return self.decode(data)
        return super().load()  # which forgets the key
