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
SHORTEST_SECRET_ID = 12
WORD_AND_COUNTER = re.compile(r"(?=.*[a-z._-])[A-Za-z._-]+\d{0,6}|0+\d{0,6}")


def _filled(query: Mapping[str, str], names: list[str]) -> dict[str, str]:
    given = {name.lower(): value.strip() for name, value in query.items()}
    values = {name: given.get(name.lower(), "") for name in names}
    return {name: text for name, text in values.items() if ID.fullmatch(text) and text.lower() not in NOT_IDS}


def participant_in(query: Mapping[str, str]) -> str:
    return next(iter(_filled(query, ID_PARAMETERS).values()), "")


def submission_in(query: Mapping[str, str]) -> dict[str, str]:
    return _filled(query, LOGGED_PARAMETERS)


def is_guessable(participant: str) -> bool:
    """Such as 17 or participant-017. It names its holder, but cannot prove that a visitor is them."""
    return len(participant) < SHORTEST_SECRET_ID or bool(WORD_AND_COUNTER.fullmatch(participant))
