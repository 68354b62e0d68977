import csv
import json
import re

import pytest

from engines.listing import Hit, SearchFailed
from engines.refusal import Refusal
from engines.services import adapters, checked_settings, read_reply
from tests.engines.services.own_engine import ask, own_engine
from tests.real_data import real_data

KEY = "c2VjcmV0LWtleQ=="
AWKWARD = '{!lucene}*:* AND (a OR -b) NOT "c\\" ${x} /r/ ANDES &rows=1#\n猫🐈'
every_engine = pytest.mark.parametrize("name", ["endpoint", "elasticsearch", "opensearch", "solr"])


@pytest.fixture
def engine(monkeypatch):
    with own_engine(monkeypatch) as engine:
        yield engine


def elastic_reply(sources, total, start=0, **more):
    hits = [{"_id": str(number), "_source": source} for number, source in enumerate(sources, start)]
    shards = {"total": 2, "successful": 2, "skipped": 1, "failed": 0}
    return {"timed_out": False, "_shards": shards, "hits": {"total": total, "hits": hits}, **more}


def solr_reply(documents, total, start=0, **header):
    response = {"numFound": total, "start": start, "docs": documents}
    return {"responseHeader": {"status": 0, **header}, "response": response}


def window(request):
    asked = json.loads(request.body) if request.body else request.params
    return int(asked.get("from", asked.get("start"))), int(asked.get("size", asked.get("rows")))


def index_of(have):
    def answer(request):
        start, size = window(request)
        if start + size > 10_000:
            return 400, {"error": {"type": "x", "reason": "Result window is too large"}, "status": 400}, {}
        found = [
            {"id": str(n), "url": [f"https://pictures.test/{n}"]} for n in range(have)[start : start + size]
        ]
        if request.body:
            return elastic_reply(found, {"value": have, "relation": "eq"}, start)
        return solr_reply(found, have, start)

    return answer


def search(engine, name, query="cat", depth=10, **values):
    usual = {"address": engine.base, "image": "url", "page_size": "4", "key": KEY}
    if name == "endpoint":
        usual["address"] += "/?q={query}&start={offset}&rows={size}"
        usual |= {
            "rows": "response.docs",
            "total": "response.numFound",
            "id": "id",
            "headers": "X-Key: {key}",
        }
    else:
        usual["core" if name == "solr" else "index"] = "photos"
    return ask(name, usual | values, query, depth)


@every_engine
@pytest.mark.parametrize(("have", "starts"), [(50, [0, 4, 8]), (6, [0, 4]), (0, [0])])
def test_paging_and_an_empty_reply(engine, name, have, starts):
    engine.answer = index_of(have)
    listing = search(engine, name)
    assert listing.hits == [Hit(f"https://pictures.test/{n}", document=str(n)) for n in range(min(have, 10))]
    assert (listing.total, listing.warnings) == (have, [])
    assert [window(request)[0] for request in engine.requests] == starts


@every_engine
def test_a_bad_key(engine, name):
    engine.answer = (401, {"error": {"reason": f"unable to authenticate {KEY}"}, "status": 401}, {})
    with pytest.raises(SearchFailed, match="key or login") as failure:
        search(engine, name)
    assert failure.value.hopeless
    assert KEY in str(engine.requests[0].headers)
    assert KEY not in f"{failure.value} {failure.value.replies}"


@every_engine
def test_a_429_is_waited_out(engine, name):
    busy = (429, {}, {"Retry-After": "1"})
    engine.answer = lambda request: busy if len(engine.requests) == 2 else index_of(6)(request)
    assert len(search(engine, name).hits) == 6
    assert [window(request)[0] for request in engine.requests] == [0, 4, 4]


@every_engine
def test_a_time_out(engine, name, monkeypatch):
    monkeypatch.setenv("EVALSITE_SEARCH_TIMEOUT", "0.05")
    engine.answer = lambda request: engine.released.wait()
    with pytest.raises(SearchFailed, match="timed out"):
        search(engine, name)


