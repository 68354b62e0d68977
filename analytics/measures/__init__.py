"""Measures of ranked lists, each scoring many lists in one pass."""

from analytics.measures.judged import Coverage, coverage
from analytics.measures.lists import Lists
from analytics.measures.measure import Measure
from analytics.measures.names import parse

__all__ = ["Coverage", "Lists", "Measure", "coverage", "parse"]
