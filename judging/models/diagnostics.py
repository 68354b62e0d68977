from django.db import models

from judging.models.queries import Query
from judging.models.results import Document


class AskedPage(models.Model):
    """A source page whose images are judged for this query, under the question `page-image`."""

    query = models.ForeignKey(Query, models.CASCADE, related_name="asked_pages", db_index=False)
    page = models.ForeignKey(Document, models.CASCADE, related_name="askings")
    gathered = models.BooleanField(db_default=False)  # the page is archived, and has its `PageImage` rows

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "page"], name="one_asking_per_page")]
        indexes = [models.Index(fields=["id"], condition=models.Q(gathered=False), name="ungathered_pages")]


class PageImage(models.Model):
    """An image of an archived page, as a document that can be judged."""

    page = models.ForeignKey(Document, models.CASCADE, related_name="page_images", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="placings")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page", "document"], name="one_row_per_page_image")]


class Target(models.Model):
    """The picture that a known-item query should find. Its bytes and thumbnail are in the archive."""

    query = models.OneToOneField(Query, models.CASCADE, related_name="target")
    page_url = models.TextField(blank=True)  # where it is on the web
    sha256 = models.CharField(max_length=64)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    dhash = models.BigIntegerField()
    fingerprint = models.BinaryField()
