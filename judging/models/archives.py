from django.db import models

from judging.models.studies import Study


class Origin(models.Model):
    """The ids that an archive's rows had where they were made, since the overlap sample is drawn by those."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    # Ascending stretches: the first id here, the first id there, and how many follow in step.
    queries = models.JSONField()
    documents = models.JSONField()
