from django.db import models
from django.utils import timezone

from judging.models.capturing import Run
from judging.models.imports import Imported
from judging.models.queries import Query
from judging.models.studies import Study


class Engine(Imported):
    study = models.ForeignKey(Study, models.CASCADE, related_name="engines")
    name = models.CharField(max_length=100)
    colour = models.PositiveSmallIntegerField()  # its place in the palette, kept for life
    # A web engine in a study of images. Its lists serve the ambiguity screen and give hit counts.
    screens = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="unique_engine_name")]


class Capture(Imported):
    """One engine's list for one query at one time. It never changes."""

    engine = models.ForeignKey(Engine, models.CASCADE, related_name="captures")
    query = models.ForeignKey(Query, models.CASCADE, related_name="captures")
    captured_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)  # a failed capture is not an empty list
    length = models.PositiveIntegerField()  # the last rank; a rank with no result is a gap
    digest = models.CharField(max_length=64)
    settings = models.JSONField(default=dict, blank=True)
    hits = models.PositiveBigIntegerField(null=True, blank=True)  # as the engine counted them
    replies = models.JSONField(default=list, blank=True)  # the SHA-256 and media type of each, in the archive
    warnings = models.JSONField(default=list, blank=True)
    run = models.ForeignKey(Run, models.RESTRICT, null=True, blank=True, related_name="captures")


class Document(Imported):
    """What gets judged. Once it is `ok` its bytes never change, since judgements point at it."""

    class Kind(models.TextChoices):
        IMAGE = "image"
        PAGE = "page"
        SNIPPET = "snippet"  # one engine's title and text for a page
        ON_PAGE = "on-page"  # an image of a source page: no result points at it

    class Status(models.TextChoices):
        PENDING = "pending"
        OK = "ok"
        FAILED = "failed"
        NO_PICTURE = "none"  # known by its id or its page alone
        RETIRED = (
            "retired"  # such as a host's notice: no result points at it, and its judgements count no more
        )

    class Source(models.TextChoices):
        ORIGINAL = "original"
        THUMBNAIL = "thumbnail"  # the engine's, since the original could not be had
        UPLOAD = "upload"

    study = models.ForeignKey(Study, models.CASCADE, related_name="documents", db_index=False)
    name = models.TextField()
    kind = models.CharField(max_length=7, choices=Kind, db_default=Kind.IMAGE)
    title = models.TextField(db_default="")  # of a page or a snippet
    text = models.TextField(db_default="")  # of a snippet
    image_url = models.TextField(db_default="")
    thumbnail_url = models.TextField(db_default="")
    page_url = models.TextField(db_default="")

    status = models.CharField(max_length=8, choices=Status)
    reason = models.TextField(db_default="")  # why the original could not be had
    source = models.CharField(max_length=9, choices=Source, db_default=Source.ORIGINAL)
    host = models.CharField(max_length=255, db_default="")  # of the address that is tried next
    attempts = models.PositiveSmallIntegerField(db_default=0)
    takes = models.PositiveSmallIntegerField(db_default=0)  # by workers that did not come back
    due_at = models.DateTimeField(null=True, blank=True)  # leased, or backing off, until then

    sha256 = models.CharField(max_length=64, db_default="")
    width = models.PositiveIntegerField(null=True, blank=True)
    height = models.PositiveIntegerField(null=True, blank=True)
    dhash = models.BigIntegerField(null=True, blank=True)
    fingerprint = models.BinaryField(null=True, blank=True)
    group = models.BigIntegerField(null=True, blank=True)  # equal for duplicates

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="unique_document_name")]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(status="pending"), name="pending_documents"),
            models.Index(fields=["study", "sha256"], name="documents_by_bytes"),
        ]


class Result(models.Model):
    capture = models.ForeignKey(Capture, models.CASCADE, related_name="results", db_index=False)
    rank = models.PositiveIntegerField()
    document = models.ForeignKey(Document, models.RESTRICT, related_name="results")
    # As this engine gave them: another engine may describe the same document differently.
    page_url = models.TextField(db_default="")
    thumbnail_url = models.TextField(db_default="")
    title = models.TextField(db_default="")
    snippet = models.TextField(db_default="")
    # The subject of the snippet question. Null in a list that came without snippets.
    snippet_document = models.ForeignKey(
        Document, models.RESTRICT, null=True, blank=True, related_name="snippet_results", db_index=False
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["capture", "rank"], name="one_result_per_rank")]
        indexes = [
            models.Index(
                fields=["snippet_document"],
                condition=models.Q(snippet_document__isnull=False),
                name="results_by_snippet",
            )
        ]
