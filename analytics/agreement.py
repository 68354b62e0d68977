"""A study's votes, for the agreement statistics."""

import numpy as np

from analytics.selection import Selection
from analytics.statistics.votes import Votes


def votes_of(selection: Selection) -> Votes:
    """The counted judges' grades in the chosen queries, without the excluded ones."""
    labels = selection.labels
    query = labels.owners("vote_item")
    keep = (selection.chosen & ~labels.excluded)[query]
    item = query << 32 | labels.joined("vote_item")
    return Votes(
        item[keep], *(labels.joined(name)[keep].astype(np.int64) for name in ("vote_judge", "vote_grade"))
    )
