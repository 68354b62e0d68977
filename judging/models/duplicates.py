from django.db import models

from judging.models.queries import Query
from judging.models.studies import Study


class Pair(models.Model):
    """What is known of two pictures. Groups are worked out from these rows, and can be at any time."""

    class Decision(models.TextChoices):
        TOGETHER = "together"
        APART = "apart"

    study = models.ForeignKey(Study, models.CASCADE, related_name="pairs", db_index=False)
    first = models.CharField(max_length=64)  # the lower SHA-256
    second = models.CharField(max_length=64)
    verdict = models.CharField(max_length=9, db_default="")  # of the pixel comparison
    edit = models.CharField(max_length=16, db_default="")  # how one seems to be made from the other
    decision = models.CharField(max_length=8, choices=Decision, db_default="")  # outranks the verdict

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "first", "second"], name="one_row_per_pair")]
        indexes = [models.Index(fields=["study", "second"], name="pairs_by_second")]


class Ruling(models.Model):
    """Whether these bytes are a host's “image not available” notice."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="rulings", db_index=False)
    sha256 = models.CharField(max_length=64)
    placeholder = models.BooleanField()
    addresses = models.PositiveIntegerField(
        null=True, blank=True
    )  # that had sent it; null if a researcher ruled

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "sha256"], name="one_ruling_per_picture")]

    def is_outgrown_by(self, addresses: int) -> bool:
        """An acquittal on a few addresses is looked at again when more turn up."""
        return not self.placeholder and self.addresses is not None and self.addresses < min(addresses, 5)


class Comparison(models.Model):
    """Comparing that is still to do. Each change adds a row; a worker deletes the rows it took."""

    class Stage(models.TextChoices):
        QUERY = "query"  # duplicates within one query, which is not judged until then
        STUDY = "study"  # duplicates across queries
        SIMILAR = "similar"  # edited copies within one query, for review

    study = models.ForeignKey(Study, models.CASCADE, related_name="comparisons", db_index=False)
    query = models.ForeignKey(Query, models.CASCADE, null=True, blank=True, related_name="+")
    stage = models.CharField(max_length=8, choices=Stage, db_index=True)
    takes = models.PositiveSmallIntegerField(db_default=0)
    leased_until = models.DateTimeField(null=True, blank=True)
