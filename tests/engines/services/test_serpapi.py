from datetime import UTC, datetime, timedelta

import pytest

from engines.services import read_reply
from tests.search_plays import KEY

SUCCESS = {"search_metadata": {"status": "Success"}}


@pytest.mark.parametrize(
    ("engine", "query", "place", "places", "ranks"),
    [
        ("google_images", "q", "ijn", [0, 1, 2], [1, 101, 201]),
        ("bing_images", "q", "first", [1, 36, 71], [1, 36, 71]),
        ("yandex_images", "text", "p", [0, 1, 2], [1, 31, 61]),
        ("yahoo_images", "p", "b", [1, 61, 121], [1, 61, 121]),
        ("google", "q", "start", [0, 10, 20], [1, 11, 21]),
        ("bing", "q", "first", [1, 10, 19], [1, 10, 19]),
    ],
)
def test_each_engine_is_paged_in_its_own_way(service, engine, query, place, places, ranks):
    service.results = 300
    listing = service.search("serpapi", ranks[-1], engine=engine)
    usual = {"engine": engine, query: "cat", "api_key": KEY, "no_cache": "true"}
    assert [request.params for request in service.requests] == [usual | {place: str(n)} for n in places]
    assert {request.path for request in service.requests} == {"/search.json"}
    assert datetime.now(UTC) - listing.captured_at < timedelta(minutes=1)
    recorded = [read_reply(reply.body) for reply in listing.replies]
    assert [(page.first_rank, page.query) for page in recorded] == [(rank, "cat") for rank in ranks]
    assert recorded[0].captured_at == datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)


@pytest.mark.parametrize(
    ("values", "params"),
    [
        (
            {"safe_search": "strict", "region": "tr", "language": "en"},
            {"safe": "active", "gl": "tr", "hl": "en"},
        ),
        (
            {"engine": "google", "spelling": "exact", "domain": "google.de"},
            {"nfpr": "1", "google_domain": "google.de"},
        ),
        ({"engine": "bing_images", "region": "de"}, {"cc": "de"}),
        ({"engine": "bing_images", "language": "de-AT"}, {"mkt": "de-AT"}),
        (
            {"engine": "bing", "region": "us", "language": "es", "safe_search": "off"},
            {"mkt": "es-US", "safeSearch": "off"},
        ),
        ({"engine": "yandex_images", "domain": "yandex.ru"}, {"yandex_domain": "yandex.ru"}),
        ({"engine": "yahoo_images", "domain": "fr"}, {"yahoo_domain": "fr"}),
    ],
)
def test_settings_get_the_names_of_the_engine(service, values, params):
    listing = service.search("serpapi", 1, **values)
    assert params.items() <= service.requests[0].params.items()
    assert values.items() <= listing.settings.items()


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"engine": "yandex_images", "safe_search": "strict"}, "safe_search"),
        ({"safe_search": "moderate"}, "safe_search"),
        ({"engine": "bing", "language": "en"}, "language"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(service, values, named):
    assert f"“{named}”" in str(service.failure("serpapi", **values))


def test_a_spent_plan_is_asked_once(service):
    service.script((429, {"error": "Your account has run out of searches."}))
    for failed in service.several("serpapi", 3):
        assert (failed.hopeless, "when the plan renews" in str(failed)) == (True, True)
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        {"search_metadata": {"status": "Error"}, "error": "We couldn't get valid results for this search."},
        {"search_metadata": {"status": "Error"}, "error": "It hasn't returned any results."},
        {"search_metadata": {"status": "Processing"}},
        SUCCESS | {"error": "Parser crashed"},
        SUCCESS,
    ],
)
def test_only_a_successful_search_can_be_empty(service, reply):
    service.script((200, reply))
    assert "SerpApi" in str(service.failure("serpapi"))


def test_a_site_whose_name_is_an_address_is_not_the_source_page(service):
    row = {"original": service.image(1), "link": service.page(1), "source": "https://shop.example"}
    service.script((200, SUCCESS | {"images_results": [row]}))
    assert service.search("serpapi").hits[0].page_url == service.page(1)


def test_rows_that_lack_an_address_keep_their_rank(service):
    rows = [
        {"original": "x-raw-image:///9f", "thumbnail": service.thumbnail(1), "link": service.page(1)},
        {"original": service.image(2), "link": "https://www.bing.com/images/search?view=detailV2"},
    ]
    service.script((200, SUCCESS | {"images_results": rows}))
    assert [(hit.image_url, hit.page_url) for hit in service.search("serpapi").hits] == [
        ("", service.page(1)),
        (service.image(2), ""),
    ]