@every_engine
def test_a_failure_on_page_two(engine, name):
    engine.answer = lambda request: (500, {}, {}) if window(request)[0] else index_of(50)(request)
    with pytest.raises(SearchFailed, match="Page 2 failed"):
        search(engine, name)


@pytest.mark.parametrize("name", ["elasticsearch", "solr"])
def test_an_exact_count_that_is_not_reached_is_a_failure(engine, name):
    engine.answer = lambda request: index_of(4 if window(request)[0] else 50)(request)
    with pytest.raises(SearchFailed, match="counts 50 results, but gave none after rank 4"):
        search(engine, name)


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("elasticsearch", elastic_reply([], 0, timed_out=True)),
        ("elasticsearch", elastic_reply([], 0, terminated_early=True)),
        ("elasticsearch", elastic_reply([], 0, _clusters={"total": 2, "skipped": 1})),
        ("opensearch", elastic_reply([], 0, _shards={"total": 2, "successful": 1, "failed": 1})),
        ("opensearch", elastic_reply([], 0, _shards={"total": 2, "successful": 1, "failed": 0})),
        ("solr", solr_reply([], 0, partialResults=True)),
    ],
)
def test_a_partial_reply_is_a_failure_live_and_recorded(engine, name, reply):
    engine.answer = reply
    with pytest.raises(SearchFailed, match="only part"):
        search(engine, name)
    with pytest.raises(SearchFailed, match="only part"):
        read_reply(json.dumps(reply).encode())


@pytest.mark.parametrize(("total", "kept"), [({"value": 10000, "relation": "gte"}, None), (7, 7)])
def test_a_lower_bound_is_no_hit_count(engine, total, kept):
    engine.answer = elastic_reply([{"url": "https://pictures.test/0"}], total)
    assert search(engine, "opensearch", depth=1).total == kept


def test_the_window_is_never_passed(engine):
    engine.answer = index_of(20_000)
    listing = search(engine, "elasticsearch", depth=10_001, page_size="6000")
    assert list(map(window, engine.requests)) == [(0, 6000), (6000, 4000)]
    assert "at most 10,000" in listing.warnings[0]


def test_elasticsearch_gets_the_query_as_text(engine):
    engine.answer = index_of(0)
    search(engine, "elasticsearch", AWKWARD, fields="title^2, caption")
    search(engine, "opensearch", AWKWARD, body='{"query": {"match": {"t": "{query}"}}, "size": 1, "from": 9}')
    usual, own = engine.requests
    assert (usual.method, usual.path) == ("POST", "/photos/_search")
    assert usual.headers["Authorization"] == f"ApiKey {KEY}"
    rest = {"track_total_hits": True, "from": 0, "size": 4}
    match = {"query": AWKWARD, "fields": ["title^2", "caption"]}
    assert json.loads(usual.body) == {"query": {"multi_match": match}, **rest}
    assert json.loads(own.body) == {"query": {"match": {"t": AWKWARD}}, **rest}


@pytest.mark.parametrize("address", ["", "/solr/"])
def test_solr_gets_the_query_without_any_syntax(engine, address):
    engine.answer = index_of(0)
    own = "fq=a:1\nfq=b:x&y\nrows=1"
    search(engine, "solr", AWKWARD, address=engine.base + address, fields="title^2,caption", parameters=own)
    (request,) = engine.requests
    sent = request.params["q"]
    assert re.sub(r"\\(.)", r"\1", sent) == AWKWARD
    unescaped = re.sub(r"\\.", "_", sent)
    assert not set(unescaped) & set('+-&|!(){}[]^"~*?:\\/')
    assert not set(unescaped.split()) & {"AND", "OR", "NOT"}
    assert request.path == "/solr/photos/select"
    assert request.params.items() >= {"defType": "edismax", "qf": "title^2 caption", "uf": "-*"}.items()
    assert [value for name, value in request.pairs if name in ("fq", "rows")] == ["a:1", "b:x&y", "4"]


