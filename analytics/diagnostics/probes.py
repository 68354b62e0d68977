"""Known-item queries: what each engine returned, and whether the probe is a fair one."""

from typing import NamedTuple

from analytics.diagnostics.source_pages import State, state_of
from engines.webpages.words import words_in, words_of
from judging import bulk
from judging.diagnostics.sightings import Sighting, sightings
from judging.models import Document, Page, Question, Target
from judging.pool import read_pools
from judging.recent import Recent
from judging.webpages.sources import source_name

HOLDS, PARTLY, FAILS, UNCHECKED, ARRIVING = "holds", "partly", "fails", "unchecked", "arriving"


class Precondition(NamedTuple):
    """That the query's text is not on the target's page."""

    state: str
    detail: str
    page: int | None = None  # its copy


class Probe(NamedTuple):
    sightings: dict[int, Sighting]  # by engine
    failed_engines: set[int]
    precondition: Precondition


_remembered: Recent[dict[int, tuple[object, Probe]]] = Recent()


def probes_of(question: Question) -> dict[int, Probe]:
    """By query id. Pixels are compared again only where the query, or its target's page, has changed."""
    study = question.study
    targets = Target.objects.filter(query__study=study).select_related("query")
    by_query = {target.query_id: target for target in targets}
    pages = {
        page.name: page
        for names in bulk.chunks({source_name(target.page_url) for target in targets}, 5000)
        for page in study.documents.filter(name__in=names)
    }
    page_of = {query: pages.get(source_name(target.page_url)) for query, target in by_query.items()}
    stamps = {
        query: (by_query[query].query.version, page and (page.status, page.reason))
        for query, page in page_of.items()
    }
    key = (question.id, study.created_at)
    known = {
        query: entry for query, entry in _remembered.get(key, {}).items() if entry[0] == stamps.get(query)
    }
    for pool in read_pools(question, sorted(stamps.keys() - known.keys())):
        target = by_query[pool.query_id]
        precondition = _check(target.query.text, page_of[pool.query_id])
        probe = Probe(sightings(study.id, target, pool), pool.failed_engines, precondition)
        known[pool.query_id] = (stamps[pool.query_id], probe)
    _remembered.keep(key, known)
    return {query: probe for query, (_, probe) in known.items()}


def _check(query: str, document: Document | None) -> Precondition:
    if document is None:
        return Precondition(UNCHECKED, "Not checked: no page address")
    state = state_of(document.status, document.reason)
    if state == State.ARRIVING:
        return Precondition(ARRIVING, "Not checked: the page is being archived")
    if state != State.ARCHIVED:
        return Precondition(UNCHECKED, f"Not checked: {document.reason}")
    page, words = Page.objects.get(document=document), words_of(query)
    if not words:
        return Precondition(UNCHECKED, "Not checked: the query has no words", document.id)
    # An engine reads the descriptions of images too, and needs no OCR for them.
    found = words_in("\n".join([document.title, page.text, *(image["alt"] for image in page.images)]), words)
    if len(found) == len(words):
        return Precondition(FAILS, "Fails: all the words are on the page", document.id)
    if found:
        return Precondition(PARTLY, f"Holds in part: the page has {', '.join(found)}", document.id)
    return Precondition(HOLDS, "Holds: no word is on the page", document.id)
