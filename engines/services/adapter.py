"""What a kind of engine must say about itself, so that it can be set up and asked."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engines.listing import Kind, Listing

if TYPE_CHECKING:
    from engines.services.asking import Asker

Values = Mapping[str, str]


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: str = ""
    choices: tuple[str, ...] = ()
    help: str = ""
    required: bool = False
    secret: bool = False  # kept apart, and taken out of every reply and message
    long: bool = False  # several lines


@dataclass(frozen=True)
class Adapter:
    name: str  # as in `--service`
    title: str
    kind: Kind | Callable[[Values], Kind]
    # Given the asker, all settings, the query and the depth. Gives a whole list or raises SearchFailed.
    search: Callable[["Asker", Values, str, int], Awaitable[Listing]]
    settings: tuple[Setting, ...] = ()
    about: str = ""  # what to know before choosing it: keys, limits, terms
    check: Callable[[Values], None] | None = None  # raises Refusal for settings that cannot work

    def kind_with(self, values: Values) -> Kind:
        return self.kind(values) if callable(self.kind) else self.kind
