"""The methods: what was judged, by whom and how. It tells what the record shows, not what was planned."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from django.db.models import Count, Q

from analytics.agreement.quality import Share
from analytics.packing import NO_LABEL
from analytics.repeats import lists_in
from analytics.reporting.list_methods import included_ids
from analytics.reporting.phrases import listed, were
from analytics.selection import Selection
from judging.crowd import MEDIAN
from judging.fetching.status import fetch_status
from judging.files.read_judgements import UNNAMED_JUDGE
from judging.models import Document, Member, Purpose, Question, Study
from judging.scales import Scale
from judging.text import count


def judging_methods(selection: Selection) -> Iterator[str]:
    labels = selection.labels
    if labels.question.study.only_measures:
        return
    yield from _pooling(selection)
    included = (selection.chosen & ~labels.excluded)[labels.owners("vote_item")]
    votes = np.bincount(labels.poll.vote_item[included])
    rulings = list(_rulings(selection))
    if not votes.any() and not rulings:
        yield "Nothing has been graded yet."
        return
    yield _scale(labels.question.scale)
    if votes.any():
        yield from _judges(selection, set(np.unique(labels.poll.vote_judge[included]).tolist()), votes)
        yield from _blinding(selection)
    yield from rulings
    if labels.consensus != MEDIAN:
        yield "Labels were estimated from the grades by Dawid and Skene’s model of each judge’s errors."
    elif (votes > 1).any():
        yield "An item’s label is the median of its grades, and the lower one where the middle two differ."
    if disputed := int(labels.item_disputed[np.unique(_pooled_items(selection))].sum()):
        yield f"{count(disputed, 'item')} {'is' if disputed == 1 else 'are'} still disputed."


def _pooled_items(selection: Selection) -> np.ndarray:
    """Per listed result: its item."""
    items = selection.labels.result_items
    return items[lists_in(selection)[selection.labels.lists.owner] & (items >= 0)]


def _pooling(selection: Selection) -> Iterator[str]:
    question, results = selection.labels.question, _pooled_items(selection)
    if not len(results):
        return
    items = np.unique(results)
    labelled = int((selection.labels.joined("item_grade")[items] != NO_LABEL).sum())
    yield (
        f"Pooled by query, the {count(len(results), 'result')} came to {count(len(items), 'distinct item')}, "
        f"of which {'all' if labelled == len(items) else f'{labelled:,}'} have a label."
    )
    if question.key != Question.Key.RELEVANCE or question.study.kind != Study.Kind.IMAGES:
        return
    pictures = fetch_status(question.study)
    grouped = question.study.documents.filter(status=Document.Status.OK, group__isnull=False).exists()
    if pictures.ok and grouped:
        yield (
            "Archived pictures that a perceptual hash and a comparison of pixels showed to be copies counted "
            "as one item."
        )
    else:
        yield "No pictures were compared, so results were one item only where their ids were the same."
    if unseen := pictures.total - pictures.ok:
        yield f"Of the study’s {count(pictures.total, 'picture')}, {unseen:,} {were(unseen)} not archived."


def _scale(scale: Scale) -> str:
    grades = listed(
        f"{grade.value} (“{grade.name}”{f', gain {grade.gain:g}' * (grade.gain != grade.value)})"
        for grade in scale.grades
    )
    return f"The scale had the grades {grades}, and counted as relevant from {scale.relevant_from}."


def _judges(selection: Selection, judge_ids: set[int], votes: np.ndarray) -> Iterator[str]:
    question = selection.labels.question
    members = list(question.study.members.all())
    voters = [member for member in members if member.id in judge_ids]
    # A file that names no judge, such as qrels, may hold the work of any number of them.
    named = [member for member in voters if member.name != UNNAMED_JUDGE]
    kinds = Counter(member.kind for member in named)
    people = kinds.pop(Member.Kind.PERSON.value, 0)
    judges = listed(
        [
            count(people, "judge") * bool(people),
            *(count(size, f"{kind} judge") for kind, size in kinds.items()),
            "files that name no judge" * (named != voters),
        ]
    )
    graded, shared = int((votes > 0).sum()), int((votes > 1).sum())
    yield f"In all, {judges} gave {count(int(votes.sum()), 'grade')} to {count(graded, 'item')}."
    if unlisted := np.setdiff1d(np.flatnonzero(votes), _pooled_items(selection)).size:
        yield f"That includes {count(unlisted, 'item')} that none of these lists holds."
    if named != voters:
        yield "The record does not show how many judges were behind those files."
        if shared:
            yield f"They count as one judge, and so {count(shared, 'item')} had two or more."
    elif not shared:
        yield "No item was graded by more than one judge, so agreement could not be measured."
    elif votes[votes > 0].min() == votes.max():
        yield f"Each graded item had {votes.max()} judges."
    elif shared == graded:
        yield "Each graded item had two or more judges."
    else:
        yield f"Of the graded items, {shared:,} ({Share(shared, graded).percent}) had two or more judges."
    apart = [member.id for member in members if not member.counted]
    answered = question.judgements.filter(member__in=apart, purpose=Purpose.JUDGING, answer__isnull=False)
    if left_out := apart and answered.values("member").distinct().count():
        yield f"The grades of {count(left_out, 'other judge')} were left out."
    if practised := sum(member.qualified is not None and member.id in judge_ids for member in members):
        yield f"{count(practised, 'judge')} first took a practice round, whose answers do not count."


def _blinding(selection: Selection) -> Iterator[str]:
    answers = selection.labels.question.judgements.filter(
        purpose=Purpose.JUDGING, answer__isnull=False, member__counted=True
    )
    in_grid = Q(grid__isnull=False)
    rows = answers.values_list("query").annotate(
        every=Count("id"),
        dealt=Count("id", filter=in_grid),
        dealt_open=Count("id", filter=in_grid & Q(unblinded=True)),
        imported_open=Count("id", filter=~in_grid & Q(unblinded=True)),
    )
    queries = included_ids(selection)
    totals = np.array([row[1:] for row in rows if row[0] in queries]).reshape(-1, 4).sum(axis=0)
    every, dealt, dealt_open, imported_open = map(int, totals)

    def some(number: int) -> str:
        return "All answers were" if number == every else f"{count(number, 'answer')} {were(number)}"

    if dealt:
        yield f"{some(dealt)} given in grids that showed no engine, rank or other judge’s grade."
    if dealt_open:
        yield (
            f"Of those, {dealt_open:,} ({Share(dealt_open, dealt).percent}) {were(dealt_open)} not blind: "
            "the judge may have seen the query’s ranking or others’ grades."
        )
    if imported := every - dealt:
        marked = f", though {imported_open:,} came marked as unblinded" * bool(imported_open)
        yield f"{some(imported)} imported, and the record does not show how blind that judging was{marked}."


def _rulings(selection: Selection) -> Iterator[str]:
    labels, queries = selection.labels, included_ids(selection)
    included = (selection.chosen & ~labels.excluded)[labels.owners("item_ruling")]
    if not (ruled := int((included & (labels.poll.item_ruling != NO_LABEL)).sum())):
        return
    rulings = labels.question.judgements.filter(purpose__in=[Purpose.GOLD, Purpose.ADJUDICATION])
    made = rulings.filter(answer__isnull=False).values_list("purpose", "query").distinct()
    purposes = {purpose for purpose, query in made if query in queries}
    ways = {Purpose.GOLD.value: "as gold", Purpose.ADJUDICATION.value: "by adjudication"}
    how = " or ".join(words for purpose, words in ways.items() if purpose in purposes)
    yield f"The label of {count(ruled, 'item')} was set {how}, which outranks the judges’ grades."
    checked = labels.question.grids.filter(purpose=Purpose.JUDGING, finished_at__isnull=False).exclude(
        checks=[]
    )
    if grids := sum(query in queries for query in checked.values_list("query", flat=True)):
        yield f"Gold items were hidden as checks in {count(grids, 'finished grid')}."
