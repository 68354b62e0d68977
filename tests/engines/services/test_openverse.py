from tests.search_plays import CLIENT_ID, KEY, TOKEN, openverse


def test_the_requests_follow_the_contract(service):
    service.search("openverse", 21, license="by,cc0")
    service.search("openverse", 1, safe_search="off", address=f"{service.base}/v1/images")
    assert [request.params for request in service.requests] == [
        {"q": "cat", "page_size": "20", "page": "1", "license": "by,cc0"},
        {"q": "cat", "page_size": "20", "page": "2", "license": "by,cc0"},
        {"q": "cat", "page_size": "20", "page": "1", "mature": "true"},
    ]
    assert not any(request.headers["Authorization"] for request in service.requests)


def test_one_token_serves_many_searches_and_is_never_kept(service):
    def echo(request):
        if request.method == "GET":
            return 200, openverse(service, request, request.params)[1] | {"seen": str(request.headers)}

    service.answer = echo
    listings = service.several("openverse", 3, together=True, client_id=CLIENT_ID, key=KEY)
    assert [request.method for request in service.requests] == ["POST", "GET", "GET", "GET"]
    assert service.requests[-1].headers["Authorization"] == f"Bearer {TOKEN}"
    assert [len(listing.replies) for listing in listings] == [1, 1, 1]
    assert all(b"Bearer REMOVED" in listing.replies[0].body for listing in listings)


def test_a_wrong_client_secret_is_hopeless(service):
    failed = service.failure("openverse", client_id=CLIENT_ID, key="not-the-secret")
    assert (failed.hopeless, "invalid_client" in str(failed)) == (True, True)


def test_too_deep_is_not_a_bad_key(service):
    service.script(None, (401, {"detail": "pagination depth may not exceed 20 for anonymous requests"}))
    failed = service.failure("openverse")
    assert "may not exceed 20" in str(failed)
    assert ("key" in str(failed), failed.hopeless) == (False, False)


def test_a_day_that_is_used_up_is_not_waited_for(service):
    service.script((429, {"detail": "Request was throttled. Expected available in 36000 seconds."}))
    assert "Try again in 10 hours" in str(service.failure("openverse"))
    assert len(service.requests) == 1
