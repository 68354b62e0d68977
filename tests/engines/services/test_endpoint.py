import json
from base64 import b64encode
from urllib.parse import parse_qsl, unquote

import pytest

from engines.listing import Hit, SearchFailed
from engines.refusal import Refusal
from engines.services import adapters, checked_settings
from tests.engines.services.own_engine import ask, own_engine

AWKWARD = [
    'say "hi" \\ \\" \\u0041',
    "a&size=1#b?c=d+e %41 100%",
    "..",
    "../../admin",
    "@other.example/",
    "two\r\nX-Lines: yes\t",
    "{key} {offset} {query} {{x}}",
    "猫🐈",
]
KEY = "s3cr3t/+key=="


@pytest.fixture
def engine(monkeypatch):
    with own_engine(monkeypatch) as engine:
        yield engine


def search(engine, path="/s?q={query}", query="cat", depth=10, **values):
    usual = {"address": engine.base + path, "rows": "results", "image": "url"}
    return ask("endpoint", usual | values, query, depth)


def rows(numbers):
    return [{"url": f"https://pictures.test/{number}"} for number in numbers]


def numbers(listing):
    return [int(hit.image_url.rpartition("/")[2]) if hit.image_url else None for hit in listing.hits]


def by_offset(have, cap=1000):
    def answer(request):
        start, size = int(request.params["from"]), min(cap, int(request.params["n"]))
        return {"results": rows(range(have)[start : start + size]), "total": have}

    return answer


def paged(engine, depth=10, **values):
    return search(engine, "/s?q={query}&from={offset}&n={size}", depth=depth, page_size="4", **values)


@pytest.mark.parametrize("query", AWKWARD)
def test_a_query_arrives_as_the_same_text_wherever_it_goes(engine, query):
    engine.answer = {"results": []}
    body = '{"bare": {query}, "inside": "about {query}!", "n": {size}, "deep": {"q":{query}}}'
    path = '/s/{query}/all?q={query}&source={"q": "{query}"}&k={key}'
    search(engine, path, query, body=body, headers="X-Query: {query}", key=KEY)
    search(engine, "/s", query, body="q={query}\nlang=tr&n={size}", body_format="form")
    first, form = engine.requests
    assert [unquote(step) for step in first.path.split("/")] == ["", "s", query, "all"]
    assert ".." not in first.path
    assert [name for name, _ in first.pairs] == ["q", "source", "k"]
    assert (first.params["q"], first.params["k"]) == (query, KEY)
    assert json.loads(first.params["source"]) == {"q": query}
    assert json.loads(first.body) == {
        "bare": query,
        "inside": f"about {query}!",
        "n": 10,
        "deep": {"q": query},
    }
    assert unquote(first.headers["X-Query"]) == query
    assert (first.method, first.headers["Content-Type"]) == ("POST", "application/json")
    assert parse_qsl(form.body) == [("q", query), ("lang", "tr"), ("n", "10")]
    assert form.headers["Content-Type"] == "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"address": "https://{query}.engine.test/"}, "part of the host"),
        ({"address": "https://engine.test{query}"}, "part of the host"),
        ({"address": "{query}"}, "web address"),
        ({"headers": "Host: {query}"}, "cannot be set"),
        ({"address": "https://engine.test/"}, "does not use the query"),
        ({"address": "https://engine.test/#q={query}"}, "Nothing after"),
        ({"address": "https://engine.test/?q={query}&n={limit}"}, "{limit} .* no placeholder"),
        ({"body": '{"q": "{{query}}"}'}, "no placeholder"),
        ({"body": '{"q": "{query}",}'}, "JSON is not valid"),
        ({"body": '{"query": "{ find(q: \\"{query}\\") {id} }"}'}, "make it a variable"),
        ({"address": "https://me:hunter2@engine.test/?q={query}"}, "login"),
        ({"address": "https://engine.test/?q={query}&api_key=hunter2"}, "Write {key} in its place"),
        ({"address": "https://engine.test/?key=hunter2hunter2&q={query}"}, "Write {key}"),
        ({"headers": "Authorization: Bearer hunter2"}, "Write {key}"),
        ({"headers": "X-Api-Key: hunter2"}, "Write {key}"),
        ({"body": '{"password": "hunter2"}'}, "Write {key}"),
        ({"image": "https://cdn.test/{id}?token=hunter2hunter2"}, "seems to hold a key"),
        ({"headers": "hunter2"}, "Line 1 of the headers"),
        ({"headers": "X-Key: {key}"}, "is empty"),
        ({"key": "hunter2"}, "where the key goes"),
        ({"password": "hunter2"}, "needs a user"),
        ({"image": ""}, "“image” or “thumbnail”"),
        ({"kind": "documents"}, "“page” or “text”"),
        ({"page_size": "0"}, "whole number"),
        ({"base": "pictures/"}, "must start with"),
    ],
)
def test_settings_that_cannot_work_or_would_leak_are_refused(values, message):
    usual = {"address": "https://engine.test/?q={query}", "image": "url"}
    with pytest.raises(Refusal, match=message) as refusal:
        checked_settings(adapters()["endpoint"], usual | values)
    assert "hunter2" not in str(refusal.value)


