from django.db import models
from django.utils import timezone

from judging.models.people import Member


class Upload(models.Model):
    """What waits for its member to check it: all that was read from a saved page, or tables on disk."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="uploads")
    name = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    listing = models.BinaryField()  # as JSON; empty if the file was refused
    refusal = models.TextField(blank=True)
    # What the member gave in place of the file's own.
    engine = models.TextField(blank=True)
    query = models.TextField(blank=True)
    screens = models.BooleanField(default=False)
    # Tables only.
    folder = models.CharField(max_length=32, blank=True, default="")
    choices = models.JSONField(default=dict, blank=True)
