from django.db import models
from django.utils import timezone

from judging.models import PerQueryCache, Study


class PackedLabels(PerQueryCache):
    """A query's labels by rank, as compact arrays."""


class JudgeTallies(PerQueryCache):
    """A query's answers by judge, counted against gold and the other judges."""


class PackedHistory(PerQueryCache):
    """Every list that a query ever had, under today's labels."""


class SharedLink(models.Model):
    """Shows the dashboard to whoever has it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="shared_links")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)  # the secret itself is shown once and not kept
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    @property
    def state(self) -> str:
        expired = self.expires_at is not None and self.expires_at <= timezone.now()
        return "revoked" if self.revoked else "expired" if expired else "open"
