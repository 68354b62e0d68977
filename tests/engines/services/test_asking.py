import asyncio
import json
import time
from base64 import b64encode
from dataclasses import replace
from email.utils import formatdate
from html import escape
from urllib.parse import quote, quote_plus

import pytest

from engines.listing import Hit, Listing, SearchFailed
from engines.refusal import Refusal
from engines.services import checked_settings
from engines.services.adapter import Adapter, Setting, address_setting
from engines.services.fields import from_html, plain
from engines.services.pacing import Pace
from engines.services.paging import joined
from engines.services.secrets import Secrets
from tests.engines.services.asked import ADAPTERS, first, titles, with_asker
from tests.search_host import SILENCE, SearchHost

AWKWARD = 'p@ss/w+rd "ü"&=1'


def own(search, **values):
    adapter = Adapter("own", "Own", "images", search, (Setting("key", "Key", secret=True),))
    return with_asker(lambda asker: asker.search(adapter, values, "cat", 2))


def test_a_wait_may_be_given_as_a_date(service, monkeypatch):
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.001")
    service.script((503, {}, {"retry-after": formatdate(time.time() + 60, usegmt=True)}), None)
    service.search("flickr")
    assert service.requests[1].at - service.requests[0].at >= 0.055


def test_a_long_wait_ends_all_searches_without_another_request(service):
    service.script((429, {}, {"Retry-After": 3600}))
    for failed in service.several("commons", 4, together=True):
        assert (failed.hopeless, "Try again in 60 minutes, after 20" in str(failed)) == (True, True)
    assert len(service.requests) == 1


def test_faults_are_tried_again_with_growing_waits(service, monkeypatch):
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.01")
    service.script((500, {}), (502, b"<html>"), (503, {}), None)
    listing = service.search("flickr", 3)
    times = [request.at for request in service.requests]
    assert all(times[n + 1] - times[n] >= 0.01 * 2**n for n in range(3))
    assert (titles(listing), len(listing.replies)) == (first(3), 1)


def test_a_time_out_is_tried_once_more(service, monkeypatch):
    monkeypatch.setenv("EVALSITE_SEARCH_TIMEOUT", "0.5")
    service.script(SILENCE, None)
    assert titles(service.search("flickr", 3)) == first(3)


def test_a_service_that_keeps_failing_is_left_alone(service):
    service.script((500, {}))
    assert [failed.hopeless for failed in service.several("flickr", 7)] == [False] * 4 + [True] * 3
    assert len(service.requests) == 5 * 4


def test_a_rate_holds_across_searches_but_not_across_services(service, monkeypatch):
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.005")
    usual = (*ADAPTERS["commons"].settings[:-1], address_setting(service.base))
    slow = replace(ADAPTERS["commons"], settings=usual, pace=Pace(per_minute=2))
    started = time.monotonic()
    with_asker(
        lambda asker: asyncio.gather(
            *(asker.search(slow, {}, "cat", 1) for _ in range(3)),
            asker.search(ADAPTERS["flickr"], service.settings("flickr"), "cat", 1),
        )
    )
    assert service.requests[3].path == "/w/api.php"
    assert service.requests[3].at - started >= 0.3


def test_searches_at_once_keep_their_own_replies(service):
    listings = with_asker(
        lambda asker: asyncio.gather(
            *(asker.search(ADAPTERS["searxng"], service.settings("searxng"), word, 40) for word in "abc")
        )
    )
    asked = [[json.loads(reply.body)["query"] for reply in listing.replies] for listing in listings]
    assert asked == [["a", "a"], ["b", "b"], ["c", "c"]]


def test_a_key_follows_no_redirect(service):
    with SearchHost() as other:
        service.script((302, b"", {"Location": f"{other.base}/res/v1/images/search"}))
        assert "redirect" in str(service.failure("brave"))
    assert not other.requests


def test_a_private_address_must_be_allowed(service):
    with pytest.raises(SearchFailed, match="EVALSITE_FETCH_ALLOW") as caught:
        with_asker(
            lambda asker: asker.search(ADAPTERS["brave"], service.settings("brave"), "cat", 1), allow=()
        )
    assert (caught.value.hopeless, service.requests) == (True, [])


def test_a_huge_reply_is_not_read(service):
    service.script((200, b"{}", {"Content-Length": 21_000_000}))
    assert "20 MB" in str(service.failure("brave"))


def test_an_adapter_can_post(service):
    async def search(asker, values, query, depth):
        answer = await asker.request(
            f"{service.base}/?a=1", params={"b": 0}, json={"q": query}, headers={"accept": "x/y"}
        )
        return Listing("images", [Hit(title=title) for title in answer.json()])

    service.script((200, ["a", "b", "c"]))
    assert titles(own(search)) == ["a", "b"]
    (sent,) = service.requests
    assert (sent.method, sent.params, json.loads(sent.body)) == ("POST", {"a": "1", "b": "0"}, {"q": "cat"})
    assert (sent.headers["Content-Type"], sent.headers.get_all("Accept")) == ("application/json", ["x/y"])


