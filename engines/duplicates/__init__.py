"""Decides which pictures differ only in size, in compression or slightly in brightness."""

from engines.duplicates.comparing import Comparer
from engines.duplicates.grouping import find_groups
from engines.duplicates.proposing import candidates, candidates_across
from engines.duplicates.values import Picture, Verdict

__all__ = ["Comparer", "Picture", "Verdict", "candidates", "candidates_across", "find_groups"]
