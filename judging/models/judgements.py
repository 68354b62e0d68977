import secrets

from django.db import models
from django.utils import timezone

from judging.models.imports import Imported
from judging.models.people import Member
from judging.models.queries import Query
from judging.models.results import Document
from judging.models.studies import Question, Study


class Purpose(models.TextChoices):
    JUDGING = "judging"
    PRACTICE = "practice"
    ADJUDICATION = "adjudication"
    GOLD = "gold"


# A researcher's grade with one of these purposes outranks the judges'.
RULINGS = (Purpose.ADJUDICATION.value, Purpose.GOLD.value)


def new_grid_key() -> str:
    return secrets.token_hex(10)


class Grid(models.Model):
    """The items of one query, handed to one judge at once."""

    key = models.CharField(max_length=20, unique=True, default=new_grid_key)  # all that a judge sees of ids
    member = models.ForeignKey(Member, models.RESTRICT, related_name="grids")
    question = models.ForeignKey(Question, models.RESTRICT, related_name="grids", db_index=False)
    query = models.ForeignKey(Query, models.RESTRICT, related_name="grids")
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.JUDGING)
    documents = models.JSONField()  # ids, in the order shown
    checks = models.JSONField(default=list)  # those of them that were gold when it was dealt
    revision = models.BigIntegerField(default=0)
    unmarked = models.SmallIntegerField(null=True, blank=True)  # the grade that Finish is to give the rest
    seconds = models.FloatField(null=True, blank=True)  # on screen and in use, as the page measured it
    scored_at = models.DateTimeField(null=True, blank=True)  # of a practice grid, which is frozen from then
    created_at = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)
    abandoned = models.BooleanField(default=False)  # closed for its judge, so it holds only their exceptions

    class Meta:
        indexes = [models.Index(fields=["question"], condition=models.Q(finished_at=None), name="open_grids")]

    def item_ids(self) -> list[str]:
        prefix = self.key[:6]
        return [f"{prefix}-{position}" for position in range(len(self.documents))]


class Judgement(Imported):
    """One judge's answer, from one grid or one import. Their latest for an item is their vote."""

    # PostgreSQL checks each foreign key row by row, which would be most of the cost of saving a grid.
    # Django still refuses to delete what these point at.
    question = models.ForeignKey(Question, models.RESTRICT, "judgements", db_constraint=False, db_index=False)
    query = models.ForeignKey(Query, models.RESTRICT, "judgements", db_constraint=False)
    document = models.ForeignKey(Document, models.RESTRICT, "judgements", db_constraint=False)
    member = models.ForeignKey(Member, models.RESTRICT, "judgements", db_constraint=False, db_index=False)
    grid = models.ForeignKey(
        Grid, models.RESTRICT, "judgements", null=True, blank=True, db_constraint=False, db_index=False
    )
    purpose = models.CharField(max_length=16, choices=Purpose, db_default=Purpose.JUDGING)
    # A grade or `CANNOT`. Null once cleared: the row stays, so that an older save cannot bring it back.
    answer = models.SmallIntegerField(null=True, blank=True)
    revision = models.BigIntegerField(db_default=0)
    unblinded = models.BooleanField(db_default=False)
    judged_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["grid", "document"], name="one_judgement_per_tile")]


class Remark(models.Model):
    """What a judge says of a tile besides its grade."""

    grid = models.ForeignKey(Grid, models.RESTRICT, related_name="remarks", db_index=False)
    document = models.ForeignKey(Document, models.RESTRICT, related_name="remarks")
    reasons = models.JSONField(default=list)
    note = models.TextField(blank=True)
    flagged = models.BooleanField(default=False)  # as disturbing: it is blurred for everyone
    revision = models.BigIntegerField()
    made_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["grid", "document"], name="one_remark_per_tile")]
        indexes = [models.Index(fields=["document"], condition=models.Q(flagged=True), name="flagged_tiles")]


class RankingView(models.Model):
    """This member has seen the query's ranks or others' grades, so what they now judge of it is not blind."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    query = models.ForeignKey(Query, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "query"], name="one_view_per_query")]


class Event(models.Model):
    """The study's log. Each row is written in the transaction of the change that it records."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="events")
    # Null for the command line and for workers.
    member = models.ForeignKey(
        Member, models.RESTRICT, null=True, blank=True, related_name="+", db_index=False
    )
    action = models.CharField(max_length=32)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)
