from django.db import models
from django.utils import timezone

from judging.models.results import Document


class Page(models.Model):
    """What was read from an archived web result. It is written once, as its document becomes `ok`."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="page")
    url = models.TextField(blank=True)  # after redirects; empty for a page that is not on the web
    archived_at = models.DateTimeField(default=timezone.now)
    format = models.CharField(max_length=7)  # html, text, pdf or picture
    charset = models.CharField(max_length=40, blank=True)  # as the host claimed it, to read the bytes again
    body = models.CharField(max_length=64)  # the SHA-256 of the safe markup, in the archive
    images = models.JSONField(default=list)  # each an `ArchivedImage`, in the page's order
    links = models.JSONField(default=list)  # distinct, absolute and without fragments
    text = models.TextField(blank=True)  # all that is visible, a line for each block
