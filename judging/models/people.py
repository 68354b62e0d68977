from django.conf import settings
from django.db import models
from django.utils import timezone

from judging.models.imports import Imported
from judging.models.studies import Study


class Invitation(models.Model):
    """One link that admits many judges."""

    class Kind(models.TextChoices):
        OPEN = "open"  # each gives a name
        CROWD = "crowd"  # each comes with a participant id

    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    kind = models.CharField(max_length=8, choices=Kind)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked = models.BooleanField(default=False)
    places = models.PositiveIntegerField(null=True, blank=True)  # how many judges it admits
    consent = models.TextField(blank=True)
    quota = models.PositiveIntegerField(null=True, blank=True)  # items per judge
    completion_code = models.CharField(max_length=100, blank=True)
    screen_out_code = models.CharField(max_length=100, blank=True)  # for those who fail the practice round
    completion_url = models.CharField(max_length=500, blank=True)  # `{code}` stands for either code

    class Meta:
        ordering = ["id"]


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
    qualified = models.BooleanField(null=True, blank=True)  # null until their practice round is over
    invitation = models.ForeignKey(Invitation, models.RESTRICT, null=True, blank=True, related_name="members")
    participant = models.CharField(max_length=100, blank=True, default="")  # their id on a crowd platform
    consented_at = models.DateTimeField(null=True, blank=True)
    completed_at = models.DateTimeField(null=True, blank=True)  # when they had done their share

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="unique_member_name"),
            models.UniqueConstraint(fields=["study", "user"], name="one_membership_per_account"),
            models.UniqueConstraint(
                fields=["study", "participant"],
                condition=~models.Q(participant=""),
                name="one_per_participant",
            ),
        ]

    @property
    def researches(self) -> bool:
        return self.role != self.Role.JUDGE

    @property
    def failed_practice(self) -> bool:
        return self.qualified is False and not self.researches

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
    name = models.CharField(max_length=100, blank=True, default="")  # what a token is for
    used_at = models.DateTimeField(null=True, blank=True)  # of a token, to within `members.USE_NOTED_EVERY`

    @property
    def state(self) -> str:
        if self.revoked:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "live"
