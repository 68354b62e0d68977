"""Popularity from hit counts."""

from collections.abc import Collection

from judging.models import Study


def classify(study: Study, query_ids: Collection[int]) -> None:
    """Call inside the transaction that may have changed these queries' hit counts."""
