"""A study's labels by the consensus that the reader chose."""

import numpy as np

from analytics.labels import StudyLabels
from analytics.packing import NO_LABEL
from judging.consensus import label_of
from judging.crowd import MEDIAN, checked_consensus, crowd_at
from judging.dawid_skene import Crowd


def crowd_of(labels: StudyLabels) -> Crowd:
    """The same fit as an export's, from the packed votes. `labels` must be those of the whole study."""
    return crowd_at(
        labels.question,
        labels.versions,
        lambda: labels.poll.finished().ballots.of_items(~labels.excluded[labels.owners("item_ruling")]),
    )


def labelled_by(consensus: str, labels: StudyLabels) -> StudyLabels:
    """`labels` are as `load_labels` gave them."""
    if checked_consensus(consensus, labels.question) == MEDIAN:
        return labels
    return labels.regraded(*labels.poll.labels_by(crowd_of(labels)), consensus)


def by_finished_grids(labels: StudyLabels) -> StudyLabels:
    """The whole study's labels as they would be without the votes that wait."""
    poll = labels.poll
    if not poll.waiting.any():
        return labels
    finished = poll.finished()
    if labels.consensus != MEDIAN:
        return labels.regraded(*finished.labels_by(crowd_of(labels)))
    grade, disputed = labels.joined("item_grade"), labels.item_disputed
    items = np.unique(poll.vote_item[poll.waiting])
    items = items[(poll.item_ruling[items] == NO_LABEL) & (poll.item_reopened[items] == NO_LABEL)]
    for item, start, end in zip(items, *np.searchsorted(finished.vote_item, [items, items + 1]), strict=True):
        label = label_of(finished.vote_grade[start:end].tolist(), ())
        grade[item], disputed[item] = NO_LABEL if label.grade is None else label.grade, label.disputed
    return labels.regraded(grade, disputed)
