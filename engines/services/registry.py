"""Which kinds of engine there are: those built in, and those of installed plug-ins."""

import logging
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from engines.services.adapter import Adapter

# Modules of this package, each with a list ADAPTERS.
BUILT_IN = (
    "commons",
    "openverse",
    "searxng",
    "serpapi",
    "brave",
    "flickr",
    "endpoint",
    "collection",
)
PLUG_INS = "evalsite.engines"

logger = logging.getLogger(__name__)


def adapters() -> dict[str, Adapter]:
    modules = [import_module(f"engines.services.{name}") for name in BUILT_IN]
    found = {adapter.name: adapter for module in modules for adapter in module.ADAPTERS}
    for entry in entry_points(group=PLUG_INS):
        for adapter in _plugged_in(entry):
            # A namesake would be handed the keys of engines that are already connected.
            if found.setdefault(adapter.name, adapter) is not adapter:
                logger.warning("The engine plug-in %s is left out: “%s” is taken.", entry.name, adapter.name)
    return found


@cache
def _plugged_in(entry: EntryPoint) -> tuple[Adapter, ...]:
    try:
        loaded = entry.load()
        offered = tuple(loaded) if isinstance(loaded, list | tuple) else (loaded,)
        if not all(isinstance(adapter, Adapter) for adapter in offered):
            raise TypeError(f"{entry.value} is not an Adapter or a list of them")
    except (Exception, SystemExit) as error:
        logger.warning("The engine plug-in %s is left out: %s: %s", entry.name, type(error).__name__, error)
        return ()
    return offered
