"""The reasons that judges gave for results that are irrelevant."""

from collections import defaultdict
from typing import Any

import numpy as np
from django.http import HttpRequest

from analytics.diagnostics.behind import findings_of, opened
from analytics.diagnostics.results import Diagnosis, Results, listed_results
from analytics.diagnostics.tallies import Group, Tally, coverage_caveats
from analytics.findings import Findings
from judging.diagnostics.reasons import reasons_by_rank
from judging.models import Member, Question, Study
from judging.text import count

NOTE = (
    "A result counts under each reason that a counted judge last gave for it or for a duplicate, "
    "so a row can add up to more than 100%."
)


class Options(Diagnosis):
    pass


def _tagged(results: Results) -> dict[str, list[int]]:
    """By reason: indexes into the results."""
    labels = results.selection.labels
    given = reasons_by_rank(labels.question)
    tagged = defaultdict(list)
    for index in np.flatnonzero(np.isin(results.query_ids, list(given))).tolist():
        place = (int(results.captures[results.lists[index]]), int(results.ranks[index]))
        for reason in given[int(results.query_ids[index])].get(place, ()):
            tagged[reason].append(index)
    return tagged


def _tally(study: Study, options: Options) -> Tally:
    if options.question == Question.Key.PAGE_IMAGE:  # no engine lists those
        options = options.model_copy(update={"question": Question.Key.RELEVANCE.value})
    listed = listed_results(study, options)
    results = listed.irrelevant
    tagged = _tagged(results)
    # The study's own come first, used or not. The others have been taken off its list since.
    reasons = dict.fromkeys([*study.reasons, *sorted(tagged)])
    groups = [Group(f"reason: {each}", each, np.array(tagged.get(each, []), np.int64)) for each in reasons]
    untagged = np.setdiff1d(np.arange(len(results)), [index for some in tagged.values() for index in some])
    groups.append(Group("untagged", "No reason given", untagged, True))
    title = "Why results are irrelevant"
    return Tally("reasons", "reasons", title, options, listed, results, groups, NOTE, exclusive=False)


def find(study: Study, options: Options) -> Findings:
    tally = _tally(study, options)
    total = len(tally.results)
    tagged = total - tally.size("untagged")
    sentences = [f"Judges gave a reason for {tagged:,} of {count(total, 'irrelevant result')}."]
    if tagged:
        most = max(len(group.members) for group in tally.groups[:-1])
        commonest = [f"“{group.label}”" for group in tally.groups[:-1] if len(group.members) == most]
        sentences[0] += f" Given most often, for {most:,}: {', '.join(commonest)}."
    elif total:
        sentences.append("Ask them to open a result’s note while they judge, and tick a reason.")
    else:
        sentences = ["No result is labelled irrelevant yet."]
    return findings_of([tally], sentences, coverage_caveats(tally.listed))


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    return opened(request, member, [_tally(member.study, options)])
