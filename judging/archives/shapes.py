"""Values that more than one table, or a table and the log, hold."""

from typing import Annotated

from pydantic import Field

from judging.archives import kinds as k

ANSWER = k.whole(-128, 100)
GRADE = k.whole(-100, 100)
GAIN = k.Kind(Annotated[int | float, Field(ge=0, le=1_000_000)])
SCALE = k.record(
    {"grades": k.list_of(k.record({"value": GRADE, "name": k.TEXT, "gain": GAIN})), "relevant_from": GRADE}
)
NOTE = k.personal("note", k.TEXT)
LINK_NAME = k.personal("link", k.text(100))
FILE_NAME = k.personal("file name", k.TEXT)
IMPORTED_FILES = k.list_of(
    k.record(
        {
            "name": FILE_NAME,
            "kind": k.TEXT,
            "digest": k.personal("digest", k.TEXT),
            "engines": k.list_of(k.TEXT),
        }
    )
)
