"""Which of a study's questions a page is about. It is in the URL, and is relevance unless it says."""

from dataclasses import dataclass
from functools import cached_property

from django.http import Http404, HttpRequest

from judging.models import Question, Study
from judging.studies import asked_questions

Key = Question.Key
TITLES: dict[str, str] = {Key.SCREEN: "Ambiguity screen", Key.PAGE_IMAGE: "Images on pages"}


@dataclass
class Asking:
    request: HttpRequest
    study: Study

    @cached_property
    def _questions(self) -> dict[str, Question]:
        return {question.key: question for question in asked_questions(self.study)}

    @property
    def key(self) -> str:
        return self.request.GET.get("question") or Key.RELEVANCE.value

    @property
    def question(self) -> Question:
        if self.key not in self._questions:
            raise Http404
        return self._questions[self.key]

    @property
    def only(self) -> str:
        """Ends a link that stays with the question."""
        return "" if self.key == Key.RELEVANCE else f"?question={self.question.key}"

    @property
    def more(self) -> str:
        """The same, after other parameters."""
        return self.only.replace("?", "&")

    def _noun(self, key: str) -> str:
        of_images = key in (Key.RELEVANCE, Key.PAGE_IMAGE) and self.study.kind == Study.Kind.IMAGES
        return "snippet" if key == Key.SNIPPET else "image" if of_images else "page"

    @property
    def noun(self) -> str:
        return self._noun(self.key)

    @property
    def choices(self) -> list[tuple[str, str]]:
        """None where there is only one question."""
        keys = list(self._questions) if len(self._questions) > 1 else []
        return [(key, TITLES.get(key) or f"{self._noun(key).title()}s") for key in keys]
