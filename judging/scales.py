"""The grades that a question can be answered with."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

from engines.refusal import Refusal
from judging.text import checked_name, fold

# "Cannot judge" is an answer, not a grade. It is stored as a number that no scale may use.
CANNOT = -128
GRADE_LIMIT = 100
GAIN_LIMIT = 1_000_000
NAME_LIMIT = 60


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

    @property
    def lowest(self) -> Grade:
        """Of the grades that count: a negative one stands for unjudged."""
        return next(grade for grade in self.grades if grade.value >= 0)

    def name_of(self, answer: int) -> str:
        return next((grade.name for grade in self.grades if grade.value == answer), "Cannot judge")

    def counts_as(self, value: int) -> str:
        return "relevant" if value >= self.relevant_from else "unjudged" if value < 0 else "not relevant"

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


SCREEN_SCALE = Scale((Grade(0, "About something else", 0), Grade(1, "About it", 1)), relevant_from=1)


def grade_number(text: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,18}", text.strip()):
        raise Refusal(f"The grade “{text.strip()[:40]}” is not a whole number.")
    return int(text)


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _grade(value_text: str, name_text: str, gain_text: str) -> Grade:
    value = grade_number(value_text)
    if abs(value) > GRADE_LIMIT:
        raise Refusal(f"Grades go from -{GRADE_LIMIT} to {GRADE_LIMIT}.")
    name = checked_name(name_text, f"name of grade {value}", NAME_LIMIT)
    # A file of judgements may give a grade by its name, so no name may read as another answer.
    if fold(name) in ("cannot", "cannot judge"):
        raise Refusal(f"“{name}” cannot name a grade: judges have that answer on every scale.")
    if re.search(r"[0-9]", name) and _number(name) not in (None, value):
        raise Refusal(f"“{name}” cannot name grade {value}, since it reads as another number.")
    gain = _number(gain_text) if gain_text.strip() else max(value, 0)
    if gain is None or not 0 <= gain <= GAIN_LIMIT:
        typed = gain_text.strip()[:40]
        raise Refusal(f"The gain of grade {value}, “{typed}”, is not a number from 0 to {GAIN_LIMIT:,}.")
    if value < 0 and gain:
        raise Refusal(f"Grade {value} cannot have a gain: measures count a negative grade as unjudged.")
    return Grade(value, name, int(gain) if gain == int(gain) else gain)


def custom_scale(rows: Iterable[tuple[str, str, str]], relevant_from: str = "") -> Scale:
    """From each grade's number, name and gain as they were typed. An empty gain is the grade itself."""
    grades = sorted((_grade(*row) for row in rows), key=lambda grade: grade.value)
    values = [grade.value for grade in grades]
    if len(values) < 2 or len(set(values)) < len(values) or values[-1] < 1:
        raise Refusal("A scale needs two or more different grades, at least one of them above 0.")
    named: dict[str, int] = {}
    for grade in grades:
        if (first := named.setdefault(fold(grade.name), grade.value)) != grade.value:
            raise Refusal(f"Grades {first} and {grade.value} are both called “{grade.name}”.")
    # A dispute takes the lower grade, which must not be the better one.
    for lower, higher in pairwise(grades):
        if higher.gain < lower.gain:
            raise Refusal(f"Grade {higher.value} gains less than grade {lower.value}. Higher must be better.")
    if not grades[-1].gain:
        raise Refusal("The highest grade needs a gain above 0.")
    positive = [value for value in values if value > 0]
    threshold = grade_number(relevant_from) if relevant_from.strip() else positive[0]
    if threshold not in positive:
        raise Refusal(f"“Relevant from” must be one of the grades above 0: {', '.join(map(str, positive))}.")
    return Scale(tuple(grades), threshold)


THRESHOLD = re.compile(r"relevant[ _-]from[ =]+(.+)", re.IGNORECASE)
GRADE = re.compile(r"([+-]?[0-9]+)\s*(?:=(.*?))?(?::([^:]*))?", re.DOTALL)
EXAMPLE = "0=Wrong, 1=Close:0.5, 2=Exact:1, relevant from 2"


def parse_scale(text: str) -> Scale:
    """A scale's name, or its grades: bare as in `0,1,2`, or with names and gains as in `EXAMPLE`."""
    if named := NAMED_SCALES.get(text.strip().lower()):
        return named
    parts = [part.strip() for part in text.split(";" if ";" in text else ",")]
    threshold = THRESHOLD.fullmatch(parts[-1])
    grades = []
    for part in parts[:-1] if threshold else parts:
        if not (grade := GRADE.fullmatch(part)):
            raise Refusal(
                f"“{text[:200]}” is not a scale. Use {', '.join(NAMED_SCALES)}, whole numbers such as 0,1,2, "
                f"or named grades such as “{EXAMPLE}”."
            )
        grades.append(grade.groups())
    # Or the 5 of a gain typed as 0,5 would become a grade.
    bare = [name is None and gain is None for _, name, gain in grades]
    if any(bare) and not all(bare):
        raise Refusal("Give every grade a name or a gain, or none. Write a gain with a point, as in 0.5.")
    rows = [
        (value, f"Grade {grade_number(value)}" if name is None else name, gain or "")
        for value, name, gain in grades
    ]
    return custom_scale(rows, threshold[1] if threshold else "")
