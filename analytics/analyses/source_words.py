"""Whether the query's words are on the pages that irrelevant images came from."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from django.http import HttpRequest
from pydantic import Field

from analytics.diagnostics.behind import findings_of, opened
from analytics.diagnostics.counts import Classes, count_classes
from analytics.diagnostics.results import Diagnosis, Numbers, Results, image_listing
from analytics.diagnostics.source_pages import (
    State,
    addresses_of,
    archive_stamp,
    distinct_pairs,
    source_pages,
)
from analytics.diagnostics.tallies import Group, Tally, coverage_caveats, totals_of
from analytics.findings import Findings
from engines.refusal import Refusal
from engines.webpages.words import words_in, words_of
from judging import bulk
from judging.models import Member, Page, Study
from judging.recent import Recent
from judging.text import count
from judging.webpages.sources import request_pages

ALL, SOME, NONE, WORDLESS = range(4)
Sought = tuple[int, tuple[str, ...]]  # a page's id, and words
NOTE = (
    "Whole words, whatever their case and accents, in the title and visible text of the page as it was "
    "archived. A page is gone if its host says so (404 or 410), or no longer exists."
)
GROUPS = (
    Group("all_words", "All words"),
    Group("some_words", "Some words"),
    Group("no_words", "None of the words"),
    Group("gone", "Page is gone"),
    Group("unreadable", "Page could not be read", True),
    Group("arriving", "Being archived", True, True),
    Group("not_archived", "Not archived", True, True),
    Group("no_address", "No page address", True),
    Group("wordless_query", "Query has no words", True),
)


class Options(Diagnosis):
    ignore: str = Field("", max_length=500, description="Words of the queries to leave out, as in “by logo”.")


def _words(query: str, options: Options) -> tuple[str, ...]:
    ignored = words_of(options.ignore)
    return tuple(word for word in words_of(query) if word not in ignored)


_remembered: Recent[dict[Sought, list[str]]] = Recent()  # an archived page never changes


def _found(study: Study, sought: Iterable[Sought]) -> dict[Sought, list[str]]:
    key = (study.id, study.created_at)
    known = _remembered.get(key, {})
    _remembered.keep(key, known)
    unread = defaultdict(list)
    for page, words in set(sought).difference(known):
        unread[page].append(words)
    for pages in bulk.chunks(sorted(unread), 200):
        for page, title, text in Page.objects.filter(pk__in=pages).values_list(
            "pk", "document__title", "text"
        ):
            present = set(words_in(f"{title}\n{text}", list({w for words in unread[page] for w in words})))
            known.update({(page, words): [w for w in words if w in present] for words in unread[page]})
    return known


def _classes(results: Results, page_ids: Numbers, options: Options) -> Numbers:
    pairs, pair_of = distinct_pairs(results, page_ids)
    queries = results.labels.queries
    words = {query: _words(queries[query].text, options) for query in {query for query, _ in pairs}}
    sought = [(page, words[query]) for query, page in pairs]
    found = _found(results.study, sought)
    classes = [
        WORDLESS
        if not each[1]
        else NONE
        if not found[each]
        else SOME
        if len(found[each]) < len(each[1])
        else ALL
        for each in sought
    ]
    return np.array(classes, np.int64)[pair_of]


def _classify(options: Options, listed: Results) -> Classes:
    results = listed.irrelevant
    pages = source_pages(results)
    is_archived = pages.are(State.ARCHIVED)
    archived = results[is_archived]
    classes = _classes(archived, pages.ids[is_archived], options)
    return totals_of("words", listed, results) | {
        "all_words": archived[classes == ALL],
        "some_words": archived[classes == SOME],
        "no_words": archived[classes == NONE],
        "gone": results[pages.are(State.GONE)],
        "unreadable": results[pages.are(State.UNREADABLE)],
        "arriving": results[pages.are(State.ARRIVING)],
        "not_archived": results[pages.are(State.UNREQUESTED)],
        "no_address": results[pages.are(State.NO_ADDRESS)],
        "wordless_query": archived[classes == WORDLESS],
    }


def _tally(study: Study, options: Options) -> Tally:
    listing, stamp = image_listing(study, options), archive_stamp(study)
    key = None if stamp is None else ("source-words", stamp, options.ignore)
    counts = count_classes(listing, partial(_classify, options), key)
    title = "The query’s words on the pages of irrelevant images"
    return Tally("source-words", "words", title, options, counts, GROUPS, NOTE)


def find(study: Study, options: Options) -> Findings:
    tally = _tally(study, options)
    total, read = tally.total, tally.size("all_words", "some_words", "no_words")
    sentences = [f"The pages of {read:,} of {count(total, 'irrelevant image')} were read."]
    if read:
        sentences[0] += (
            f" All the query’s words are on the page for {tally.size('all_words'):,}, some for "
            f"{tally.size('some_words'):,}, and none for {tally.size('no_words'):,}."
        )
    if not total:
        sentences = ["No image is labelled irrelevant yet."]
    caveats = coverage_caveats(tally)
    if waiting := tally.size("arriving", "not_archived"):
        caveats.append(
            f"For {count(waiting, 'image')} the page is not archived yet. "
            f"`evalsite source-words {study.slug} --archive` gets them."
        )
    return findings_of([tally], sentences, caveats)


def request_needed(study: Study, options: Options, *, by: Member | None) -> int:
    """Sends for the pages of the irrelevant images, and returns how many are new."""
    addresses = {url for _, url in addresses_of(image_listing(study, options).results.irrelevant)}
    if not addresses:
        raise Refusal("No irrelevant image names its page yet. Judge some results that have a page_url.")
    return request_pages(study, sorted(addresses), by=by)


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    tally = _tally(member.study, options)
    context = opened(request, member, [tally])
    for line in context.get("behind", ()):
        if line["page"] and line["page"].status == "ok":
            sought = (line["page"].id, _words(line["query"], options))
            line["found"] = _found(member.study, [sought])[sought]
            line["lacking"] = [word for word in sought[1] if word not in line["found"]]
    arriving = tally.size("arriving")
    # A page's arrival changes no query's version, so the live page must not rest on its stamp.
    context |= {"stamp": "arriving"} if arriving else {}
    return context | {
        "needed": tally.size("not_archived"),
        "arriving": arriving,
        "failed": tally.size("unreadable"),
    }
