import pytest

from tests.search_plays import KEY, brave, brave_error


def limits(remaining, reset):
    return {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": remaining, "X-RateLimit-Reset": reset}


def test_the_requests_follow_the_contract(service):
    listing = service.search("brave", 70)
    service.search("brave", 50, kind="documents", region="tr", language="tr", spelling="exact")
    images, *web = service.requests
    usual = {"q": "cat", "country": "US", "search_lang": "en", "spellcheck": "true"}
    assert images.params == usual | {"count": "70", "safesearch": "strict"}
    assert (images.headers["X-Subscription-Token"], images.headers["Accept"]) == (KEY, "application/json")
    assert listing.settings["safe_search"] == "strict"
    asked = {"q": "cat", "country": "TR", "search_lang": "tr", "spellcheck": "false", "count": "20"}
    asked |= {"safesearch": "moderate", "text_decorations": "false"}
    assert [request.params for request in web] == [asked | {"offset": page} for page in "012"]


def test_a_key_of_one_request_a_second_is_never_refused(service, monkeypatch):
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.03")
    service.answer = lambda request: (*brave(service, request, request.params)[:2], limits("0, 9", "1, 9000"))
    service.several("brave", 3, together=True)
    one, two, three = (request.at for request in service.requests)
    assert min(two - one, three - two) >= 0.03


def test_the_last_request_of_the_month_is_kept_and_no_other_sent(service):
    service.answer = lambda request: (
        *brave(service, request, request.params)[:2],
        limits("0, 0", "1, 432000"),
    )
    listing, failed = service.several("brave", 2)
    assert (len(listing.hits), failed.hopeless, len(service.requests)) == (10, True, 1)
    assert "Try again in 5 days" in str(failed)


def test_a_429_is_read_by_its_reset_header(service):
    refusal = brave_error(429, "RATE_LIMITED", "Request rate limit exceeded for plan.")
    service.script((*refusal, limits("0, 9", "1, 432000")), None, (*refusal, limits("1, 0", "1, 432000")))
    listing, failed = service.several("brave", 2)
    assert (len(listing.hits), len(service.requests)) == (10, 3)
    assert "Try again in 5 days" in str(failed)


@pytest.mark.parametrize(
    ("status", "code", "hopeless"), [(422, "VALIDATION", False), (400, "OPTION_NOT_IN_PLAN", True)]
)
def test_other_errors_are_not_a_bad_key(service, status, code, hopeless):
    service.script(brave_error(status, code, "No"))
    failed = service.failure("brave")
    assert (str(failed), failed.hopeless) == (f"Brave reports the error {code}: No.", hopeless)


def test_a_rewritten_query_is_said(service):
    service.script((200, {"type": "images", "query": {"original": "cta", "altered": "cat"}, "results": []}))
    assert service.search("brave").warnings == ["Brave searched for “cat” instead."]


def test_what_brave_would_refuse_is_not_sent(service):
    assert "50 words" in str(service.failure("brave", query="a " * 51))
    assert "off or strict" in str(service.failure("brave", safe_search="moderate"))
    assert not service.requests