@pytest.mark.parametrize(
    "outcome",
    [
        KeyError(f"no {AWKWARD}"),
        Refusal(f"{'x' * 290}{AWKWARD}{'y' * 900}"),
        SystemExit(1),
        None,
        Listing("documents", []),
        Listing("images", [{"title": "a"}]),
        Listing("images", [Hit(title=None)]),
        Listing("images", [], total="many"),
    ],
)
def test_the_mistakes_of_an_adapter_fail_its_search(outcome):
    async def search(*arguments):
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    with pytest.raises(SearchFailed) as caught:
        own(search, key=AWKWARD)
    assert "p@ss" not in str(caught.value)
    assert len(str(caught.value)) < 700


def test_a_key_is_taken_out_of_hits_and_settings():
    async def search(*arguments):
        url = f"https://pictures.example/1?key={quote(AWKWARD)}"
        return Listing("images", [Hit(url)], settings={"sent": url})

    listing = own(search, key=AWKWARD)
    assert listing.hits[0].image_url == listing.settings["sent"] == "https://pictures.example/1?key=REMOVED"
    assert listing.warnings == ["A key or password was taken out of 1 of the results."]


@pytest.mark.parametrize(
    "spelled",
    [
        AWKWARD,
        quote(AWKWARD),
        quote_plus(AWKWARD).lower(),
        quote(quote(AWKWARD, safe="")),
        json.dumps(AWKWARD)[1:-1].replace("/", "\\/").replace("&", "\\u0026"),
        json.dumps(AWKWARD, ensure_ascii=False)[1:-1],
        escape(AWKWARD),
    ],
)
def test_a_secret_is_found_in_any_spelling(spelled):
    assert Secrets([AWKWARD]).text(f"<{spelled}>") == "<REMOVED>"


@pytest.mark.parametrize("user", ["", "a", "ab", "abc"])
def test_a_password_is_found_in_a_basic_login(user):
    login = b64encode(f"{user}:{AWKWARD}".encode()).decode()
    before, after = Secrets([AWKWARD]).text(login).split("REMOVED")
    assert len(before) <= (len(user) + 1) * 4 // 3 + 1
    assert len(after) <= 1


def test_a_key_is_taken_out_of_a_reply_in_utf_16(service):
    service.script((400, '{"error": "çay: hush-hush-1"}'.encode("utf-16")))
    (reply,) = service.failure("serpapi", key="hush-hush-1").replies
    assert reply.body.decode() == '{"error": "çay: REMOVED"}'


def test_a_short_secret_is_not_cut_out_of_words():
    assert Secrets(["cat"]).text("category=cat&x%3Dcat bobcat") == "category=REMOVED&x%3DREMOVED bobcat"


@pytest.mark.parametrize(
    ("pages", "expected", "warning"),
    [
        (["aab", "cd"], "aabcd", None),
        (["abc", "cde", "f"], "abcdef", "Page 2 repeated 1 of the earlier results"),
        (["abc", "c", "d"], "abcd", "Page 2 repeated 1 of the earlier results"),
        (["abcd", "efgha"], "abcdefg", None),
    ],
)
def test_pages_that_overlap_neither_double_nor_shift_in_silence(pages, expected, warning):
    async def served():
        for number, page in enumerate(pages):
            yield Listing("images", [Hit(name, f"thumbnail {number}") for name in page])

    listing = asyncio.run(joined(served(), 7))
    assert "".join(hit.image_url for hit in listing.hits) == expected
    assert [said.startswith(warning) for said in listing.warnings] == ([True] if warning else [])


def test_text_loses_markup_but_not_signs():
    assert from_html("a<br>b <b>c</b>d &lt;i&gt; &#x27;<script>x</script>") == "a b cd <i> '"
    assert plain("<b>vector</b><int> R&D &amp; a&copy=1 \ue000b\ue001") == "vector<int> R&D & a&copy=1 b"


def test_settings_are_trimmed_and_made_whole():
    values = checked_settings(ADAPTERS["brave"], {"key": " k\n", "region": ""})
    assert (values["key"], values["region"], values["address"]) == ("k", "US", "https://api.search.brave.com")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"key": ""}, "“key” of Brave is needed"),
        ({"key": "hush\nhush"}, "“key” of Brave holds a line break"),
        ({"kind": "hush"}, "“kind” of Brave must be one of images, documents"),
        ({"colour": "hush"}, "no setting “colour”"),
        ({"address": "hush.example"}, "starts with https://"),
        ({"address": "https://ada:hush@search.example"}, "must not hold a login"),
        ({"address": "https://search.example/search.json?api_key=hush"}, "seems to hold a key"),
    ],
)
def test_a_refusal_names_the_setting_and_not_its_value(values, reason):
    with pytest.raises(Refusal, match=reason) as caught:
        checked_settings(ADAPTERS["brave"], {"key": "k"} | values)
    assert "hush" not in str(caught.value)
