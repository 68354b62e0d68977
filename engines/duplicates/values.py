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
