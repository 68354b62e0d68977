"""Creating a study and changing its settings."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from engines.refusal import Refusal
from judging.compiled import compiled
from judging.log import log
from judging.models import Engine, Member, Question, Study
from judging.scales import NAMED_SCALES, SCREEN_SCALE, Scale
from judging.text import fold
from judging.versions import touch_study

MAX_OVERLAP = 50
ASKING_ORDER = (Question.Key.SCREEN, Question.Key.SNIPPET, Question.Key.RELEVANCE, Question.Key.PAGE_IMAGE)
WEB_DEPTH = 10
SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")

_question = compiled(lambda study, key: Question.objects.filter(study=study, key=key))
_questions = compiled(lambda study: Question.objects.filter(study=study))


def find_study(slug: str) -> Study:
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        raise Refusal(f"There is no study called “{slug}”. `evalsite studies` lists them.")
    return study


def find_question(study: Study, key: str = Question.Key.RELEVANCE) -> Question:
    question = next(iter(_question(study.id, key)), None)
    if question is None:
        asked = ", ".join(study.questions.values_list("key", flat=True))
        raise Refusal(f"This study has no question “{key}”. It has: {asked}.")
    question.study = study
    return question


def asked_questions(study: Study) -> list[Question]:
    """In the order that judges get them: a snippet must be graded before its page is seen."""
    questions = {question.key: question for question in _questions(study.id)}
    for question in questions.values():
        question.study = study
    return [questions[key] for key in ASKING_ORDER if key in questions]


def ask_screen(study: Study) -> Question:
    """From now on judges also say whether each query's top web documents are about what it means."""
    question, _ = study.questions.get_or_create(
        key=Question.Key.SCREEN, defaults={"stored_scale": SCREEN_SCALE.to_json()}
    )
    return question


def find_engine(engines: Iterable[Engine], name: str, kind: str = "engine") -> Engine:
    named = {fold(engine.name): engine for engine in engines}
    if fold(name) not in named:
        known = ", ".join(engine.name for engine in named.values()) or "none"
        raise Refusal(f"This study has no {kind} “{name}”. It has: {known}.")
    return named[fold(name)]


def engines_of(question: Question) -> list[Engine]:
    """Those whose lists this question is asked about."""
    if question.subject == Question.Key.PAGE_IMAGE:
        return []
    return list(question.study.engines.filter(screens=question.key == Question.Key.SCREEN))


def free_slug(title: str) -> str:
    stem = slugify(title)[:56].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(slug for slug in slugs if slug not in taken)


@transaction.atomic
def create_study(*, slug: str, scale: Scale, title: str = "", overlap: int = 1, **settings: Any) -> Study:
    if not SLUG.fullmatch(slug):
        raise Refusal(
            f"“{slug}” cannot name a study. Use up to 64 letters (a-z), digits, hyphens and underscores."
        )
    if not 1 <= overlap <= MAX_OVERLAP:
        raise Refusal(f"The overlap is the number of judges per image, from 1 to {MAX_OVERLAP}.")
    if settings.get("kind") == Study.Kind.DOCUMENTS:
        settings.setdefault("depth", WEB_DEPTH)
    try:
        study = Study.objects.create(slug=slug, title=title or slug, overlap=overlap, **settings)
    except IntegrityError:
        raise Refusal(f"A study called “{slug}” already exists.") from None
    study.questions.create(key=Question.Key.RELEVANCE, stored_scale=scale.to_json())
    if study.kind == Study.Kind.DOCUMENTS:
        study.questions.create(key=Question.Key.SNIPPET, stored_scale=NAMED_SCALES["snippet"].to_json())
    log(study.id, None, "study created", scale=scale.to_json(), overlap=overlap)
    return study


@transaction.atomic
def change_study(study: Study, *, by: Member | None, **settings: Any) -> None:
    Study.objects.filter(id=study.id).update(**settings)
    study.refresh_from_db()
    touch_study(study.id)
    log(study.id, by, "study changed", **settings)


def saves_since_finishing(study: Study) -> int:
    """They are kept, as every save is, so the researcher must hear that final figures may have moved."""
    if not study.finished:
        return 0
    changes = study.events.filter(action="study changed", details__has_key="finished").order_by("-id")
    finishing = [event.id for event in takewhile(lambda event: event.details["finished"], changes)]
    later = study.events.filter(action="judged", id__gt=finishing[-1]) if finishing else study.events.none()
    return later.exclude(details__answers={}).count()


@transaction.atomic
def remove_engine(engine: Engine, *, by: Member | None) -> None:
    """Its lists go. Judgements belong to the pictures, so they all stay."""
    study = engine.study
    log(study.id, by, "engine removed", engine=engine.name, captures=engine.captures.count())
    for batch in study.batches.filter(ready=True).exclude(files=[]):
        # So that the files which brought it can be imported again.
        batch.files = [file for file in batch.files if engine.name not in file["engines"]]
        batch.save(update_fields=["files"])
    engine.delete()
    touch_study(study.id)
