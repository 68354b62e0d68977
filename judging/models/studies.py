from functools import cached_property

from django.db import models

from judging.scales import Scale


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
    grid_size = models.PositiveSmallIntegerField(default=100)
    finished = models.BooleanField(default=False)
    # For studies rebuilt from published counts, where any other figure would be invented.
    only_measures = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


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

    @cached_property
    def scale(self) -> Scale:
        return Scale.from_json(self.stored_scale)
