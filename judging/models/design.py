from django.db import models

from judging.models.queries import PerQueryCache
from judging.models.results import Engine
from judging.models.studies import Study


class ScreenTally(PerQueryCache):
    """What judges said of each screening engine's top ten for a query."""


class Feature(models.Model):
    """Something that an engine may offer, such as searching by image."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="features", db_index=False)
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="unique_feature_name")]


class Finding(models.Model):
    """Whether an engine has a feature. Without a row that is unknown."""

    class Answer(models.TextChoices):
        UNKNOWN = "unknown"
        YES = "yes"
        NO = "no"

    feature = models.ForeignKey(Feature, models.CASCADE, related_name="findings", db_index=False)
    engine = models.ForeignKey(Engine, models.CASCADE, related_name="findings")
    answer = models.CharField(max_length=7, choices=Answer)
    note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feature", "engine"], name="one_finding_per_cell")]
