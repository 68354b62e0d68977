"""An engine's settings as people typed them, made whole or refused."""

import re
from urllib.parse import urlsplit

from engines.refusal import Refusal
from engines.services.adapter import Adapter, Setting, Values
from engines.services.endpoint_logins import refuse_plain_keys

CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def checked_settings(adapter: Adapter, values: Values) -> dict[str, str]:
    """Every setting, with its default where none is given. No refusal quotes a value: it might be a key."""
    names = [setting.name for setting in adapter.settings]
    if unknown := [name for name in values if name not in names]:
        known = f"Its settings are {', '.join(names)}." if names else "It has none."
        raise Refusal(f"{adapter.title} has no setting “{unknown[0]}”. {known}")
    checked = {}
    for setting in adapter.settings:
        given = values.get(setting.name)
        value = ("" if given is None else str(given)).strip() or setting.default
        if problem := _problem(setting, value):
            raise Refusal(f"The setting “{setting.name}” of {adapter.title} {problem}.")
        checked[setting.name] = value
    if adapter.check:
        adapter.check(checked)
    if "address" in checked:  # a service's documentation shows addresses with the key in them
        refuse_plain_keys(checked, ("address",), "Put it in the setting “key”.")
    return checked


def _problem(setting: Setting, value: str) -> str:
    if not value:
        return "is needed" if setting.required else ""
    if setting.choices and value not in setting.choices:
        return f"must be one of {', '.join(filter(None, setting.choices))}"
    if CONTROL.search(value) or (not setting.long and len(value.splitlines()) > 1):
        return "holds a line break or a control character"
    return _address_problem(value) if setting.name == "address" else ""


def _address_problem(address: str) -> str:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        return "must be a web address that starts with https:// or http://"
    if "@" in parts.netloc:
        return "must not hold a login, since the address is shown and exported. Use the key setting"
    return ""
