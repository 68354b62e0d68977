from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Picture:
    sha256: str
    width: int
    height: int
    phash: int
    fingerprint: bytes


class Verdict(StrEnum):
    SAME = "same"
    UNSURE = "unsure"  # borderline: not merged, but shown to a person
    DIFFERENT = "different"


# A kind of difference between two pictures, and its size as a share of the most that copying can cause.
Misfit = tuple[str, float]
CLEARLY_DIFFERENT = 1.6  # between 1 and this, a misfit is borderline
