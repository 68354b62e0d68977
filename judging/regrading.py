"""Copying judgements to a question with another scale, as a researcher has mapped the grades."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from judging import bulk
from judging.consensus import label_of
from judging.models import RULINGS, Batch, Grid, Judgement, Purpose, Question
from judging.models.judgements import new_grid_key
from judging.pool import Item, read_pools
from judging.scales import CANNOT
from judging.workload import judgements_wanted, overlap_of

# What each old grade becomes. None is "judge again".
Becomes = Mapping[int, int | None]


class Row(NamedTuple):
    query_id: int
    document_id: int
    member_id: int
    grid_id: int | None
    purpose: str
    answer: int
    revision: int
    unblinded: bool
    judged_at: datetime

    @property
    def voice(self) -> int | None:
        """Whose earlier word it replaces: a judge's own, or with None, any researcher's ruling."""
        return None if self.purpose in RULINGS else self.member_id


@dataclass(frozen=True)
class Copies:
    """Some queries' judgements on the new scale, in their order, and the grids that they came from."""

    query_ids: Collection[int]
    rows: list[Row]
    grids: list[Grid]
    becomes: Becomes

    def write(self, question: Question, batch: Batch) -> None:
        """In place of any earlier copies for these queries."""
        Judgement.with_unready.filter(question=question, query__in=self.query_ids).delete()
        Grid.objects.filter(question=question, query__in=self.query_ids).delete()
        # Without its grid a copy would pass for imported, and follow a name to other pixels.
        grids = {grid.id: grid for grid in self.grids}
        for grid in self.grids:
            grid.pk, grid.key, grid.question = None, new_grid_key(), question
            grid.unmarked = None if grid.unmarked is None else self.becomes.get(grid.unmarked)
        Grid.objects.bulk_create(self.grids, batch_size=1000)
        rows = (
            (
                *(question.id, batch.id),
                *row._replace(
                    grid_id=row.grid_id and grids[row.grid_id].id, judged_at=bulk.db_time(row.judged_at)
                ),
            )
            for row in self.rows
        )
        bulk.insert(Judgement, ["question_id", "batch_id", *Row._fields], rows)


def read_copies(question: Question, query_ids: Collection[int], becomes: Becomes) -> Copies:
    judgements = Judgement.objects.filter(question=question, query__in=query_ids, answer__isnull=False)
    rows = [Row(*row) for row in judgements.order_by("-judged_at", "-id").values_list(*Row._fields)]
    answers = {**becomes, CANNOT: CANNOT}
    void = set(_void_voices(question, query_ids, answers)) if None in becomes.values() else set()
    kept = []
    for row in rows:
        answer, voice = answers[row.answer], (row.query_id, row.document_id, row.voice)
        if row.purpose == Purpose.PRACTICE:
            # It stays without a grade, as the record that this judge was told the right one.
            kept.append(row._replace(answer=CANNOT if answer is None else answer))
        elif answer is None:
            void.add(voice)  # what it superseded must not count again
        elif voice not in void:
            kept.append(row._replace(answer=answer))
    used = {row.grid_id for row in kept}
    grids = Grid.objects.filter(question=question, query__in=query_ids).order_by("id")
    return Copies(query_ids, kept[::-1], [grid for grid in grids if grid.id in used], becomes)


def _void_voices(
    question: Question, query_ids: Collection[int], answers: Becomes
) -> Iterator[tuple[int, int, int | None]]:
    """Query, document and voice of all that is to be judged again, on every duplicate."""
    for pool in read_pools(question, query_ids):
        for group, item in pool.items.items():
            voices: set[int | None] = {
                member for member, answer in item.answers.items() if answers[answer] is None
            }
            unruled = any(answers[grade] is None for grade in item.adjudications.values())
            overlap = overlap_of(question.study, pool.query_id, group)
            if voices and (unruled or not item.adjudications) and _rest_overturn(item, answers, overlap):
                voices.update(item.votes)
            if unruled:
                voices.add(None)
            yield from ((pool.query_id, document, voice) for document in item.documents for voice in voices)


def _rest_overturn(item: Item, answers: Becomes, overlap: int) -> bool:
    """Whether the votes that are left would change the label, with no judge being asked again."""
    votes = {member: grade for member, vote in item.votes.items() if (grade := answers[vote]) is not None}
    before = label_of(list(item.votes.values()), ()).grade
    rest = replace(item, votes=votes, adjudications={}, label=label_of(list(votes.values()), ()))
    return before is not None and rest.label.grade != answers[before] and not judgements_wanted(rest, overlap)
