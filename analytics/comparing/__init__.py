"""Engines against each other, query by query."""
