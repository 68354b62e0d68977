"""The kinds of value in an archive: what each may hold, and what in it changes on the way out or in."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, Literal, NotRequired, cast

from pydantic import AwareDatetime, ConfigDict, Field, JsonValue, TypeAdapter, with_config
from typing_extensions import TypedDict

SMALL, MEDIUM, LARGE = 2**15 - 1, 2**31 - 1, 2**63 - 1  # what the databases' integers hold
# SQLite can hold a NUL, and PostgreSQL cannot. This is one as JSON spells it.
NUL = re.compile(rb"(?<!\\)((?:\\\\)*)\\u0000")
STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Passage:
    """One way across the archive's border. Here everything passes as it is."""

    def row(self, table: str, row_id: int) -> int:
        return row_id

    def former_row(self, table: str, row_id: int) -> int | None:
        """A row that may have been deleted since it was named."""
        return row_id

    def file(self, sha256: str) -> str:
        return sha256

    def personal(self, what: str, text: str) -> str:
        """Text that may tell who somebody is."""
        return text


Carry = Callable[[Any, Passage], Any]


@dataclass(frozen=True)
class Kind:
    type: Any
    carry: Carry | None = None  # None if it never changes
    required: bool = True

    @cached_property
    def read(self) -> Callable[[bytes], Any]:
        """From JSON to a checked value, or a `ValidationError`."""
        return TypeAdapter(self.type).validate_json


def whole(least: int, most: int) -> Kind:
    return Kind(Annotated[int, Field(ge=least, le=most)])


def text(most: int, least: int = 0) -> Kind:
    return Kind(Annotated[str, Field(min_length=least, max_length=most)])


def matching(pattern: str) -> Kind:
    return Kind(Annotated[str, Field(pattern=f"^(?:{pattern})$")])


def one_of(*choices: str) -> Kind:
    return Kind(Literal[choices])


def personal(what: str, kind: Kind) -> Kind:
    return replace(kind, carry=lambda value, passage: passage.personal(what, value))


def optional(kind: Kind) -> Kind:
    return replace(kind, required=False)


def nullable(kind: Kind) -> Kind:
    carry = kind.carry
    return Kind(
        kind.type | None, carry and (lambda value, passage: None if value is None else carry(value, passage))
    )


def list_of(kind: Kind, most: int | None = None) -> Kind:
    carry = kind.carry
    return Kind(
        Annotated[list[kind.type], Field(max_length=most)],  # type: ignore[name-defined]
        carry and (lambda values, passage: [carry(value, passage) for value in values]),
    )


def tuple_of(*kinds: Kind) -> Kind:
    def carry(values: list[Any], passage: Passage) -> list[Any]:
        return [carried(kind, value, passage) for kind, value in zip(kinds, values, strict=True)]

    return Kind(tuple[tuple(kind.type for kind in kinds)], carry)  # type: ignore[misc]


def record(fields: Mapping[str, Kind]) -> Kind:
    """Only the fields named here leave an installation."""
    types = {name: kind.type if kind.required else NotRequired[kind.type] for name, kind in fields.items()}
    shape = with_config(STRICT)(cast(Any, TypedDict)("Record", types))

    def carry(value: dict[str, Any], passage: Passage) -> dict[str, Any]:
        return {name: carried(fields[name], each, passage) for name, each in value.items() if name in fields}

    return Kind(shape, carry)


def ref(table: str) -> Kind:
    return Kind(ID.type, lambda row_id, passage: passage.row(table, row_id))


def former(table: str) -> Kind:
    return nullable(Kind(ID.type, lambda row_id, passage: passage.former_row(table, row_id)))


def by_former(table: str, kind: Kind) -> Kind:
    """An object whose keys are ids. Where the row is gone, its key becomes `gone-` and a number."""

    def carry(values: dict[str, Any], passage: Passage) -> dict[str, Any]:
        entries = {}
        for place, (key, value) in enumerate(values.items()):
            row_id = passage.former_row(table, int(key)) if key.isdecimal() else None
            entries[str(row_id or f"gone-{place}")] = carried(kind, value, passage)
        return entries

    return Kind(dict[matching("(gone-)?[0-9]{1,19}").type, kind.type], carry)  # type: ignore[misc]


def carried(kind: Kind, value: Any, passage: Passage) -> Any:
    return kind.carry(value, passage) if kind.carry else value


def _prose_within(value: Any, passage: Passage) -> Any:
    if isinstance(value, dict):
        return {name: _prose_within(each, passage) for name, each in value.items()}
    if isinstance(value, list):
        return [_prose_within(each, passage) for each in value]
    return passage.personal("prose", value) if isinstance(value, str) else value


ID = whole(1, LARGE)
COUNT = whole(0, LARGE)
TEXT = Kind(str)
FLAG = Kind(bool)
TIME = Kind(
    Annotated[AwareDatetime, Field(ge=datetime(1, 1, 2, tzinfo=UTC), le=datetime(9999, 1, 1, tzinfo=UTC))]
)
ANYTHING = Kind(JsonValue)
OBJECT = Kind(dict[str, JsonValue])
WORDS = Kind(dict[str, str])
PROSE = personal("prose", TEXT)
ANY_PROSE = Kind(JsonValue, _prose_within)
SHA256 = matching("[0-9a-f]{64}")
FILE = Kind(SHA256.type, lambda sha256, passage: passage.file(sha256))
FILE_OR_EMPTY = Kind(matching("[0-9a-f]{64}|").type, lambda sha256, passage: sha256 and passage.file(sha256))
