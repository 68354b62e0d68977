"""A study's labels by the consensus that the reader chose."""

import numpy as np

from analytics.labels import StudyLabels
from judging.crowd import MEDIAN, checked_consensus, crowd_at
from judging.dawid_skene import Ballots, Crowd


def _ballots(labels: StudyLabels) -> Ballots:
    return Ballots(labels.vote_items, *map(labels.joined, ("vote_judge", "vote_grade", "item_ruling")))


def crowd_of(labels: StudyLabels) -> Crowd:
    """The same fit as an export's, from the packed votes. `labels` must be those of the whole study."""
    return crowd_at(
        labels.question,
        labels.versions,
        lambda: _ballots(labels).of_items(~labels.excluded[labels.owners("item_ruling")]),
    )


def labelled_by(consensus: str, labels: StudyLabels) -> StudyLabels:
    """`labels` are as `load_labels` gave them."""
    if checked_consensus(consensus, labels.question) == MEDIAN:
        return labels
    grade, disputed = crowd_of(labels).label(_ballots(labels))
    reopened, median = labels.joined("item_reopened"), labels.joined("item_grade")
    grade = np.where(reopened, median, grade)
    return labels.regraded(grade, disputed | reopened, consensus)