@pytest.mark.parametrize("name", ["elasticsearch", "solr"])
def test_highlights_are_snippets_in_plain_text(engine, name):
    documents = [{"id": str(n), "body": ["One.", "Two."], "lead": "The lead"} for n in range(2)]
    cut = {"body": ["a <em>cat</em> &amp; dog", "more"]}
    if name == "solr":
        engine.answer = {**solr_reply(documents, 2), "highlighting": {"0": cut, "1": {}}}
    else:
        engine.answer = elastic_reply(documents, 2)
        engine.answer["hits"]["hits"][0]["highlight"] = cut
    listing = search(engine, name, kind="documents", image="", text="body", snippet="lead", highlight="body")
    assert [hit.snippet for hit in listing.hits] == ["a cat & dog … more", "The lead"]
    assert listing.hits[0].text == "One.\nTwo."
    (request,) = engine.requests
    assert request.params.get("hl.fl") == "body" or "body" in json.loads(request.body)["highlight"]["fields"]


def test_a_relative_address_needs_a_base(engine):
    engine.answer = solr_reply([{"id": "1", "url": "a.jpg"}], 1)
    with pytest.raises(SearchFailed, match="needs the base address"):
        search(engine, "solr")
    assert search(engine, "solr", base="https://cdn.test/").hits[0].image_url == "https://cdn.test/a.jpg"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"index": "../_cat"}, "not a path"),
        ({"body": '{"query": {"match_all": {}}}'}, "where the query goes"),
        ({"address": "https://engine.test/?pretty"}, "server’s alone"),
        ({"key": KEY, "user": "me"}, "not both"),
    ],
)
def test_settings_that_cannot_work_are_refused(values, message):
    usual = {"address": "https://engine.test", "index": "photos", "image": "url"}
    with pytest.raises(Refusal, match=message):
        checked_settings(adapters()["elasticsearch"], usual | values)


def test_a_recorded_reply_is_read_by_usual_field_names():
    document = {"id": 7, "imageUrl_s": ["https://a.test/7"], "title_t": "Seven", "link": "https://a.test/p"}
    reply = solr_reply([document], 31, start=30, params={"q": "cat \\(black\\)"})
    listing = read_reply(json.dumps(reply).encode())
    assert listing.hits == [Hit("https://a.test/7", "", "https://a.test/p", "Seven", document="7")]
    assert (listing.kind, listing.query, listing.first_rank, listing.total) == (
        "images",
        "cat (black)",
        31,
        31,
    )
    for url, kind in [("https://a.test/7.JPG", "images"), ("https://a.test/7", "documents")]:
        assert read_reply(json.dumps(elastic_reply([{"url": url}], 1)).encode()).kind == kind
    bare = read_reply(json.dumps(elastic_reply([{"odd": 1}], 1)).encode())
    assert bare.hits == [Hit(document="0")]
    assert "only by their ids" in bare.warnings[0]


@pytest.mark.parametrize(
    "reply",
    [
        {"error": {"type": "index_not_found_exception", "reason": "no such thing"}, "status": 404},
        {"responseHeader": {"status": 400}, "error": {"msg": "no such thing", "code": 400}},
    ],
)
def test_a_recorded_error_is_a_failure(reply):
    with pytest.raises(SearchFailed, match="no such thing"):
        read_reply(json.dumps(reply).encode())


def test_real_recordings_give_the_manifests_count_and_first_id():
    folder = real_data("engines")
    lines = (folder / "MANIFEST.tsv").read_text().splitlines()
    manifest = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    recordings = [row for row in manifest if row["file"].startswith(("solr/", "opensearch/"))]
    assert recordings
    for row in recordings:
        hits = read_reply((folder / row["file"]).read_bytes()).hits
        assert len(hits) == int(row["organic_results"])
        assert "".join(f"id:{hit.document}" for hit in hits[:1]) == row["first_result_url"]
