import csv
import json

import pytest

from engines.listing import Hit, SearchFailed
from engines.services import read_reply
from tests.real_data import real_data

PHOTO = {"id": "7", "owner": "1@N0", "title": "Çay & simit", "url_l": "https://pictures.example/7.jpg"}
FLICKR = json.dumps(
    {"stat": "ok", "photos": {"page": 3, "perpage": "10", "total": "21", "photo": [PHOTO]}},
    ensure_ascii=False,
)
FLICKR_XML = """<?xml version="1.0" encoding="utf-8" ?>
<rsp stat="ok"><photos page="3" perpage="10" total="21">
<photo id="7" owner="1@N0" title="Çay &amp; simit" url_l="https://pictures.example/7.jpg"/></photos></rsp>"""
LIVE_SETTINGS = {
    "searxng/2026-08-web.json": {"kind": "documents"},
    "serpapi/2025-09-google-web-matcha.json": {"engine": "google"},
    "serpapi/2025-09-google-light-coffee.json": {"engine": "google"},
    "serpapi/2023-01-yandex-images.json": {"engine": "yandex_images"},
    "brave/2025-web-hello-world.json": {"kind": "documents"},
    "brave/2024-01-web-facebook.json": {"kind": "documents"},
}


def read(reply):
    return read_reply(json.dumps(reply).encode())


def recordings():
    with real_data("engines/MANIFEST.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    replies = [row for row in rows if row["file"].endswith((".json", ".xml"))]
    assert replies
    return [(row, real_data(f"engines/{row['file']}").read_bytes()) for row in replies]


def assert_as_in_manifest(listing, row):
    assert len(listing.hits) == int(row["organic_results"]), row["file"]
    for hit in listing.hits[:1]:
        address = hit.image_url if listing.kind == "images" else hit.page_url
        assert row["first_result_url"] in (address, f"id:{hit.document}"), row["file"]


def test_every_real_recording_gives_its_count_and_first_result():
    for row, data in recordings():
        if "error" in row["file"]:
            with pytest.raises(SearchFailed, match=row["notes"]):
                read_reply(data)
        else:
            assert_as_in_manifest(read_reply(data), row)


def test_real_recordings_give_the_same_when_served(service):
    for row, data in recordings():
        name = row["file"].partition("/")[0]
        if name in ("solr", "opensearch") or "page2" in row["file"] or "array-only" in row["file"]:
            continue
        service.script((200, data))
        if "error" in row["file"]:
            assert row["notes"] in str(service.failure(name))
        else:
            listing = service.search(
                name, len(read_reply(data).hits) or 1, **LIVE_SETTINGS.get(row["file"], {})
            )
            assert_as_in_manifest(listing, row)
            assert listing.replies[0].body == data


@pytest.mark.parametrize(
    ("name", "files", "size"),
    [
        ("commons", ["2021-images-cat.json", "2021-videos-cat-page2.json"], 40),
        ("openverse", ["2022-03-galah.json", "2022-09-cat-page2.json"], 20),
    ],
)
def test_a_real_second_page_follows_a_first(service, name, files, size):
    pages = [real_data(f"engines/{name}/{file}").read_bytes() for file in files]
    service.script(*((200, page) for page in pages))
    second = read_reply(pages[1])
    assert second.first_rank == size + 1
    assert service.search(name, 2 * size).hits[size:] == second.hits


@pytest.mark.parametrize("text", [FLICKR, f"jsonFlickrApi({FLICKR})\n", FLICKR_XML])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_every_form_of_a_reply_reads_alike(text, encoding):
    listing = read_reply(text.encode(encoding))
    assert listing.hits == [Hit(PHOTO["url_l"], "", "https://www.flickr.com/photos/1@N0/7", "Çay & simit")]
    assert (listing.engine, listing.first_rank, listing.total) == ("Flickr", 21, 21)
    assert listing.replies[0].body == text.encode()


def test_another_encoding_is_refused_and_not_misread():
    with pytest.raises(SearchFailed, match="Save it as UTF-8"):
        read_reply(FLICKR.encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_keys_in_a_recording_are_not_kept(encoding):
    reply = {
        "search_metadata": {"status": "Success", "note": "asked with first-key-123"},
        "search_parameters": {"engine": "google", "q": "tea", "api_key": "first-key-123"},
        "organic_results": [{"link": "https://tea.example/"}],
        "serpapi_pagination": {"next": "https://serpapi.com/search?api_key=second-key-456&start=10"},
    }
    listing = read_reply(json.dumps(reply).encode(encoding))
    assert "-key-" not in repr(listing)
    assert json.loads(listing.replies[0].body)["serpapi_pagination"]["next"].endswith("=REMOVED&start=10")


def test_rows_saved_alone_are_read():
    row = {
        "position": 101,
        "original": "https://a.example/1.jpg",
        "source": "https://a.example/",
        "link": "https://b.example/",
    }
    images = read([row])
    assert (images.first_rank, images.hits) == (101, [Hit(row["original"], page_url=row["source"])])
    assert read([{"position": 1, "link": row["link"], "displayed_link": "b"}]).kind == "documents"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b'{"error": {"code": "ratelimited", "info": "Slow down"}}', "Commons reports the error ratelimited"),
        (b'{"detail": "Request was throttled."}', "error message, not its results: Request was throttled"),
        (b'{"error": "Invalid API key."}', "error message, not its results: Invalid API key"),
        (b'{"search_metadata": {"status": "Error"}, "error": "No luck"}', "failed at SerpApi: No luck"),
        (b'{"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}', "accept the key"),
        (
            b'{"query": "a", "results": [], "unresponsive_engines": [["bing", "timeout"]]}',
            "no answer from bing",
        ),
        (b'<rsp stat="fail"><err code="100" msg="Invalid API Key"/></rsp>', "Flickr did not accept the key"),
        (b'{"type": "images", "results": [1]}', "not a list of results"),
    ],
)
def test_a_recorded_failure_is_not_an_empty_list(data, reason):
    with pytest.raises(SearchFailed, match=reason):
        read_reply(data)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"query,rank\ncat,1\n",
        b"<html></html>",
        b"[]",
        b"{}",
        b"7",
        b'[{"query": "cat"}]',
        b"\xff\xd8\xff",
    ],
)
def test_other_files_are_left_to_other_readers(data):
    assert read_reply(data) is None
