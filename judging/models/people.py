from django.conf import settings
from django.db import models

from judging.models.imports import Imported
from judging.models.studies import Study


class Member(Imported):
    """Someone, or something, in one study. Removing a member keeps the row, and so the judgements."""

    class Role(models.TextChoices):
        OWNER = "owner"
        RESEARCHER = "researcher"
        JUDGE = "judge"

    class Kind(models.TextChoices):
        PERSON = "person"
        SIMULATED = "simulated"
        MODEL = "model"

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    name = models.CharField(max_length=100)
    role = models.CharField(max_length=16, choices=Role, default=Role.JUDGE)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.PERSON)
    counted = models.BooleanField(default=True)  # whether their judgements enter labels and agreement
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="unique_member_name"),
            models.UniqueConstraint(fields=["study", "user"], name="one_membership_per_account"),
        ]

    @property
    def researches(self) -> bool:
        return self.role != self.Role.JUDGE

    @property
    def marked_name(self) -> str:
        return self.name if self.kind == self.Kind.PERSON else f"{self.name} ({self.kind})"


class Credential(models.Model):
    """A sign-in link or an API token. It opens one membership, never an account's other studies."""

    class Kind(models.TextChoices):
        LINK = "link"
        TOKEN = "token"

    member = models.ForeignKey(Member, models.CASCADE, related_name="credentials")
    kind = models.CharField(max_length=8, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)  # the secret itself is shown once and not kept
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked = models.BooleanField(default=False)
