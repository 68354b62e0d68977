"""An engine's settings, and the keys that are kept apart from them."""

from engines import services
from engines.refusal import Refusal
from engines.services.adapter import Adapter, Values
from judging.models import Connection

SHORTEST_KEY = 8  # anything shorter may be part of another setting by chance


def find_adapter(name: str) -> Adapter:
    known = services.adapters()
    if name not in known:
        raise Refusal(f"There is no service “{name[:100]}”. These are installed: {', '.join(known)}.")
    return known[name]


def split(adapter: Adapter, values: Values) -> tuple[dict[str, str], dict[str, str]]:
    """What may be shown, and what may not."""
    secret = {setting.name for setting in adapter.settings if setting.secret}
    return (
        {name: value for name, value in values.items() if name not in secret},
        {name: value for name, value in values.items() if name in secret and value.strip()},
    )


def checked_values(
    adapter: Adapter, given: Values, stored: Connection | None = None, *, forget_keys: bool = False
) -> dict[str, str]:
    """All that the adapter needs. `stored` fills in for a setting that is absent and a key that is blank."""
    settings, keys = split(adapter, given)
    kept = {}
    if stored:
        names = {setting.name for setting in adapter.settings}
        settings = {name: value for name, value in stored.settings.items() if name in names} | settings
        if not forget_keys:
            kept = {name: key for name, key in stored.secrets.items() if name in names - keys.keys()}
    for key in (keys | kept).values():
        if len(key) >= SHORTEST_KEY and any(key.strip() in value for value in settings.values()):
            raise Refusal("The key is also in another setting, which is shown and logged. Take it out there.")
    checked = services.checked_settings(adapter, settings | kept | keys)
    if stored and kept and _addresses(split(adapter, checked)[0]) != _addresses(stored.settings):
        raise Refusal(
            "The address has changed, and a stored key is never sent to another one. "
            "Give the key again, or have it forgotten."
        )
    return checked


def _addresses(settings: Values) -> dict[str, str]:
    """Adapters from other packages may call their address anything."""
    return {
        name: value
        for name, value in settings.items()
        if name in ("address", "url", "host", "port", "endpoint")
        or value.lower().startswith(("http:", "https:"))
    }


def adapter_to_try(service: str, stored: Connection | None) -> Adapter:
    if bool(service) == bool(stored):
        raise Refusal("Name either a connected engine or a service to try.")
    return find_adapter(stored.adapter if stored else service)