def test_words_that_only_look_like_keys_are_let_through():
    values = {
        "address": "https://engine.test/?sort_key=created_at&key=title&secret=false&keyword=landscape2020",
        "body": '{"query": "query($q: String) { find(q: $q) {id url} }", "variables": {"q": "{query}"}}',
        "image": "url",
    }
    assert checked_settings(adapters()["endpoint"], values).items() >= values.items()


def test_credentials_are_sent_but_never_kept(engine):
    engine.answer = lambda request: {"results": rows([1]), "echo": dict(request.headers)}
    listing = search(engine, headers="X-Key: {key}", key=KEY, user="me", password="pass wörd")
    token = b64encode("me:pass wörd".encode()).decode()
    assert (engine.requests[0].headers["X-Key"], engine.requests[0].headers["Authorization"]) == (
        KEY,
        f"Basic {token}",
    )
    assert b"echo" in listing.replies[0].body
    assert not any(secret in repr(listing) for secret in (KEY, token, "pass w"))


def test_fields_may_be_nested_listed_dotted_missing_or_made(engine):
    engine.answer = {
        "data": {
            "hit.count": "4",
            "items": [
                {
                    "id": 0,
                    "media": [{"url": None}, {"url": "//cdn.test/a.jpg"}],
                    "dc.title": ["R&amp;D <mark>cat</mark>", "second"],
                    "about": {"text.en": ["one", "vector<int>"]},
                    "link": "../item/0",
                },
                None,
                {"dc.title": "no address", "link": "javascript:alert(1)"},
                {"id": "a b/c#d", "old": "/b.jpg"},
            ],
        }
    }
    paths = {"id": "id", "image": "media[*].url | old", "thumbnail": "https://cdn.test/{id}.jpg?of={id}"}
    paths |= {"title": "dc.title", "snippet": "about.text.en", "page": "link", "total": "data.hit.count"}
    listing = search(engine, "/api/v1/{query}", rows="$.data.items", **paths)
    assert listing.hits == [
        Hit(
            "https://cdn.test/a.jpg",
            "https://cdn.test/0.jpg?of=0",
            f"{engine.base}/api/item/0",
            "R&D cat",
            "one … vector<int>",
            "0",
        ),
        Hit(),
        Hit(),
        Hit(f"{engine.base}/b.jpg", "https://cdn.test/a%20b/c%23d.jpg?of=a%20b%2Fc%23d", document="a b/c#d"),
    ]
    assert listing.total == 4
    assert listing.warnings == ["2 of the results came with nothing to look at. They keep their ranks."]


def test_the_reply_may_be_a_bare_list_of_relative_addresses(engine):
    engine.answer = ["1", "2"]
    listing = search(engine, rows="", image=".", base="https://cdn.test/full/")
    assert [hit.image_url for hit in listing.hits] == ["https://cdn.test/full/1", "https://cdn.test/full/2"]


def test_documents_without_a_page_bring_their_text(engine):
    engine.answer = {"results": [{"body": "<p>One\n&amp; all</p><p>Two</p>"}, {"body": "a < b\n\nc"}]}
    first, second = search(engine, kind="documents", image="", text="body").hits
    assert (first.text, second.text) == ("One & all\nTwo", "a < b\nc")
    assert len({first.document, second.document, ""}) == 3


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"data": {"items": rows([1])}, "took": 3}, "no list at the rows path “results”.*took.*data.items"),
        ({"total": 0}, "no list at the rows path"),
        ({"results": None}, "no list at the rows path"),
        ({"results": [{"media": {"src": "a.jpg"}}]}, "image path “url”.*have: media.src"),
        ({"results": [], "error": {"message": "index is closed"}}, "index is closed"),
        ({"results": rows([1]), "errors": [{"message": "a shard is down"}]}, "a shard is down"),
        ({"results": rows([1]), "timed_out": True}, "only part"),
        ({"results": [], "total": 7}, "counts 7 results, but gave none"),
        (b"<html>Please sign in</html>", "JSON"),
    ],
)
def test_what_is_not_a_list_is_never_an_empty_one(engine, reply, message):
    engine.answer = reply
    with pytest.raises(SearchFailed, match=message):
        search(engine, total="total")


