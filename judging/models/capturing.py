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

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    created_at = models.DateTimeField(default=timezone.now)
