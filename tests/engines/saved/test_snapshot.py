import json
from datetime import UTC, datetime
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.listing import SearchFailed
from engines.saved import Blocked, read_saved
from engines.saved.snapshot import read_snapshot
from engines.saved.snapshot_order import Box, visual_order
from tests.snapshots import PIXELS, snapshot, tile

BING = "https://www.bing.com/images/search?q=rose&cvid=SECRET"


def titles(listing):
    return [hit.title for hit in listing.hits]


@given(st.data(), st.booleans(), st.sampled_from([0, 0.5, 1]))
def test_rows_are_read_across_however_they_are_aligned(data, right_to_left, alignment):
    sizes = st.tuples(st.integers(20, 300), st.integers(20, 300))
    boxes, top = [], 0
    for row in data.draw(st.lists(st.lists(sizes, min_size=1, max_size=6), max_size=6)):
        tallest, left = max(height for _, height in row), 0
        for width, height in row:
            x = -left - width if right_to_left else left
            boxes.append(Box(x, top + int((tallest - height) * alignment), width, height))
            left += width
        top += tallest
    mixed = data.draw(st.permutations(boxes))
    assert [mixed[at] for at in visual_order(mixed, right_to_left=right_to_left)] == boxes


@given(st.data(), st.lists(st.integers(5, 20), max_size=40))
def test_masonry_is_read_in_the_order_that_it_was_filled(data, heights):
    boxes, columns = [], [0, 0, 0, 0]
    for height in heights:
        at = columns.index(min(columns))
        boxes.append(Box(at * 210, columns[at], 200, height * 20 - 10))
        columns[at] += height * 20
    mixed = data.draw(st.permutations(boxes))
    assert [mixed[at] for at in visual_order(mixed)] == boxes


def test_a_grid_is_cut_to_the_depth_and_nothing_private_is_kept():
    listing = read_saved(snapshot(9, depth=5))
    assert titles(listing) == [f"Chair {n}" for n in range(1, 6)]
    assert (listing.engine, listing.query, listing.warnings) == ("shop.example", "chairs", [])
    assert listing.captured_at == datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)
    assert listing.hits[0].thumbnail_url == PIXELS
    assert "SECRET" not in repr(listing)


def test_short_lists_later_pages_and_missing_pictures_are_said():
    tiles = [tile(1), tile(2, image="", picture=0), tile(3)]
    listing = read_snapshot(snapshot(tiles=tiles, url="https://shop.example/?q=a&page=3"))
    assert titles(listing) == ["Chair 1", "Chair 2", "Chair 3"]
    for words in ("page 3", "No picture came for 1", "Only 3 of 100"):
        assert words in " ".join(listing.warnings)


def test_a_link_to_a_picture_is_the_original_but_a_wiki_page_is_not():
    links = ["https://a.example/full/1.JPG?v=2", "https://a.example/wiki/File:2.jpg"]
    first, second = read_snapshot(
        snapshot(tiles=[tile(n, link=link) for n, link in enumerate(links, 1)])
    ).hits
    assert (first.image_url, second.image_url, second.page_url) == (links[0], tile(2)["image"], links[1])


def bing_tile(n, top):
    about = escape(
        json.dumps({"murl": f"https://a.example/{n}.jpg", "purl": "https://a.example/", "t": f"{n}"})
    )
    box = "" if top is None else f'data-evalsite-box="0 {top} 90 90"'
    return f'<div {box}><a class=iusc m="{about}"><img {box} data-evalsite-picture={n % 2}></a></div>'


def test_an_engines_results_follow_their_places_and_not_the_markup():
    html = "".join(bing_tile(n, top) for n, top in enumerate([200, None, 0, 100, None], 1))
    listing = read_snapshot(snapshot(0, url=BING, html=f"<p>someone@mail.example</p>{html}"))
    assert titles(listing) == ["3", "4", "1", "5"]
    assert [hit.thumbnail_url for hit in listing.hits] == [PIXELS, "", PIXELS, ""]
    assert "hid 1 of its results" in " ".join(listing.warnings)
    assert "someone@" not in repr(listing)
    assert "SECRET" not in repr(listing)


def test_an_engines_unknown_layout_falls_back_on_the_grid_and_says_so():
    listing = read_snapshot(snapshot(url=BING, html="<p>All new"))
    assert len(listing.hits) == 6
    assert "layout of the engine is unknown" in " ".join(listing.warnings)


@pytest.mark.parametrize(
    "page",
    [
        {"url": BING, "html": "<div class=captcha></div>"},
        {"title": "Just a moment..."},
        {"title": "Robot Check"},
    ],
)
def test_a_block_page_is_no_list_even_with_a_grid_of_pictures(page):
    with pytest.raises(Blocked, match="block page"):
        read_snapshot(snapshot(9, **page))


def test_a_search_for_captchas_is_no_block_page():
    assert read_snapshot(snapshot(title="captcha - shop", url="https://shop.example/?q=CAPTCHA")).hits


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (snapshot(0), "not taken for an empty list"),
        (snapshot()[:-30], "cut off"),
        (snapshot(version=2), "not of version 1"),
        (snapshot(2001), "“tiles”"),
        (snapshot(cookies="x"), "“cookies”"),
        (snapshot(depth="5"), "“depth”"),
        (snapshot(url="https://a\0b.example/"), "“url”"),
        (snapshot(captured_at="0001-01-01T00:00:00+09:00"), "“captured_at”"),
        (snapshot(tiles=[tile(1, link="javascript:alert(1)")]), "“tiles.0.link”"),
        (snapshot(tiles=[tile(1, image="../../secret.jpg")]), "“tiles.0.image”"),
        (snapshot(tiles=[tile(1, box=[1, 2, 3])]), "“tiles.0.box”"),
        (snapshot(tiles=[tile(1, picture=2)]), "no such picture"),
        (
            snapshot(pictures=[{"address": "", "pixels": "data:image/svg+xml;base64,AAAA"}]),
            "“pictures.0.pixels”",
        ),
        (
            snapshot(300, pictures=[{"address": "", "pixels": PIXELS[:23] + "A" * 200_000}] * 2),
            "more than 50 MB",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(data, message):
    with pytest.raises(SearchFailed, match=message):
        read_snapshot(data)


@pytest.mark.parametrize("data", [b"", b"query,rank", b"[1]", b'{"results": ["evalsite-snapshot"]}'])
def test_other_files_are_left_to_other_readers(data):
    assert read_snapshot(data) is None
