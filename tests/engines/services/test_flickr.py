from tests.engines.services.asked import first, titles
from tests.search_plays import KEY


def test_the_requests_follow_the_contract(service):
    service.results = 900
    listing = service.search("flickr", 501, license="4")
    usual = {"method": "flickr.photos.search", "api_key": KEY, "format": "json", "nojsoncallback": "1"}
    usual |= {"text": "cat", "sort": "relevance", "media": "photos", "safe_search": "1", "license": "4"}
    usual |= {"per_page": "500", "extras": "url_s,url_m,url_l,url_o,description,owner_name,license"}
    assert [request.params for request in service.requests] == [usual | {"page": page} for page in "12"]
    assert (titles(listing), listing.hits[0].snippet) == (first(501), "About 1 & more")


def test_an_outage_comes_with_status_200_and_is_tried_again(service):
    service.script((200, {"stat": "fail", "code": 105, "message": "Service currently unavailable"}), None)
    assert titles(service.search("flickr", 3)) == first(3)


def test_a_smaller_size_stands_in_for_one_that_is_missing(service):
    rows = [
        {"url_m": service.image(1), "url_o": service.image(9)},
        {"id": 7, "server": "65", "secret": "ab", "title": 1984},
    ]
    service.script((200, {"stat": "ok", "photos": {"pages": 1, "total": 2, "photo": rows}}))
    assert [(hit.image_url, hit.title) for hit in service.search("flickr").hits] == [
        (service.image(1), ""),
        ("https://live.staticflickr.com/65/7_ab.jpg", "1984"),
    ]
