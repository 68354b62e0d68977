from judging.models import PerQueryCache


class PackedLabels(PerQueryCache):
    """A query's labels by rank, as compact arrays."""


class JudgeTallies(PerQueryCache):
    """A query's answers by judge, counted against gold and the other judges."""


class PackedHistory(PerQueryCache):
    """Every list that a query ever had, under today's labels."""
