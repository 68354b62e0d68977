from typing import ClassVar, Self, TypeVar

from django.db import models
from django.utils import timezone

from judging.models.studies import Study

Row = TypeVar("Row", bound=models.Model)


class Batch(models.Model):
    """One import. It is written in short transactions, and its rows stay hidden until it is ready."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    ready = models.BooleanField(default=False, db_index=True)
    discarded = models.BooleanField(default=False)
    touched_at = models.DateTimeField(default=timezone.now)
    files = models.JSONField(default=list)  # name, kind and digest of each

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study"], condition=models.Q(ready=False), name="one_import_at_a_time"
            )
        ]


class ReadyManager(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().exclude(batch__in=Batch.objects.filter(ready=False))


class Imported(models.Model):
    """A row that an import can create."""

    batch = models.ForeignKey(Batch, models.RESTRICT, null=True, blank=True, related_name="+", db_index=False)

    objects: ClassVar[ReadyManager[Self]] = ReadyManager()
    with_unready: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
