from django.db import models
from django.utils import timezone

from judging.models.studies import Study


class Connection(models.Model):
    """How to ask an engine. Engines that only have imported lists have none."""

    engine = models.OneToOneField("Engine", models.CASCADE, related_name="connection")
    adapter = models.CharField(max_length=100)
    settings = models.JSONField(default=dict)
    secrets = models.JSONField(default=dict)  # never shown, logged or exported


class Run(models.Model):
    """One round of sending the queries to the engines. What has no capture of it yet is still to do."""

    class Scope(models.TextChoices):
        EVERYTHING = "everything", "Every query"
        MISSING = "missing", "What was missing"
        FAILED = "failed", "What had failed"
        SCHEDULED = "scheduled", "On schedule"

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.EVERYTHING)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True, db_index=True)
    stopped = models.TextField(default="", blank=True)  # why it ended early
    holder = models.CharField(max_length=32, default="", blank=True)
    leased_until = models.DateTimeField(default=timezone.now)
    takes = models.PositiveSmallIntegerField(
        default=0
    )  # by workers that stored nothing and did not come back


class Errand(models.Model):
    """One engine's part of a run, with the settings that it had when the run began."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="errands", db_index=False)
    engine = models.ForeignKey("Engine", models.CASCADE, related_name="errands")
    settings = models.JSONField()
    depth = models.PositiveSmallIntegerField()
    query_ids = models.JSONField()
    total = models.PositiveIntegerField()  # of those, for pages that need not load them
    halted = models.TextField(default="", blank=True)  # why the engine is asked no more in this run

    class Meta:
        ordering = ["engine_id"]
        constraints = [models.UniqueConstraint(fields=["run", "engine"], name="one_errand_per_engine")]


class Schedule(models.Model):
    study = models.OneToOneField(Study, models.CASCADE, related_name="schedule")
    hours = models.PositiveIntegerField()  # between runs
    next_at = models.DateTimeField()
