"""A file of labels, which names no judge. It is taken or left whole, never row by row."""

from collections import defaultdict

from engines.refusal import Refusal
from judging.crowd import CONSENSUS_NAMES, DAWID_SKENE, MEDIAN, MOST_GRADES, pools_by
from judging.files.plan import Plan, Vote
from judging.models import Purpose
from judging.pool import read_pools
from judging.text import count

Answers = dict[Vote, tuple[int, bool]]
Grades = dict[int, dict[int, int]]  # by the ids of a query and a document

WAYS_IN = (
    "To overrule a label, add a “purpose” column and put “adjudication” in its row. "
    "To add the grades as another judge’s, name that judge with --judge or in a “judge” column."
)


def without_own_labels(plan: Plan, file: str, answers: Answers) -> Answers:
    """A study's own labels are nobody's second opinion, and must not settle its disputes."""
    labels = {vote: grade for vote, (grade, _) in answers.items() if vote.purpose == Purpose.JUDGING}
    if not labels:
        return answers
    stored: Grades = defaultdict(dict)
    for vote, grade in labels.items():
        if vote.query.row.pk and vote.draft.id:
            stored[vote.query.row.pk][vote.draft.id] = grade
    if sum(map(len, stored.values())) == len(labels) and (consensus := _matching_consensus(plan, stored)):
        plan.notes.append(
            f"{file}: its labels are this study’s own, by the {CONSENSUS_NAMES[consensus]} consensus, "
            f"and were not imported. {WAYS_IN}"
        )
        return {vote: answer for vote, answer in answers.items() if vote not in labels}
    if judged := _judged_by_others(plan, labels, stored):
        raise Refusal(
            f"{file}: these labels are not this study’s own, and it already has grades for "
            f"{count(len(judged), 'row')}, such as “{judged[0].draft.name}”. {WAYS_IN}"
        )
    return answers


def _matching_consensus(plan: Plan, grades: Grades) -> str | None:
    fits = len(plan.question.scale.grades) <= MOST_GRADES
    for consensus in [MEDIAN, DAWID_SKENE] if fits else [MEDIAN]:
        for pool in pools_by(consensus, plan.question, grades):
            own = {document: pool.item_of(document).label.grade for document in pool.groups}
            own = {document: grade for document, grade in own.items() if grade is not None}
            # A few rows that differ from the median are corrections, even if Dawid-Skene agrees with them.
            theirs = grades[pool.query_id]
            if not (theirs.items() <= own.items() if consensus == MEDIAN else theirs == own):
                break
        else:
            return consensus
    return None


def _judged_by_others(plan: Plan, labels: dict[Vote, int], grades: Grades) -> list[Vote]:
    """The rows that would put a new vote beside another judge's, stored or in an earlier file."""
    judge = next(iter(labels)).judge
    judge_id = plan.members[judge].pk
    stored = set()
    for pool in read_pools(plan.question, grades):
        for document, grade in grades[pool.query_id].items():
            if document in pool.groups:
                item = pool.item_of(document)
                if item.answers.get(judge_id) != grade and (item.votes.keys() | item.rulers) - {judge_id}:
                    stored.add((pool.query_id, document))
    planned = {vote[:2] for vote in plan.answers if vote.judge != judge and plan.members[vote.judge].counted}
    return [vote for vote in labels if vote[:2] in planned or (vote.query.row.pk, vote.draft.id) in stored]
