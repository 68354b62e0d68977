"""Agreement between a study's judges, and each judge's quality."""

from analytics.agreement.summary import votes_of

__all__ = ["votes_of"]
