from django.db import models

from judging.models.imports import Imported
from judging.models.studies import Question, Study


class Query(Imported):
    study = models.ForeignKey(Study, models.CASCADE, related_name="queries")
    key = models.CharField(max_length=200, blank=True)  # the researcher's id for it
    text = models.CharField(max_length=1000)
    description = models.TextField(blank=True)
    hits = models.PositiveBigIntegerField(null=True, blank=True)  # as typed, which outranks a captured count
    captured_hits = models.PositiveBigIntegerField(null=True, blank=True)
    counted_by = models.CharField(max_length=100, default="", db_default="")  # whose count that is
    popularity_derived = models.BooleanField(default=False, db_default=False)  # else the facet was given
    excluded = models.TextField(blank=True)  # the reason
    practice = models.BooleanField(default=False)  # its gold items are the practice round, not hidden checks
    facets = models.JSONField(default=dict, blank=True)
    # Raised by every write that could change a figure of this query. Its row is also the query's lock.
    version = models.BigIntegerField(default=1)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "key"], condition=~models.Q(key=""), name="unique_query_id"
            )
        ]


class Reference(models.Model):
    """A picture that shows judges what the query means. Its bytes and thumbnail are in the archive."""

    query = models.ForeignKey(Query, models.CASCADE, related_name="references", db_index=False)
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["query", "sha256"], name="one_reference_per_picture")]


class PerQueryCache(models.Model):
    """Something worked out from one version of a query. It can be thrown away at any time."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="+", db_index=False)
    query = models.ForeignKey(Query, models.CASCADE, related_name="+")
    version = models.BigIntegerField()
    data = models.BinaryField()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["question", "query"], name="one_%(class)s_per_query")]


class Workload(PerQueryCache):
    """How much of a query is left to judge."""
