from base64 import b64encode

import pytest


def reply(*engines, failed=()):
    rows = [
        {"template": "images.html", "img_src": f"//pictures.example/{n}.jpg", "url": None, "engines": [name]}
        for n, name in enumerate(engines)
    ]
    return 200, {
        "query": "cat",
        "results": rows,
        "unresponsive_engines": [[name, "CAPTCHA"] for name in failed],
    }


def test_engines_are_sent_without_a_category(service):
    service.search(
        "searxng", 5, engines="Bing Images ", language="en-US", safe_search="strict", key="ada:pass word"
    )
    service.search("searxng", 5, kind="documents", time_range="day")
    named, general = service.requests
    usual = {"q": "cat", "format": "json", "pageno": "1"}
    assert named.params == usual | {"engines": "bing images", "language": "en-US", "safesearch": "2"}
    assert general.params == usual | {"categories": "general", "time_range": "day", "safesearch": "1"}
    assert named.headers["Authorization"] == f"Basic {b64encode(b'ada:pass word').decode()}"


def test_an_unknown_name_is_not_answered_by_other_engines(service):
    service.script(reply("flickr", "openverse"))
    failed = service.failure("searxng", engines="bnig images")
    assert (failed.hopeless, "from flickr, openverse" in str(failed)) == (True, True)


def test_a_name_that_gave_nothing_is_pointed_out(service):
    service.script(reply("flickr"), reply())
    listing = service.search("searxng", engines="flickr,bnig images")
    assert listing.hits[0].image_url == "https://pictures.example/0.jpg"
    assert "No result came from bnig images" in listing.warnings[0]


@pytest.mark.parametrize(
    ("answers", "engines"),
    [
        ([reply(failed=["flickr"])], ""),
        ([reply("flickr"), reply(failed=["flickr"])], "flickr"),
        ([reply("openverse", failed=["flickr"])], "flickr,openverse"),
    ],
)
def test_a_blocked_engine_is_a_failure(service, answers, engines):
    service.script(*answers)
    assert "flickr (CAPTCHA)" in str(service.failure("searxng", engines=engines))


def test_a_whole_category_is_kept_with_a_warning_of_what_it_lacks(service):
    service.script(reply("openverse", "pexels", failed=["flickr"]), reply())
    lacking, blend = service.search("searxng").warnings
    assert ("flickr (CAPTCHA)" in lacking, "blend" in blend) == (True, True)


def test_a_web_engine_does_not_pass_for_an_image_engine(service):
    assert "list no images" in str(service.failure("searxng", engines="google"))


@pytest.mark.parametrize("query", ["!g cat", "cat :fr", "!! cat", "cats <3"])
def test_a_query_with_a_command_is_not_sent(service, query):
    assert "as a command" in str(service.failure("searxng", query=query))
    assert not service.requests


def test_signs_that_are_no_commands_pass(service):
    assert service.search("searxng", 1, query="Yahoo! 3:2 :) a < b").hits
