"""Who works on a run. A lease that runs out frees the run for the next worker."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from judging.models import Run

LEASE = timedelta(seconds=15)


def unheld() -> QuerySet[Run]:
    return Run.objects.filter(ended_at=None, leased_until__lte=timezone.now())


@dataclass(frozen=True)
class Lease:
    run_id: int
    holder: str

    @classmethod
    def take(cls, run_id: int) -> "Lease | None":
        holder, until = secrets.token_hex(16), timezone.now() + LEASE
        taken = unheld().filter(id=run_id).update(holder=holder, leased_until=until, takes=F("takes") + 1)
        return cls(run_id, holder) if taken else None

    def renew(self) -> bool:
        """False once the run has been stopped, deleted or taken over."""
        return bool(self._row().update(leased_until=timezone.now() + LEASE))

    def note_progress(self) -> None:
        self._row().filter(takes__gt=0).update(takes=0)

    def release(self) -> None:
        self._row().update(holder="", leased_until=timezone.now(), takes=0)

    def _row(self) -> QuerySet[Run]:
        return Run.objects.filter(id=self.run_id, holder=self.holder, ended_at=None)
