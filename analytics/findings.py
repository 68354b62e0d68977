"""What an analysis found, as plain values. Pages, commands, the API, downloads and reports all show these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

from engines.refusal import Refusal

Line = dict[str, Any]


class LazyLines(Sequence[Line]):
    """Made only when read, since a page shows a hundred of many thousands."""

    def __init__(self, size: int, line: Callable[[int], Line]) -> None:
        self.numbers, self.line = range(size), line

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, at: Any) -> Any:
        chosen = self.numbers[at]
        return list(map(self.line, chosen)) if isinstance(chosen, range) else self.line(chosen)


def narrowing(conditions: Sequence[str], *, common: bool) -> list[str]:
    limits = [condition + "(none)" * condition.endswith("=") for condition in conditions]
    limits += ["a list from every engine"] * common
    return [f"Only the queries with {' and '.join(limits)}."] if limits else []


@dataclass(frozen=True)
class Column:
    name: str  # in CSV and JSON
    label: str = ""  # for people; a column without one is left out of what they read
    # What people read, from the whole line. Files for programs get the value itself.
    show: Callable[[Line], str] | None = None
    link: Callable[[Line], str] | None = None  # to what is behind the figure, on the page
    is_number: bool = False

    def text(self, line: Line) -> str:
        if self.show:
            return self.show(line)
        value = line[self.name]
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, Real):
            return f"{value:,}" if isinstance(value, Integral) else f"{value:.3f}"
        return "–" if value is None else str(value)


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    columns: Sequence[Column]
    lines: Sequence[Line]  # may hold more than the columns, for `show` and `link`
    note: str = ""  # how to read it
    caveats: Sequence[str] = ()  # for files that leave the page behind

    @classmethod
    def plain(cls, name: str, title: str, header: Sequence[str], lines: Sequence[Line]) -> "Sheet":
        """People read the values themselves."""
        columns = [
            Column(
                key,
                key[:1].upper() + key[1:].replace("_", " "),
                is_number=any(type(line[key]) in (int, float) for line in lines),
            )
            for key in header
        ]
        return cls(name, title, columns, lines)

    @property
    def read_columns(self) -> list[Column]:
        return [column for column in self.columns if column.label]

    def narrowed(self, conditions: Sequence[str], *, common: bool) -> "Sheet":
        """A file must say which queries it is about, as the page's filters did."""
        return replace(self, caveats=[*narrowing(conditions, common=common), *self.caveats])

    def data(self) -> list[Line]:
        return [{column.name: line[column.name] for column in self.columns} for line in self.lines]


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    figure: Callable[[], dict[str, Any]]  # made only where it is shown


@dataclass
class Findings:
    sentences: list[str] = field(default_factory=list)  # what the data supports
    sheets: list[Sheet] = field(default_factory=list)  # the main one first
    charts: list[Chart] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    unblinds: list[int] = field(default_factory=list)  # ids of the queries whose ranks a reader learns
    only_gaps: bool = False  # its tables count nothing but what is not known yet

    def sheet(self, name: str = "") -> Sheet:
        """That one, or else the first, with the caveats."""
        for sheet in self.sheets:
            if name in ("", sheet.name):
                return replace(sheet, caveats=list(dict.fromkeys([*sheet.caveats, *self.caveats])))
        if not self.sheets:
            raise Refusal(" ".join(["There is no table yet.", *self.sentences]))
        raise Refusal(f"There is no table “{name}”. There are: {', '.join(s.name for s in self.sheets)}.")
