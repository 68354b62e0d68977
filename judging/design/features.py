"""The feature matrix: what each engine offers, as researchers found it."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction

from engines.refusal import Refusal
from judging.log import log
from judging.members import lock_members
from judging.models import Finding, Member, Study
from judging.text import checked_name, fold

USUAL_FEATURES = (
    "Search by image",
    "Search by voice",
    "Exact phrase",
    "Hit count",
    "Safe search",
    "Query suggestions",
    "Filter by size",
    "Filter by colour",
    "Filter by type",
    "Filter by date",
    "Filter by licence",
)
MAX_FEATURES, MAX_NOTE = 50, 500

Place = tuple[int, int]  # a feature's id and an engine's


class Entry(NamedTuple):
    answer: str = Finding.Answer.UNKNOWN.value
    note: str = ""

    def __str__(self) -> str:
        return f"{self.answer} ({self.note})" if self.note else self.answer


class Edit(NamedTuple):
    seen: Entry  # what the researcher's page showed
    entered: Entry


def entries_of(study: Study) -> dict[Place, Entry]:
    rows = Finding.objects.filter(feature__study=study).values_list("feature", "engine", "answer", "note")
    return {(feature, engine): Entry(answer, note) for feature, engine, answer, note in rows}


@transaction.atomic
def add_features(study: Study, names: Iterable[str], *, by: Member | None) -> None:
    lock_members(study.id)
    known = {fold(name) for name in study.features.values_list("name", flat=True)}
    new = {fold(name): checked_name(name, "feature", 100) for name in names if fold(name) not in known}
    if len(known) + len(new) > MAX_FEATURES:
        raise Refusal(f"A study can have up to {MAX_FEATURES} features.")
    for name in new.values():
        study.features.create(name=name)
    if new:
        log(study.id, by, "features added", names=list(new.values()))


@transaction.atomic
def remove_feature(study: Study, feature_id: int, *, by: Member | None) -> None:
    lock_members(study.id)
    for feature in study.features.filter(id=feature_id):
        if feature.findings.exists():
            raise Refusal(f"“{feature.name}” has answers or notes. Clear them before you remove it.")
        log(study.id, by, "feature removed", name=feature.name)
        feature.delete()


@transaction.atomic
def save_edits(study: Study, edits: dict[Place, Edit], *, by: Member | None) -> list[str]:
    """Writes only the cells that were changed. Returns a message for each that someone else changed first."""
    lock_members(study.id)
    features, engines, entries = study.features.in_bulk(), study.engines.in_bulk(), entries_of(study)
    clashes = []
    for (feature_id, engine_id), (seen, entered) in edits.items():
        present = entries.get((feature_id, engine_id), Entry())
        if entered in (seen, present):
            continue
        if (
            entered.answer not in Finding.Answer.values
            or len(entered.note) > MAX_NOTE
            or "\0" in entered.note
        ):
            raise Refusal(f"A cell takes yes, no or unknown, and a note of up to {MAX_NOTE} characters.")
        if feature_id not in features or engine_id not in engines:
            clashes.append(f"Your “{entered}” was not saved: its feature or engine has been removed.")
            continue
        feature, engine = features[feature_id], engines[engine_id]
        if present != seen:
            clashes.append(
                f"{feature.name}, {engine.name}: someone else has just entered “{present}”, "
                f"so your “{entered}” was not saved. Enter it again to replace theirs."
            )
            continue
        feature.findings.filter(engine=engine).delete()
        if entered != Entry():
            feature.findings.create(engine=engine, **entered._asdict())
        cell = {"feature": feature.name, "engine": engine.name}
        log(study.id, by, "feature changed", **cell, before=list(present), after=list(entered))
    return clashes
