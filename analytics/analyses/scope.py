"""The options that every analysis takes: which question, queries and labels it is about."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, PrivateAttr, ValidationError

from analytics.consensus import labelled_by
from analytics.labels import StudyLabels, load_labels
from analytics.selection import Selection
from engines.refusal import Refusal
from judging.models import Study
from judging.studies import find_question


class Scope(BaseModel):
    question: str = Field("relevance", description="What was asked.")
    where: list[str] = Field([], description="Only the queries with this facet, as in topic=plants.")
    common: bool = Field(False, description="Only the queries for which every engine has a list.")
    missing: Literal["skip", "zero"] = Field("skip", description="What a missing list counts as.")
    consensus: Literal["median", "dawid-skene"] = Field("median", description="How grades become labels.")
    _labels: StudyLabels | None = PrivateAttr(None)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(
                {name: value for name, value in given.items() if value not in ("", None)}
            )
        except ValidationError as error:
            first = error.errors()[0]
            message = first["msg"].removeprefix("Value error, ").removesuffix(".")
            raise Refusal(": ".join([*map(str, first["loc"][:1]), f"{message}."])) from None

    @property
    def facets(self) -> dict[str, str]:
        """As they were written. A selection has them as the study spells them."""
        return dict(condition.partition("=")[::2] for condition in self.where)

    def reading(self, labels: StudyLabels) -> Self:
        """The same options, which use these labels wherever they would load them afresh."""
        options = self.model_copy()
        options._labels = labels
        return options

    def selection(self, study: Study) -> Selection:
        labels, wanted = self._labels, (study.id, self.question, self.consensus)
        if labels is None or (labels.question.study_id, labels.question.key, labels.consensus) != wanted:
            labels = labelled_by(self.consensus, load_labels(find_question(study, self.question)))
        return Selection(labels, missing_as_zero=self.missing == "zero", common=self.common).where(self.where)
