"""A researcher's word on duplicates. It is stored per pair of pictures, so it outlasts any regrouping."""

from collections.abc import Collection
from itertools import product

from django.db import transaction

from engines.refusal import Refusal
from judging.duplicates.groups import lock_groups, regroup
from judging.duplicates.pairs import Key, PairBook, archived, key_of, store
from judging.duplicates.retiring import bring_back, take_out
from judging.jobs import wake_on_commit
from judging.log import log
from judging.models import Member, Pair, Ruling
from judging.versions import touch

TOGETHER, APART = Pair.Decision.TOGETHER.value, Pair.Decision.APART.value


def _groups_of(study_id: int, pictures: Collection[str]) -> list[set[str]]:
    """Also takes the lock, so that the groups stay as they are read."""
    lock_groups(study_id)
    chosen = dict(archived(study_id).filter(sha256__in=pictures).values_list("sha256", "group"))
    if not chosen or len(chosen) < len(set(pictures)):
        raise Refusal("Choose pictures of this study first. If you did, they have changed: look again.")
    groups: dict[int | None, set[str]] = {}
    for sha256, group in archived(study_id).filter(group__in=chosen.values()).values_list("sha256", "group"):
        groups.setdefault(group, set()).add(sha256)
    return list(groups.values())


def _tie(pictures: Collection[str]) -> dict[Key, str]:
    first, *others = sorted(pictures)
    return {(first, other): TOGETHER for other in others}


def _decide(by: Member, action: str, decisions: dict[Key, str]) -> None:
    store(by.study_id, "decision", decisions)
    touch(regroup(PairBook(by.study_id), {sha256 for key in decisions for sha256 in key}))
    log(by.study_id, by, action, decisions=[[*key, decision] for key, decision in decisions.items()])


@transaction.atomic
def merge(pictures: Collection[str], *, by: Member) -> None:
    """Make one group of these pictures' groups."""
    groups = _groups_of(by.study_id, pictures)
    if len(groups) < 2:
        raise Refusal("Choose two or more pictures that are not in one group yet.")
    members = set().union(*groups)
    parted = Pair.objects.filter(study=by.study_id, first__in=members, second__in=members, decision=APART)
    _decide(by, "groups merged", dict.fromkeys(parted.values_list("first", "second"), "") | _tie(members))


@transaction.atomic
def split(pictures: Collection[str], *, by: Member) -> None:
    """Take these pictures out of their group. Both parts stay whole."""
    group, *others = _groups_of(by.study_id, pictures)
    rest = group.difference(pictures)
    if others or not rest:
        raise Refusal("Choose some, but not all, of the pictures of one group.")
    apart = {key_of(*pair): APART for pair in product(pictures, rest)}
    _decide(by, "group split", _tie(rest) | _tie(set(pictures)) | apart)


@transaction.atomic
def keep_apart(pictures: Collection[str], *, by: Member) -> None:
    groups = _groups_of(by.study_id, pictures)
    if len(groups) != 2:
        raise Refusal("Those pictures are in one group by now. Split it to part them.")
    _decide(by, "groups kept apart", {key_of(*pair): APART for pair in product(*groups)})


def _rule(by: Member, pictures: Collection[str], *, placeholder: bool) -> None:
    for sha256 in pictures:
        Ruling.objects.update_or_create(
            study=by.study, sha256=sha256, defaults={"placeholder": placeholder, "addresses": None}
        )
    log(by.study_id, by, "placeholder ruled", pictures=sorted(pictures), placeholder=placeholder)


@transaction.atomic
def mark_placeholder(pictures: Collection[str], *, by: Member) -> None:
    members = set().union(*_groups_of(by.study_id, pictures))
    _rule(by, members, placeholder=True)
    take_out(by.study_id, archived(by.study_id).filter(sha256__in=members))
    wake_on_commit("fetch")


@transaction.atomic
def mark_real(pictures: Collection[str], *, by: Member) -> None:
    ruled = list(
        by.study.rulings.filter(sha256__in=pictures, placeholder=True).values_list("sha256", flat=True)
    )
    if not ruled:
        raise Refusal("Tick the pictures that are real first.")
    bring_back(by.study_id, ruled)
    _rule(by, ruled, placeholder=False)
    wake_on_commit("fetch")
