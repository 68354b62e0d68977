from functools import cached_property
from typing import Any, ClassVar

from django.db import models

from judging.scales import Scale


def usual_reasons() -> list[str]:
    return ["Something else", "Related, but not it", "A product or advert", "Only text", "Poor quality"]


def usual_bands() -> list[list[Any]]:
    return [["", 100, 500, 1000], ["plants", None, 600, None]]


class ArrivedManager(models.Manager["Study"]):
    def get_queryset(self) -> models.QuerySet["Study"]:
        return super().get_queryset().filter(arriving_at=None)


class Study(models.Model):
    class Kind(models.TextChoices):
        IMAGES = "images"
        DOCUMENTS = "documents"

    slug = models.SlugField(max_length=64, unique=True)
    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.IMAGES)
    guidelines = models.TextField(blank=True)
    note = models.TextField(blank=True)  # shown beside every figure: a credit, or a caveat
    overlap = models.PositiveSmallIntegerField(default=1)
    overlap_percent = models.PositiveSmallIntegerField(default=100)  # of the items; the rest get one judge
    top_first = models.PositiveSmallIntegerField(default=0)  # this many ranks are judged before the rest
    look_alike = models.BooleanField(default=False)  # the order within a grid
    reasons = models.JSONField(default=usual_reasons, blank=True)  # tags that judges can give a picture
    gold_per_grid = models.PositiveSmallIntegerField(default=5)
    pass_percent = models.PositiveSmallIntegerField(default=0)  # of the practice round
    depth = models.PositiveSmallIntegerField(default=100)  # how many results a capture run asks for
    grid_size = models.PositiveSmallIntegerField(default=100)
    patterns = models.JSONField(default=list, blank=True)  # pairs of a topic and what makes its queries' text
    # Rows of a topic and its limits, as in `design.bands`. The first is the study's own, which fills gaps.
    bands = models.JSONField(default=usual_bands)
    # Engines by name, so that removing one puts no other in its place. Null until a researcher chooses.
    # An empty counting engine means typed counts only.
    counting_engine = models.CharField(max_length=100, null=True, blank=True)  # noqa: DJ001
    screening_engine = models.CharField(max_length=100, null=True, blank=True)  # noqa: DJ001
    cell_target = models.PositiveIntegerField(default=10)  # queries for each topic and popularity
    query_target = models.PositiveIntegerField(default=0)  # queries in all, if there is such a target
    finished = models.BooleanField(default=False)
    # For studies rebuilt from published counts, where any other figure would be invented.
    only_measures = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # While its archive is being imported, the importer's last sign of life. Nobody sees it until then.
    arriving_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[ArrivedManager] = ArrivedManager()
    with_arriving: ClassVar[models.Manager["Study"]] = models.Manager()


class Question(models.Model):
    class Key(models.TextChoices):
        RELEVANCE = "relevance"
        SNIPPET = "snippet"
        SCREEN = "screen"
        PAGE_IMAGE = "page-image"

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    key = models.CharField(max_length=16, choices=Key)
    stored_scale = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_question_per_key")]

    @property
    def subject(self) -> str:
        """What is asked. The record of an earlier scale has a number after that."""
        return self.key.rstrip("0123456789").removesuffix("-")

    @cached_property
    def scale(self) -> Scale:
        return Scale.from_json(self.stored_scale)
