from judging.models import PerQueryCache


class PackedLabels(PerQueryCache):
    """A query's labels by rank, as compact arrays."""
