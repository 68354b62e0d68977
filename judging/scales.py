"""The grades that a question can be answered with."""

from dataclasses import asdict, dataclass
from typing import Any

from engines.refusal import Refusal

# "Cannot judge" is an answer, not a grade. It is stored as a number that no scale may use.
CANNOT = -128
GRADE_LIMIT = 100


@dataclass(frozen=True)
class Grade:
    value: int
    name: str
    gain: float


@dataclass(frozen=True)
class Scale:
    grades: tuple[Grade, ...]
    relevant_from: int

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(grade.value for grade in self.grades)

    def name_of(self, answer: int) -> str:
        return next((grade.name for grade in self.grades if grade.value == answer), "Cannot judge")

    def to_json(self) -> dict[str, Any]:
        return {"grades": [asdict(grade) for grade in self.grades], "relevant_from": self.relevant_from}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Scale":
        return cls(tuple(Grade(**grade) for grade in stored["grades"]), stored["relevant_from"])


NAMED_SCALES = {
    "binary": Scale((Grade(0, "Not relevant", 0), Grade(1, "Relevant", 1)), relevant_from=1),
    "graded": Scale(
        (
            Grade(0, "Not relevant", 0),
            Grade(1, "Only a link to it", 0.25),
            Grade(2, "Partly relevant", 0.5),
            Grade(3, "Relevant", 1),
        ),
        relevant_from=2,
    ),
    "snippet": Scale(
        (
            Grade(0, "Seems irrelevant", 0),
            Grade(1, "Seems partly relevant", 0.5),
            Grade(2, "Seems relevant", 1),
        ),
        relevant_from=1,
    ),
}


def parse_scale(text: str) -> Scale:
    """A scale's name, or its grades such as `0,1,2`."""
    if named := NAMED_SCALES.get(text.strip().lower()):
        return named
    try:
        values = sorted(int(part) for part in text.split(","))
    except ValueError:
        names = ", ".join(NAMED_SCALES)
        raise Refusal(f"“{text}” is not a scale. Use {names}, or whole numbers such as 0,1,2.") from None
    if len(values) < 2 or len(set(values)) < len(values) or values[-1] < 1:
        raise Refusal("A scale needs two or more different grades, at least one of them above 0.")
    if max(-values[0], values[-1]) > GRADE_LIMIT:
        raise Refusal(f"Grades go from -{GRADE_LIMIT} to {GRADE_LIMIT}.")
    grades = tuple(Grade(value, f"Grade {value}", max(value, 0)) for value in values)
    return Scale(grades, relevant_from=min(value for value in values if value > 0))
