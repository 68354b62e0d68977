"""Engines' settings on the command line. Keys need not be among the arguments, which others can read."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import IO, TYPE_CHECKING, Any

import click

from engines.refusal import Refusal

if TYPE_CHECKING:
    from engines.services.adapter import Adapter

LONGEST_KEY = 20_000


@dataclass(frozen=True, repr=False)
class Given:
    pairs: tuple[str, ...]
    key_file: IO[bytes] | None
    key_envs: tuple[str, ...]
    ask_key: bool

    def values(self, adapter: "Adapter", *, has_key: bool = False) -> dict[str, str]:
        if not all("=" in pair for pair in self.pairs):
            raise Refusal("Write each setting as --set NAME=VALUE.")
        values = dict(pair.split("=", 1) for pair in self.pairs)
        secrets = {setting.name: setting for setting in adapter.settings if setting.secret}
        if (self.key_file or self.key_envs or self.ask_key) and not secrets:
            raise Refusal(f"{adapter.title} takes no key.")
        usual = "key" if "key" in secrets else next(iter(secrets), "")
        if self.key_file:
            values[usual] = _key(self.key_file.read(LONGEST_KEY + 1), "The key file")
        for given in self.key_envs:
            name, _, variable = given.rpartition("=")
            # The variable is not named, in case the key itself was given in its place.
            key = _key(os.fsencode(os.environ.get(variable, "")), "The variable that --key-env names")
            if name and name not in secrets:
                raise Refusal(f"The secret settings of {adapter.title} are: {', '.join(secrets)}.")
            values[name or usual] = key
        for name, setting in secrets.items():
            needed = setting.required and not has_key and sys.stdin.isatty()
            if name not in values and (needed or self.ask_key):
                values[name] = click.prompt(setting.label, "", hide_input=True, err=True, show_default=False)
        return values


def _key(data: bytes, source: str) -> str:
    try:
        key = data.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        key = ""
    if not key or len(data) > LONGEST_KEY:
        raise Refusal(f"{source} does not hold a key. It should be the key alone, as UTF-8 text.")
    return key


def setting_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--set", "pairs", multiple=True, metavar="NAME=VALUE", help="`engine services` lists them.")
    @click.option("--key-file", type=click.File("rb"), help="Read the key from a file; - is standard input.")
    @click.option("--key-env", multiple=True, metavar="[NAME=]VARIABLE", help="Or from the environment.")
    @click.option("--ask-key", is_flag=True, help="Or ask for it, without showing it.")
    @wraps(command)
    def with_given(pairs: Any, key_file: Any, key_env: Any, ask_key: bool, **others: Any) -> None:
        command(given=Given(pairs, key_file, key_env, ask_key), **others)

    return with_given
