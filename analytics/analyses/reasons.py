"""The reasons that judges gave for results that are irrelevant."""

from functools import partial
from typing import Any

import numpy as np
from django.http import HttpRequest

from analytics.diagnostics.behind import findings_of, opened
from analytics.diagnostics.counts import Classes, count_classes
from analytics.diagnostics.results import Diagnosis, Results, listing_of
from analytics.diagnostics.tallies import Group, Tally, coverage_caveats, totals_of
from analytics.findings import Findings
from judging.diagnostics.reasons import Reasons, reasons_by_rank
from judging.models import Member, Question, Study
from judging.text import count

NOTE = (
    "A result counts under each reason that a counted judge last gave for it or for a duplicate, "
    "so a row can add up to more than 100%."
)


class Options(Diagnosis):
    pass


def _classify(given: dict[int, Reasons], reasons: tuple[str, ...], listed: Results) -> Classes:
    results = listed.irrelevant
    tagged: dict[str, list[int]] = {reason: [] for reason in reasons}
    untagged = np.ones(len(results), dtype=bool)
    for index in np.flatnonzero(np.isin(results.query_ids, list(given))).tolist():
        place = (int(results.captures[results.lists[index]]), int(results.ranks[index]))
        for reason in given[int(results.query_ids[index])].get(place, ()):
            tagged[reason].append(index)
            untagged[index] = False
    classes = {f"reason: {reason}": results[np.array(some, np.int64)] for reason, some in tagged.items()}
    return totals_of("reasons", listed, results) | classes | {"untagged": results[untagged]}


def _tally(study: Study, options: Options) -> Tally:
    if options.question == Question.Key.PAGE_IMAGE:  # no engine lists those
        options = options.model_copy(update={"question": Question.Key.RELEVANCE.value})
    listing = listing_of(study, options)
    given = reasons_by_rank(listing.selection.labels.question)
    used = {reason for own in given.values() for tags in own.values() for reason in tags}
    # The study's own come first, used or not. The others have been taken off its list since.
    reasons = tuple(dict.fromkeys([*study.reasons, *sorted(used)]))
    # A remark alone raises no query's version.
    stamps = {
        query: tuple((place, *sorted(tags)) for place, tags in own.items()) for query, own in given.items()
    }
    counts = count_classes(listing, partial(_classify, given, reasons), ("reasons", reasons), stamps)
    groups = [Group(f"reason: {reason}", reason) for reason in reasons]
    groups = [group for group in groups if group.label in study.reasons or counts.size(group.name)]
    groups.append(Group("untagged", "No reason given", True))
    title = "Why results are irrelevant"
    return Tally("reasons", "reasons", title, options, counts, groups, NOTE, exclusive=False)


def find(study: Study, options: Options) -> Findings:
    tally = _tally(study, options)
    total = tally.total
    tagged = total - tally.size("untagged")
    sentences = [f"Judges gave a reason for {tagged:,} of {count(total, 'irrelevant result')}."]
    if tagged:
        most = max(tally.size(group.name) for group in tally.groups[:-1])
        commonest = [f"“{group.label}”" for group in tally.groups[:-1] if tally.size(group.name) == most]
        sentences[0] += f" Given most often, for {most:,}: {', '.join(commonest)}."
    elif total:
        sentences.append("Ask them to open a result’s note while they judge, and tick a reason.")
    else:
        sentences = ["No result is labelled irrelevant yet."]
    return findings_of([tally], sentences, coverage_caveats(tally))


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    return opened(request, member, [_tally(member.study, options)])