@pytest.mark.parametrize("nothing", [[], None])
def test_an_empty_list_is_one(engine, nothing):
    engine.answer = {"results": nothing, "total": 0}
    listing = paged(engine, total="total")
    assert (listing.hits, listing.total, listing.warnings, len(engine.requests)) == ([], 0, [], 1)


def test_a_lesser_path_that_finds_nothing_is_a_warning(engine):
    engine.answer = {"results": rows([1])}
    assert search(engine, title="titel", total="n").warnings == [
        "There is no hit count at the path “n”.",
        "No result has anything at the title path “titel”.",
    ]


@pytest.mark.parametrize("total", ["total", ""])
@pytest.mark.parametrize(("have", "cap"), [(50, 4), (50, 3), (8, 4), (6, 4), (4, 4), (2, 4)])
def test_paging_reaches_the_depth_or_the_end(engine, have, cap, total):
    engine.answer = by_offset(have, cap)
    listing = paged(engine, total=total)
    assert (numbers(listing), listing.warnings) == (list(range(min(have, 10))), [])
    assert listing.total == (have if total else None)


def test_pages_and_ranks_count_from_one_or_from_nought(engine):
    engine.answer = lambda request: {"results": rows(range(int(request.params["r"]), 99)[:4])}
    search(engine, "/?q={query}&p={page}&z={page0}&r={rank}", depth=8, page_size="4")
    assert [[each.params[name] for name in "pzr"] for each in engine.requests] == [list("101"), list("215")]


def test_a_page_of_gaps_moves_no_later_result(engine):
    listed = [*rows(range(4)), {}, {}, {}, {}, *rows([8]), {}]
    engine.answer = lambda request: {"results": listed[int(request.params["from"]) :][:4]}
    assert numbers(paged(engine)) == [0, 1, 2, 3, None, None, None, None, 8, None]


def test_a_count_of_one_page_does_not_cut_the_list_short(engine):
    engine.answer = lambda request: {**by_offset(50)(request), "total": 4}
    listing = paged(engine, total="total")
    assert (numbers(listing), listing.total) == (list(range(10)), None)


def test_an_engine_that_ignores_paging_fails(engine):
    engine.answer = {"results": rows(range(4))}
    with pytest.raises(SearchFailed, match="same as page 1"):
        paged(engine)


def test_a_missing_page_ends_the_list_only_after_a_short_one(engine):
    def until(have):
        return lambda request: (
            by_offset(have)(request) if int(request.params["from"]) < have else (404, {}, {})
        )

    engine.answer = until(6)
    listing = paged(engine)
    assert numbers(listing) == list(range(6))
    assert "taken to end" in listing.warnings[0]
    engine.answer = until(8)
    with pytest.raises(SearchFailed, match="Page 3 failed") as failure:
        paged(engine)
    assert not failure.value.hopeless


def test_a_list_that_ends_before_its_count_says_so(engine):
    engine.answer = lambda request: {**by_offset(6)(request), "total": 900}
    assert paged(engine, total="total").warnings == [
        "The engine counts 900 results, but gave none after rank 6."
    ]


@pytest.mark.parametrize(("have", "cap"), [(4, 4), (8, 4), (3, 3)])
def test_rows_that_stop_after_a_full_page_and_before_their_count_are_no_list(engine, have, cap):
    engine.answer = lambda request: {**by_offset(have, cap)(request), "total": 900}
    with pytest.raises(SearchFailed, match=f"counts 900 results, but gave none after rank {have}"):
        paged(engine, total="total")


def test_without_paging_it_is_asked_once(engine):
    engine.answer = {"results": rows(range(4)), "total": 900}
    listing = search(engine, total="total")
    assert (numbers(listing), len(engine.requests)) == ([0, 1, 2, 3], 1)
    (warning,) = listing.warnings
    assert "counts 900 results, but gave 4" in warning
    assert search(engine, total="total", depth=3).warnings == []
