"""Changing a scale. An old grade becomes only what a researcher says that it does."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import count
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import BigIntegerField, Count
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from engines.refusal import Refusal
from judging import bulk, text
from judging.files.batches import CHUNK, new_batch, step
from judging.log import log
from judging.models import Batch, Event, Judgement, Member, Question, Study
from judging.regrading import Becomes, read_copies
from judging.scales import Scale, grade_number
from judging.versions import touch_study

AGAIN = "again"
ACTION = "scale changed"
DRAFT = "draft-"  # and the id of the batch that is filling it
CATCH_UP_ROUNDS = 4
CHANGED_MEANWHILE = "The scale was changed meanwhile, so nothing was saved. Look at the new one first."


def is_used(question: Question) -> bool:
    return question.grids.exists() or question.judgements.exists()


def unchanged_grades(old: Scale, new: Scale) -> dict[int, int | None]:
    """Those with the same number, name and gain, on the same side of the threshold."""
    return {
        grade.value: grade.value
        for grade in old.grades
        if grade in new.grades and old.counts_as(grade.value) == new.counts_as(grade.value)
    }


def grade_or_again(word: str) -> int | None:
    return None if text.fold(word) == AGAIN else grade_number(word)


def parse_becomes(words: str) -> Becomes:
    """Such as `0=0,1=again`."""
    becomes: dict[int, int | None] = {}
    for pair in filter(str.strip, words.split(",")):
        old, equals, new = pair.partition("=")
        if not equals:
            raise Refusal(
                f"“{pair.strip()[:40]}” does not say what a grade becomes. Write 1=2, or 1={AGAIN}."
            )
        if becomes.setdefault(grade_number(old), grade_or_again(new)) != grade_or_again(new):
            raise Refusal(f"Grade {grade_number(old)} cannot become two things.")
    return becomes


def check_current(question: Question) -> None:
    stored = Question.objects.filter(id=question.id, key=question.key).first()
    if stored is None or stored.scale != question.scale:
        raise Refusal(CHANGED_MEANWHILE)


def _complete(old: Scale, new: Scale, becomes: Becomes) -> Becomes:
    for value, target in becomes.items():
        if value not in old.values:
            raise Refusal(f"The present scale has no grade {value}.")
        if target is not None and target not in new.values:
            raise Refusal(f"Grade {value} cannot become {target}: the new scale has no such grade.")
    return unchanged_grades(old, new) | dict(becomes)


def change_scale(question: Question, scale: Scale, becomes: Becomes, *, by: Member | None) -> str:
    """Returns what happened, in words. `becomes` may leave out grades that do not change."""
    if question.key not in Question.Key.values:
        raise Refusal(f"“{question.key}” is the record of an earlier scale, which never changes.")
    lowest = scale.lowest
    if question.key == Question.Key.SNIPPET and (lowest.gain or lowest.value >= scale.relevant_from):
        raise Refusal(
            f"A missing snippet gets the lowest grade, here {lowest.value}, "
            "so that grade must have the gain 0 and must not count as relevant."
        )
    becomes = _complete(question.scale, scale, becomes)
    try:
        # A batch takes turns with imports, and hides its rows until it is ready.
        with new_batch(question.study) as batch:
            check_current(question)
            return _Change(question, scale, becomes, batch, by).make()
    except IntegrityError:
        raise Refusal("The study was edited meanwhile. Nothing changed; please try again.") from None
    finally:
        _remove_drafts(question.study)


def _remove_drafts(study: Study) -> None:
    """What a change that failed, or was killed, left behind."""
    for draft in study.questions.filter(key__startswith=DRAFT):
        if not Batch.objects.filter(id=int(draft.key.removeprefix(DRAFT))).exists():
            with transaction.atomic():
                if not Judgement.with_unready.filter(question=draft).exists():
                    draft.grids.all().delete()
                    draft.delete()


@dataclass
class _Change:
    question: Question
    scale: Scale
    becomes: Becomes
    batch: Batch
    by: Member | None

    def make(self) -> str:
        old = self.question.scale
        keeps_numbers = all(self.becomes.get(value) == value for value in old.values)
        if keeps_numbers and self.scale == old:
            with step(self.batch):
                Batch.objects.filter(id=self.batch.id).delete()
            return "That is the scale already, so nothing changed."
        with step(self.batch):
            if not is_used(self.question):
                return self._replace()
        if missing := [grade for grade in old.grades if grade.value not in self.becomes]:
            names = ", ".join(f"{grade.value} ({grade.name})" for grade in missing)
            raise Refusal(
                f"Judging has begun, so say what each old grade becomes: a new grade, or “{AGAIN}” "
                f"to judge it again. Still to say: {names}."
            )
        return self._edit() if keeps_numbers else self._succeed()

    def _replace(self) -> str:
        """With a new row, so that a grid or an import on its way to the old one fails, and is not misread."""
        study = self.question.study
        touch_study(study.id)
        Question.objects.filter(id=self.question.id).delete()
        study.questions.create(key=self.question.key, stored_scale=self.scale.to_json())
        self._finish()
        return "Scale changed."

    def _edit(self) -> str:
        with step(self.batch):
            touch_study(self.question.study_id)
            Question.objects.filter(id=self.question.id).update(stored_scale=self.scale.to_json())
            self._finish()
        return "Scale changed. Every judgement keeps its number."

    def _succeed(self) -> str:
        study, key = self.question.study, self.question.key
        draft = study.questions.create(key=f"{DRAFT}{self.batch.id}", stored_scale=self.scale.to_json())
        copier = _Copier(self.question, draft, self.becomes, self.batch)
        for _ in range(CATCH_UP_ROUNDS):
            if copier.catch_up(partial(step, self.batch)) <= CHUNK:
                break
        with step(self.batch):
            Study.objects.select_for_update(no_key=True).get(
                id=study.id
            )  # before its queries, as settings do
            # Judges wait only for the queries that they saved to during the last round.
            list(study.queries.select_for_update(no_key=True).values_list("id"))
            copier.catch_up(nullcontext)
            touch_study(study.id)
            taken = set(study.questions.values_list("key", flat=True))
            kept_as = next(name for number in count(1) if (name := f"{key}-{number}") not in taken)
            Question.objects.filter(id=self.question.id).update(key=kept_as)
            Question.objects.filter(id=draft.id).update(key=key)
            copied, left = copier.copied.total(), copier.read.total() - copier.copied.total()
            # In a finished study the gaps would pass for final.
            reopened = bool(left and Study.objects.filter(id=study.id, finished=True).update(finished=False))
            self._finish(kept_as=kept_as, copied=copied, left=left, reopened=reopened)
        summary = f"Scale changed. {text.count(copied, 'judgement')} carried over"
        summary += f", {left:,} left to be judged again" if left else ""
        summary += f". The originals are kept as the question “{kept_as}”."
        return summary + (" Judging is open again." if reopened else "")

    def _finish(self, **details: Any) -> None:
        Batch.objects.filter(id=self.batch.id).update(ready=True)
        log(
            self.question.study_id,
            self.by,
            ACTION,
            question=self.question.key,
            before=self.question.stored_scale,
            after=self.scale.to_json(),
            becomes=dict(self.becomes),
            **details,
        )


class _Copier:
    """Keeps a draft question up with one that judges are still saving to."""

    def __init__(self, source: Question, draft: Question, becomes: Becomes, batch: Batch) -> None:
        self.source, self.draft, self.becomes, self.batch = source, draft, becomes, batch
        self.versions: dict[int, int] = {}
        self.read: Counter[int] = Counter()  # by query
        self.copied: Counter[int] = Counter()

    def catch_up(self, writing: Callable[[], AbstractContextManager[None]]) -> int:
        """Copies the queries that changed since the last call. Returns how many judgements they hold."""
        versions = dict(self.source.study.queries.values_list("id", "version"))
        stale = [query_id for query_id, version in versions.items() if self.versions.get(query_id) != version]
        for query_ids in self._portions(stale):
            copies = read_copies(self.source, query_ids, self.becomes)
            with writing():
                copies.write(self.draft, self.batch)
            copied = Counter(row.query_id for row in copies.rows)
            for query_id in query_ids:
                self.copied[query_id] = copied[query_id]
        self.versions = versions
        return sum(self.read[query_id] for query_id in stale)

    def _portions(self, query_ids: list[int]) -> Iterator[list[int]]:
        """Whole queries, with about as many judgements as one short transaction can write."""
        for some in bulk.chunks(query_ids, 500):
            answered = Judgement.objects.filter(question=self.source, query__in=some, answer__isnull=False)
            sizes = dict(answered.values_list("query").annotate(Count("id")))
            portion: list[int] = []
            size = 0
            for query_id in some:
                self.read[query_id] = sizes.get(query_id, 0)
                if portion and size + self.read[query_id] > CHUNK // 2:
                    yield portion
                    portion, size = [], 0
                portion.append(query_id)
                size += self.read[query_id]
            yield portion


@dataclass(frozen=True)
class EarlierScale:
    question: Question
    until: datetime
    judgements: int
    late: int  # saved after the change, and so not carried over


def earlier_scales(study: Study) -> list[EarlierScale]:
    """The latest first."""
    earlier = []
    for event in study.events.filter(action=ACTION, details__has_key="kept_as").order_by("-id"):
        question = study.questions.get(key=event.details["kept_as"])
        answered = Judgement.objects.filter(question=question, query__study=study, answer__isnull=False)
        earlier.append(EarlierScale(question, event.at, answered.count(), _saved_after(event, question)))
    return earlier


def _saved_after(change: Event, question: Question) -> int:
    """By the log, whose order is that of the commits. A judgement's own time can be a moment earlier."""
    later = change.study.events.filter(action="judged", id__gt=change.id)
    saves = later.alias(grid=Cast(KT("details__grid"), BigIntegerField())).filter(
        grid__in=question.grids.values("id")
    )
    return len(
        {(save["grid"], tile) for save in saves.values_list("details", flat=True) for tile in save["answers"]}
    )
