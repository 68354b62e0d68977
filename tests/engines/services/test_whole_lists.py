"""A list that stops while its service promises more, in replies written apart from the shared plays."""

import json

import pytest

from engines.listing import SearchFailed
from engines.services import read_reply


def picture(rank):
    return f"https://pictures.example/{rank}.jpg"


def commons(ranks, more):
    rows = {n: {"pageid": n, "index": n, "imageinfo": [{"url": picture(n)}]} for n in ranks}
    onward = {"continue": {"gsroffset": max(ranks, default=3), "continue": "gsroffset||"}} if more else {}
    return 200, {"batchcomplete": "", "query": {"pages": rows}, **onward}


def openverse(ranks, more):
    rows = [{"url": picture(n)} for n in ranks]
    return 200, {"result_count": 240, "page_count": 12 if more else 2, "results": rows}


def serpapi(ranks, more):
    reply = {"images_results": [{"original": picture(n)} for n in ranks]}
    if not ranks:
        reply = {"error": "Nothing.", "search_information": {"image_results_state": "Fully empty"}}
    onward = {"serpapi_pagination": {"next": "https://serpapi.example/search.json"}} if more else {}
    return 200, {"search_metadata": {"status": "Success"}, **reply, **onward}


def brave(ranks, more):
    web = {"web": {"results": [{"url": picture(n)} for n in ranks]}} if ranks else {}
    return 200, {"type": "search", "query": {"more_results_available": more}, **web}


def flickr(ranks, more, total="900"):
    rows = [{"url_l": picture(n)} for n in ranks]
    return 200, {"stat": "ok", "photos": {"pages": "9" if more else "2", "total": total, "photo": rows}}


announcing = pytest.mark.parametrize("reply", [commons, openverse, serpapi, brave, flickr])


def search(service, reply, *answers, depth=100):
    service.script(*answers)
    return service.search(reply.__name__, depth, **({"kind": "documents"} if reply is brave else {}))


def addresses(listing):
    return [hit.image_url or hit.page_url for hit in listing.hits]


@announcing
@pytest.mark.parametrize("more", [True, False])
@pytest.mark.parametrize(("second", "what"), [([], "came empty"), ([3, 1, 2], "only repeated")])
def test_a_promised_page_that_adds_nothing_fails_the_list(service, reply, more, second, what):
    with pytest.raises(SearchFailed, match=f"Page 2 .*({what}|gave none)") as failure:
        search(service, reply, reply([1, 2, 3], True), reply(second, more))
    assert (failure.value.hopeless, len(failure.value.replies)) == (False, 2)


@announcing
def test_page_two_does_not_stand_in_for_an_empty_page_one(service, reply):
    with pytest.raises(SearchFailed, match=r"Page 1 came empty|but gave none"):
        search(service, reply, reply([], True), reply([4, 5, 6], False))


@pytest.mark.parametrize("reply", [openverse, serpapi, brave, flickr])
def test_a_last_page_may_hold_only_a_result_that_slid_onto_it(service, reply):
    listing = search(service, reply, reply([1, 2, 3], True), reply([3], False))
    assert addresses(listing) == [picture(n) for n in (1, 2, 3)]
    assert "repeated 1 of the earlier" in listing.warnings[0]


def test_a_count_that_has_come_down_ends_the_list(service):
    listing = search(service, flickr, flickr([1, 2, 3], True), flickr([], False, total=3))
    assert len(listing.hits) == 3


@pytest.mark.parametrize(("reply", "pages"), [(brave, 10), (openverse, 12)])
def test_short_pages_that_use_up_the_paging_are_said(service, reply, pages):
    listing = search(service, reply, *(reply([n], True) for n in range(20)))
    assert len(listing.hits) == len(service.requests) == pages
    assert listing.warnings == [
        f"This service gives at most {pages} pages, so the list ends at rank {pages}."
    ]


def test_searxng_promises_nothing_so_a_repeat_is_its_end(service):
    service.script((200, {"query": "cat", "results": [{"img_src": picture(1)}, {"img_src": picture(2)}]}))
    assert (addresses(service.search("searxng")), len(service.requests)) == ([picture(1), picture(2)], 2)


def test_results_without_an_address_are_no_repeats_of_each_other(service):
    one, two = openverse([1], True), openverse([4], False)
    one[1]["results"].append({"title": "Second"})
    two[1]["results"].insert(0, {"title": "Third"})
    assert addresses(search(service, openverse, one, two)) == [picture(1), "", "", picture(4)]


@pytest.mark.parametrize("reply", [openverse, flickr])
def test_results_that_are_counted_but_not_sent_are_no_empty_list(service, reply):
    with pytest.raises(SearchFailed, match="but gave none"):
        search(service, reply, reply([], False))
    with pytest.raises(SearchFailed, match="but gave none"):
        read_reply(json.dumps(reply([], False)[1]).encode())
