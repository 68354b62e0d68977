"""A stored collection of captioned pictures as an engine."""

from engines.services.adapter import Adapter

ADAPTERS: list[Adapter] = []
