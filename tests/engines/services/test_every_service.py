"""What must hold for each service, and for each engine behind one."""

from urllib.parse import quote

import pytest

from engines.services import read_reply
from tests.engines.services.asked import first, titles
from tests.search_host import SILENCE
from tests.search_plays import KEY

# Each with its settings, the requests that 110 results take, and whether it counts its hits.
ENGINES = {
    "commons": ({}, 3, True),
    "openverse": ({}, 6, False),
    "searxng images": ({"engines": "bing images"}, 4, False),
    "searxng web": ({"kind": "documents"}, 4, False),
    "serpapi google_images": ({"engine": "google_images"}, 2, False),
    "serpapi bing_images": ({"engine": "bing_images"}, 4, False),
    "serpapi yandex_images": ({"engine": "yandex_images"}, 4, False),
    "serpapi yahoo_images": ({"engine": "yahoo_images"}, 2, False),
    "serpapi google": ({"engine": "google"}, 11, True),
    "serpapi bing": ({"engine": "bing"}, 13, True),
    "brave images": ({}, 1, False),
    "brave web": ({"kind": "documents"}, 6, False),
    "flickr": ({}, 1, True),
}
WEB = ("searxng web", "serpapi google", "serpapi bing", "brave web")
every = pytest.mark.parametrize("engine", ENGINES)


def search(service, engine, **more):
    return service.search(engine.split()[0], **ENGINES[engine][0], **more)


def failure(service, engine, **more):
    return service.failure(engine.split()[0], **ENGINES[engine][0], **more)


@every
def test_pages_are_joined_in_order_down_to_the_depth(service, engine):
    _, requests, counts = ENGINES[engine]
    listing = search(service, engine, depth=110)
    assert titles(listing) == first(110)
    assert len(service.requests) == len(listing.replies) == requests
    assert (listing.total, listing.warnings, listing.first_rank) == (130 if counts else None, [], 1)
    last = listing.hits[-1]
    assert last.page_url == (
        "https://www.flickr.com/photos/1@N0/110" if engine == "flickr" else service.page(110)
    )
    if engine in WEB:
        assert (listing.kind, last.image_url, last.snippet) == ("documents", "", "About 110 & more")
    else:
        assert (last.image_url, last.thumbnail_url) == (service.image(110), service.thumbnail(110))
    assert KEY not in repr(listing)
    assert read_reply(listing.replies[0].body).hits[:9] == listing.hits[:9]


@every
def test_a_list_ends_where_the_results_do(service, engine):
    service.results = 107
    listing = search(service, engine, depth=150)
    assert (titles(listing), listing.warnings) == (first(107), [])


@every
def test_an_empty_reply_is_an_empty_list(service, engine):
    service.results = 0
    listing = search(service, engine)
    assert (listing.hits, len(service.requests)) == ([], 1)
    assert read_reply(listing.replies[0].body).hits == []


@every
def test_the_query_arrives_as_typed(service, engine):
    query = 'çay & "tea"+milk=100% #1 a/../b?'
    search(service, engine, query=query, depth=5)
    assert [value for value in service.requests[0].params.values() if value.endswith(query)]


@every
def test_a_bad_key_or_a_denial_is_hopeless_and_not_tried_again(service, engine):
    if engine == "commons" or engine.startswith("searxng"):
        service.script((403, b"<h1>Forbidden</h1>", {"Content-Type": "text/html"}))
        failed = failure(service, engine)
        assert ("EVALSITE_CONTACT" if engine == "commons" else "search.formats") in str(failed)
    else:
        failed = failure(service, engine, key="a-wrong-key")
        assert "did not accept the key" in str(failed)
    assert (failed.hopeless, len(service.requests), len(failed.replies)) == (True, 1, 1)


@every
def test_a_429_is_waited_out(service, engine, monkeypatch):
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.001")
    service.script((429, b"Too Many Requests", {"Retry-After": 40, "Content-Type": "text/plain"}), None)
    assert titles(search(service, engine, depth=5)) == first(5)
    refused, repeated = service.requests
    assert refused.params == repeated.params
    assert repeated.at - refused.at >= 0.04


@every
def test_a_lasting_429_says_when_to_try_again(service, engine):
    service.script((429, b"Too Many Requests", {"Content-Type": "text/plain"}))
    failed = failure(service, engine)
    assert (failed.hopeless, len(service.requests)) == (True, 4)
    assert "too many requests" in str(failed)
    assert "Try again in 10 minutes" in str(failed)


@every
def test_a_time_out_is_a_failure(service, engine, monkeypatch):
    monkeypatch.setenv("EVALSITE_SEARCH_TIMEOUT", "0.04")
    service.script(SILENCE)
    failed = failure(service, engine)
    assert "timed out" in str(failed)
    assert not failed.hopeless


@pytest.mark.parametrize("engine", [name for name in ENGINES if name != "brave images"])  # it has one page
@pytest.mark.parametrize("second", [(503, {"error": "down"}), (200, b"<html>Are you human?</html>")])
def test_a_failure_on_page_two_fails_the_list(service, engine, second):
    service.results = 600
    service.script(None, second)
    failed = failure(service, engine, depth=600)
    assert str(failed).startswith("Page 2 failed")
    assert (failed.hopeless, len(failed.replies)) == (False, 2)


@every
def test_a_reply_of_another_shape_is_not_an_empty_list(service, engine):
    for body in ({}, [], "text", {"results": None}, {"status": "ok"}, b"", b'{"results": ['):
        service.script((200, body))
        assert "form expected" in (reason := str(failure(service, engine))) or "not answer in JSON" in reason


@pytest.mark.parametrize("engine", ["serpapi google", "brave images", "flickr"])
def test_an_echoed_key_is_taken_out(service, engine):
    service.script((400, {"error": f"Bad request for /search?api_key={quote(KEY)}&q=cat"}))
    failed = failure(service, engine)
    assert "api_key=REMOVED&q=cat" in str(failed)
    assert b"api_key=REMOVED&q=cat" in failed.replies[0].body
    assert failed.__context__ is None


@pytest.mark.parametrize(
    ("engine", "deepest"),
    [("commons", 10_000), ("openverse", 240), ("brave images", 200), ("brave web", 200), ("flickr", 4_000)],
)
def test_a_depth_beyond_the_service_is_said(service, engine, deepest):
    service.results = 20_000
    listing = search(service, engine, depth=deepest + 10)
    assert titles(listing) == first(deepest)
    assert listing.warnings == [
        f"This service gives at most {deepest:,} results, not the {deepest + 10:,} asked for."
    ]
