"""What a kind of engine must say about itself, so that it can be set up and asked."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from engines.listing import Kind, Listing
from engines.services.pacing import Pace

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
    pace: Pace | Callable[[Values], Pace] = field(default_factory=Pace)
    # Given a recorded reply as parsed JSON. Gives None unless it has this service's shape.
    read: Callable[[Any], Listing | None] | None = None

    def kind_with(self, values: Values) -> Kind:
        return self.kind(values) if callable(self.kind) else self.kind

    def pace_with(self, values: Values) -> Pace:
        """A service's published rate is not that of a copy of it at another address."""
        pace = self.pace(values) if callable(self.pace) else self.pace
        usual = next((setting.default for setting in self.settings if setting.name == "address"), "")
        return Pace(at_once=pace.at_once) if usual and values["address"].rstrip("/") != usual else pace


def address_setting(usual: str) -> Setting:
    return Setting("address", "Address", usual, help="Change it only for a mirror or a proxy.")


def key_setting(where: str) -> Setting:
    return Setting("key", "Key", help=where, required=True, secret=True)


def address_of(values: Values, path: str) -> str:
    """People give the address with or without the service's own path."""
    return values["address"].partition("?")[0].rstrip("/").removesuffix(path.rstrip("/")) + path


KIND = Setting("kind", "Results", "images", ("images", "documents"), "Documents are web pages.")


def chosen_kind(values: Values) -> Kind:
    return "documents" if values.get("kind") == "documents" else "images"
