from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

CLEARLY_DIFFERENT = 1.6  # from 1 up to this size, a misfit is borderline


@dataclass(frozen=True)
class Picture:
    sha256: str
    width: int
    height: int
    dhash: int
    fingerprint: bytes


class Verdict(StrEnum):
    SAME = "same"
    UNSURE = "unsure"  # borderline: not merged, but shown to a person
    DIFFERENT = "different"


class Misfit(NamedTuple):
    """One way in which two pictures differ."""

    size: float  # 1 is the most that copying can cause
    kind: str
