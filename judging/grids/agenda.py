"""Which of a study's questions a request for work is about."""

from dataclasses import dataclass

from engines.refusal import Refusal
from judging.models import RULINGS, Question, Study
from judging.studies import asked_questions

Key = Question.Key


@dataclass(frozen=True)
class Agenda:
    asked: list[Question]  # all that the study asks, in the order of dealing
    chosen: list[Question]  # those of them that this request is for

    @property
    def snippets(self) -> Question | None:
        return next((question for question in self.asked if question.key == Key.SNIPPET), None)


def agenda_of(study: Study, purpose: str, key: str) -> Agenda:
    """Without a key, judges get every question, and researchers rule on relevance."""
    asked = asked_questions(study)
    key = key or (Key.RELEVANCE if purpose in RULINGS else "")
    chosen = [question for question in asked if key in ("", question.key)]
    if not chosen:
        keys = ", ".join(question.key for question in asked)
        raise Refusal(f"This study does not ask “{key[:40]}”. It asks: {keys}.")
    return Agenda(asked, chosen)


def noun_for(question: Question) -> str:
    if question.subject == Key.SNIPPET:
        return "snippet"
    of_pages = question.subject == Key.SCREEN or question.study.kind == Study.Kind.DOCUMENTS
    return "page" if of_pages else "picture"
