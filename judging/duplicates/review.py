"""What the review page lists."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, When

from engines.duplicates import Verdict
from judging.duplicates.pairs import archived
from judging.models import Document, Study


@dataclass
class Shown:
    """One picture, which several documents may share byte for byte."""

    sha256: str
    document_id: int
    width: int | None
    height: int | None
    names: list[str] = field(default_factory=list)


def shown(documents: QuerySet[Document]) -> dict[str, tuple[int | None, Shown]]:
    """Each picture with its group, largest first."""
    pictures: dict[str, tuple[int | None, Shown]] = {}
    rows = documents.order_by("-width", "sha256", "id").values_list(
        "group", "name", "sha256", "id", "width", "height"
    )
    for group, name, sha256, document_id, width, height in rows:
        pictures.setdefault(sha256, (group, Shown(sha256, document_id, width, height)))[1].names.append(name)
    return pictures


def members_of(study: Study, groups: Iterable[int | None]) -> list[list[Shown]]:
    members: dict[int | None, list[Shown]] = {group: [] for group in groups}
    for group, picture in shown(archived(study.id).filter(group__in=members)).values():
        members[group].append(picture)
    return [pictures for pictures in members.values() if pictures]


def joined_groups(study: Study) -> QuerySet[Any]:
    """Those that hold more than one picture; the largest first, where a mistake would do most harm."""
    sizes = archived(study.id).values("group").annotate(size=Count("sha256", distinct=True))
    return sizes.filter(size__gt=1).order_by("-size", "group").values_list("group", flat=True)


def open_pairs(study: Study) -> QuerySet[Any]:
    """Look-alikes in different groups that nobody has decided on; borderline ones first."""

    def group(side: str) -> Subquery:
        return Subquery(archived(study.id).filter(sha256=OuterRef(side)).values("group")[:1])

    borderline = Q(verdict__in=[Verdict.SAME, Verdict.UNSURE])
    pairs = study.pairs.filter(borderline | ~Q(edit=""), decision="").alias(
        one=group("first"), other=group("second")
    )
    parted = pairs.filter(Q(one__lt=F("other")) | Q(one__gt=F("other")))
    return parted.annotate(borderline=Case(When(borderline, then=True), default=False)).order_by(
        "-borderline", "id"
    )
