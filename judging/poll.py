"""The votes and rulings of some items, as arrays."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judging.dawid_skene import NO_GRADE, Ballots, Crowd
from judging.pool import Item

# A vote's flags.
UNFINISHED = 1  # in a grid that is not finished: such marks are a judge's exceptions, and no fair sample
UNBLINDED = 2
RULED_TOO = 4  # its judge also adjudicated the item, or made it gold


class Poll(NamedTuple):
    vote_item: NDArray[np.integer]  # ascending; items are numbered from 0
    vote_judge: NDArray[np.int32]
    vote_grade: NDArray[np.int8]
    vote_flags: NDArray[np.int8]
    item_ruling: NDArray[np.int8]  # its adjudicated or gold grade, else NO_GRADE
    item_reopened: NDArray[np.int8]  # its label where a merge brought different rulings together, likewise

    @classmethod
    def of(cls, items: Iterable[Item]) -> "Poll":
        judges: list[int] = []
        grades: list[int] = []
        sizes, flags, ruled = [], {}, []
        for number, item in enumerate(items):
            if item.unfinished or item.unblinded or item.rulers:
                for vote, judge in enumerate(item.votes, len(judges)):
                    flags[vote] = (
                        UNFINISHED * (judge in item.unfinished)
                        | UNBLINDED * (judge in item.unblinded)
                        | RULED_TOO * (judge in item.rulers)
                    )
            if item.adjudications and item.label.grade is not None:
                ruled.append((number, item.label.grade, item.label.adjudicated))
            sizes.append(len(item.votes))
            judges += item.votes
            grades += item.votes.values()
        poll = cls(
            np.repeat(np.arange(len(sizes)), np.array(sizes, np.int64)),
            np.array(judges, np.int32),
            np.array(grades, np.int8),
            np.zeros(len(judges), np.int8),
            *np.full((2, len(sizes)), NO_GRADE, np.int8),
        )
        if flags:
            poll.vote_flags[list(flags)] = list(flags.values())
        for number, grade, settled in ruled:
            (poll.item_ruling if settled else poll.item_reopened)[number] = grade
        return poll

    @property
    def ballots(self) -> Ballots:
        return Ballots(self.vote_item, self.vote_judge, self.vote_grade, self.item_ruling)

    @property
    def waiting(self) -> NDArray[np.bool_]:
        """Per vote."""
        return self.vote_flags & UNFINISHED != 0

    def finished(self) -> "Poll":
        """Without the votes that wait."""
        kept = ~self.waiting
        return self._replace(
            vote_item=self.vote_item[kept],
            vote_judge=self.vote_judge[kept],
            vote_grade=self.vote_grade[kept],
            vote_flags=self.vote_flags[kept],
        )

    def labels_by(self, crowd: Crowd) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
        """Per item: its grade, and whether disputed. Rulings stand, and so does a dispute between them."""
        grade, disputed = crowd.label(self.ballots)
        reopened = self.item_reopened != NO_GRADE
        return np.where(reopened, self.item_reopened, grade), disputed | reopened
