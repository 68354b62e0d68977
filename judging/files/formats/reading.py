"""What the readers of all formats share."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from engines.refusal import Refusal
from judging.files.columns import column_name
from judging.files.encodings import encoding_of
from judging.files.options import Options
from judging.files.plan import Plan
from judging.files.tables import Numbered, Table

# Numbers stay as they were written, so that a long id keeps its digits.
JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# The header of grades that name no judge. By its last column they are checked like exported labels.
LABEL_COLUMNS = ("document", "grade", "disputed")


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    options: Options

    @cached_property
    def head(self) -> bytes:
        """Its start, without a byte order mark or the padding of UTF-16: enough to tell a format by."""
        return self.data[: 2**16].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")

    @cached_property
    def text(self) -> str:
        return self.data.decode(encoding_of(self.name, self.data, self.options.encoding)).lstrip("\ufeff")

    @cached_property
    def json(self) -> Any:
        """None unless the whole file is one list or object."""
        if not re.match(rb"\[\s*[{\]]|\{", self.head):
            return None
        try:
            return JSON.decode(self.text)
        except json.JSONDecodeError as error:
            if re.search(rb'^\[|"query_doc_pairs"', self.head):  # so neither JSON Lines nor a service's reply
                raise Refusal(
                    f"{self.name}, line {error.lineno}: This is not valid JSON ({error.msg})."
                ) from None
        except (RecursionError, Refusal):
            pass
        return None


@dataclass(frozen=True)
class FormatTable(Table):
    """A table whose rows depend on the study that it goes into."""

    rows_for: Callable[[Plan], Callable[[], Numbered]] | None = None


def fitted(table: Table, plan: Plan) -> Table:
    if isinstance(table, FormatTable) and table.rows_for and not table.cut_short:
        return replace(table, grid=table.rows_for(plan))
    return table


def records(
    name: str, kind: str, header: Iterable[str], rows: Callable[[], Numbered], **more: Any
) -> FormatTable:
    titles = list(header)
    return FormatTable(name, rows, 0, list(map(column_name, titles)), kind=kind, titles=titles, **more)


def cell_of(value: Any) -> str:
    """A JSON value as the text of a cell."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if not text.isprintable() and NOT_TEXT.search(text):
        raise Refusal("A value holds a character that is not text.")
    return text


def objects_in(value: Any, what: str) -> list[dict[str, Any]]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise Refusal(f"“{what}” is not a list of objects.")
    return value
