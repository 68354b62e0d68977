"""Participant ids, as crowd platforms put them in a link."""

import re
from collections.abc import Mapping

ID_PARAMETERS = ["PROLIFIC_PID", "workerId", "participant"]
# With these a researcher finds the submission on Prolific or on Mechanical Turk.
LOGGED_PARAMETERS = ["STUDY_ID", "SESSION_ID", "hitId", "assignmentId"]

# An unfilled placeholder, such as {{%PROLIFIC_PID%}} or ${workerId}, has signs that no id has.
ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
# What is left of one that lost its brackets, or that a script failed to fill. All would share one judge.
NOT_IDS = {
    word.lower()
    for word in [
        *ID_PARAMETERS,
        *LOGGED_PARAMETERS,
        "ASSIGNMENT_ID_NOT_AVAILABLE",
        "undefined",
        "null",
        "none",
    ]
}
# Prolific's ids, and Mechanical Turk's, which are drawn at random and have letters among their digits.
RANDOM_ID = re.compile(r"(?i:(?=.*[a-f])[0-9a-f]{24})|(?![A-Z]+\d+$)A[A-Z0-9]{11,20}")


def _filled(query: Mapping[str, str], names: list[str]) -> dict[str, str]:
    given = {name.lower(): value.strip() for name, value in query.items()}
    values = {name: given.get(name.lower(), "") for name in names}
    return {name: text for name, text in values.items() if ID.fullmatch(text) and text.lower() not in NOT_IDS}


def participant_in(query: Mapping[str, str]) -> str:
    return next(iter(_filled(query, ID_PARAMETERS).values()), "")


def submission_in(query: Mapping[str, str]) -> dict[str, str]:
    return _filled(query, LOGGED_PARAMETERS)


def is_guessable(participant: str) -> bool:
    """Any other id names its holder, but cannot prove that a visitor is them."""
    return not RANDOM_ID.fullmatch(participant)
