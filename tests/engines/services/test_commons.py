import re

from engines.listing import Hit
from tests.engines.services.asked import ADAPTERS, first, titles
from tests.search_plays import commons_row


def batch(rows, **more):
    return 200, {"batchcomplete": "", "query": {"pages": rows}, **more}


def test_the_requests_follow_the_contract(service, monkeypatch):
    monkeypatch.setenv("EVALSITE_CONTACT", "lab@example.org")
    listing = service.search("commons", 60, language="tr")
    one, two = service.requests
    assert one.params == {
        **{"action": "query", "format": "json", "generator": "search", "gsrnamespace": "6", "uselang": "tr"},
        **{"gsrsearch": "filetype:bitmap|drawing cat", "gsrlimit": "50", "gsrinfo": "totalhits"},
        **{"gsrprop": "snippet", "prop": "imageinfo", "iiprop": "url|size|mime", "iiurlwidth": "960"},
    }
    assert two.params == one.params | {"gsroffset": "50", "continue": "gsroffset||"}
    assert re.fullmatch(r"Evalsite/\S+ \(lab@example.org\) aiohttp/\S+", one.headers["User-Agent"])
    assert listing.hits[0].snippet == "About 1 & more"
    assert listing.settings == {"service": "commons", "language": "tr", "address": service.base}


def test_a_batch_that_comes_in_parts_is_merged(service):
    rows = [commons_row(service, rank) for rank in (1, 2)]
    bare = [{key: value for key, value in row.items() if key != "imageinfo"} for row in rows]
    service.results = 3
    service.script(
        batch([rows[0], bare[1]], **{"continue": {"iicontinue": "B|1", "continue": "||"}}),
        batch([bare[0], rows[1]], **{"continue": {"gsroffset": 2, "continue": "gsroffset||"}}),
        None,
    )
    assert [hit.image_url for hit in service.search("commons").hits] == [service.image(n) for n in (1, 2, 3)]
    assert service.sent("iicontinue") == [None, "B|1", None]


def test_missing_files_keep_the_ranks_of_the_rest(service):
    service.script(
        batch([commons_row(service, 4), commons_row(service, 2)], **{"continue": {"gsroffset": 5}}),
        batch([commons_row(service, 7), {"pageid": 1, "index": 8, "title": "File:A b.jpg"}]),
    )
    listing = service.search("commons")
    assert titles(listing) == ["", "Result 2", "", "Result 4", "", "", "Result 7", "A b.jpg"]
    assert listing.hits[7] == Hit(page_url="https://commons.wikimedia.org/wiki/File:A_b.jpg", title="A b.jpg")


def test_files_without_ranks_are_refused(service):
    service.script(batch([{"pageid": 1, "title": "File:A.jpg"}]))
    assert "order is unknown" in str(service.failure("commons"))


def test_passing_errors_come_with_status_200_and_are_tried_again(service):
    service.script(
        (200, {"error": {"code": "ratelimited", "info": "Slow down"}}),
        (200, {"error": {"code": "cirrussearch-too-busy-error", "info": "Too busy"}}),
        batch([commons_row(service, 2)], warnings={"search": {"*": "Only partial results are available."}}),
        None,
    )
    assert titles(service.search("commons", 5)) == first(5)


def test_a_query_that_is_too_long_fails_alone(service):
    service.script((200, {"error": {"code": "cirrussearch-query-too-long", "info": "Too long"}}))
    failed = service.failure("commons")
    assert ("Too long" in str(failed), failed.hopeless, len(service.requests)) == (True, False, 1)


def test_without_retry_after_it_waits_five_seconds(service, monkeypatch):
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.01")
    service.script((429, b"<html>"), None)
    service.search("commons", 5)
    assert service.requests[1].at - service.requests[0].at >= 0.05


def test_the_real_service_is_asked_as_slowly_as_it_demands(service, monkeypatch):
    values = {"address": "https://commons.wikimedia.org/"}
    assert vars(ADAPTERS["commons"].pace_with(values)) == {"at_once": 1, "per_minute": 10}
    monkeypatch.setenv("EVALSITE_CONTACT", "https://lab.example/")
    assert vars(ADAPTERS["commons"].pace_with(values)) == {"at_once": 1, "per_minute": 200}
