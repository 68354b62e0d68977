import json
import re

import pytest

from engines.listing import Hit
from engines.saved import NEXT_PAGE, Blocked, UnknownLayout, read_page, read_saved
from tests import saved_pages as made
from tests.saved_pages import image, small, source, title

TWELVE = range(1, 13)
IMAGES = {
    made.google_2015: "Google Images",
    made.google_2017: "Google Images",
    made.google_2020: "Google Images",
    made.google_2023: "Google Images",
    made.google_light: "Google Images",
    made.google_desktop: "Google Images",
    made.bing_full: "Bing Images",
    made.bing_basic: "Bing Images",
    made.yandex_2018: "Yandex Images",
    made.yandex_state: "Yandex Images",
    made.yahoo_tiles: "Yahoo Images",
    made.yahoo_links: "Yahoo Images",
}
WEB = {made.google_web: "Google", made.google_web_2020: "Google", made.bing_web: "Bing"}


@pytest.mark.parametrize("layout", IMAGES)
def test_image_layouts(layout):
    listing = read_saved(layout(TWELVE).encode())
    assert listing.hits == [Hit(image(n), small(n), source(n), title(n)) for n in TWELVE]
    assert (listing.kind, listing.engine, listing.query) == ("images", IMAGES[layout], "rose")
    assert (listing.first_rank, listing.warnings) == (1, [])


@pytest.mark.parametrize("layout", WEB)
def test_web_layouts_leave_out_adverts_and_questions(layout):
    listing = read_page(layout(TWELVE))
    assert listing.hits == [Hit("", "", source(n), title(n), f"About rose {n}") for n in TWELVE]
    assert (listing.kind, listing.engine, listing.query) == ("documents", WEB[layout], "rose")
    assert (listing.first_rank, listing.total, listing.warnings) == (1, 1230, [])


def test_the_no_script_layout_has_only_thumbnails():
    listing = read_page(made.google_basic(TWELVE))
    assert listing.hits == [Hit("", small(n), source(n), title(n)) for n in TWELVE]
    assert "full-size image for 12 of 12" in listing.warnings[0]


@pytest.mark.parametrize("layout", [*IMAGES, *WEB, made.google_basic])
def test_what_is_kept_reads_the_same_and_says_nothing_of_the_visitor(layout):
    listing = read_page(layout(TWELVE), "https://engine.example/?session=SECRET&safe=off")
    (kept,) = listing.replies
    assert read_saved(kept.body).hits == listing.hits
    assert b"SECRET" not in kept.body and b"ann@" not in kept.body
    assert "SECRET" not in str(listing.settings) and listing.settings["safe"] == "off"


@pytest.mark.parametrize(
    "html", [made.google_2020(range(1, 9), tiles=TWELVE), made.google_desktop(TWELVE, scripted=range(1, 9))]
)
def test_a_scrolled_page_has_more_tiles_than_its_script_knows(html):
    listing = read_page(html)
    assert listing.hits == [Hit(image(n) * (n < 9), small(n), source(n), title(n)) for n in TWELVE]
    assert "full-size image for 4 of 12" in listing.warnings[0]


def test_a_tile_that_the_script_lacks_costs_none_of_the_scripts_results():
    listing = read_page(made.google_2020(TWELVE, tiles=[1, 50, 2]))
    assert [hit.page_url for hit in listing.hits] == [source(n) for n in [1, 50, *range(2, 13)]]


@pytest.mark.parametrize("html", [made.google_2020(range(1, 99), tiles=TWELVE), made.google_desktop(TWELVE)])
def test_a_page_without_its_scripts_says_that_it_holds_only_part(html):
    listing = read_page(re.sub("<script>.*?</script>", "", html))
    assert [hit.page_url for hit in listing.hits] == [source(n) for n in TWELVE]
    assert "only the 12 results that had been drawn" in listing.warnings[0]


@pytest.mark.parametrize("renamed", ["tF2Cxc", "yuRUbf"])
def test_google_results_that_lack_one_of_their_classes(renamed):
    listing = read_page(made.google_web(TWELVE).replace(renamed, "renamed"))
    assert listing.hits == [Hit("", "", source(n), title(n), f"About rose {n}") for n in TWELVE]


@pytest.mark.parametrize("base", ["file://", "https://www.google.co.uk", "http://proxy.example:81/web/1"])
def test_googles_links_made_absolute_by_saving(base):
    listing = read_page(made.google_basic(TWELVE).replace("/url?", f"{base}/url?sa=U&amp;"))
    assert [hit.page_url for hit in listing.hits] == [source(n) for n in TWELVE]


def test_another_sites_address_is_not_taken_for_googles_redirect():
    address = "https://site.example/url?q=https://other.example/"
    assert read_page(made.google_web(TWELVE, href=lambda n: address)).hits[0].page_url == address


def test_thumbnails_that_a_script_would_put_in_place():
    escaped = made.inline(2).replace("=", "\\x3d")
    script = f"<script>(function(){{var s='{escaped}';var ii=['dimg_2'];_setImagesSrc(ii,s);}})();</script>"
    hits = read_page(made.google_desktop(TWELVE) + script).hits
    assert [hit.thumbnail_url for hit in hits[:3]] == [small(1), made.inline(2), small(3)]


def test_a_tile_that_cannot_be_read_keeps_its_rank():
    listing = read_page(made.bing_full(TWELVE).replace("<li data-idx=2>", '<a class=iusc m="{"></a><li>'))
    assert [hit.image_url for hit in listing.hits[:3]] == [image(1), "", image(2)]
    assert listing.warnings == ["1 of 13 results could not be read. Their ranks count as unjudged."]


def test_only_web_addresses_are_taken():
    html = made.google_light(TWELVE).replace("https://pictures.example/1.jpg", "/etc/hostname")
    first = read_page(html.replace("https://site.example/1?", "javascript:x?")).hits[0]
    assert (first.image_url, first.page_url) == ("", "")


def test_yahoo_links_without_a_scheme():
    html = made.yahoo_links(TWELVE).replace("imgurl=https%3A%2F%2F", "imgurl=")
    assert read_page(html).hits[0].image_url == image(1).replace("https:", "http:")


def test_links_whose_target_google_hides():
    listing = read_page(made.google_web(TWELVE, href=lambda n: f"/goto?url=T{n}&ved=x"))
    assert listing.hits[1].page_url == "https://www.google.com/goto?url=T2"
    assert "hides where these results lead" in listing.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "Ungefähr 1.230.000 Ergebnisse (0,25 Sek.)",
        "Environ 1\u202f230\u202f000 résultats",
        "Page 2 of about 1,230,000 results (12345678.5 seconds)",
        "About 12,30,000 results",
        "Ungefähr 1’230’000 Ergebnisse",
        "約 1,230,000 件 （0.31 秒）",
        "حوالى ١٬٢٣٠٬٠٠٠ نتيجة",
    ],
)
def test_hit_counts_with_local_separators(text):
    assert read_page(made.google_web(TWELVE, count=text)).total == 1_230_000


NUMBERED = (
    '<table><tr><td><a href="/search?q=r&start=0">1</a><td><a href="/search?q=r&start=20">2</a><td>3</table>'
)
ARROWS = '<a href="/search?q=r&start=20">&lt;</a><a href="/search?q=r&start=60">&gt;</a>'
BING_PAGES = (
    '<li><a class=sb_pagS href="/images/search?first=29">2</a><li><a href="/images/search?first=57">3</a>'
)


@pytest.mark.parametrize(
    ("html", "url", "first", "following"),
    [
        (made.google_web(TWELVE, more=made.google_pager(None, 10)), "", 1, "11"),
        (made.google_web(TWELVE, more=made.google_pager(0, 20)), "", 11, "21"),
        (made.google_web(TWELVE, more=made.google_pager(10)), "", 21, None),
        (made.google_web(TWELVE), "https://www.google.de/search?q=rose&start=30", 31, None),
        (
            "<!-- saved from url=(0040)https://google.com/search?start=30 -->" + made.google_web(TWELVE),
            "",
            31,
            None,
        ),
        (made.google_basic(TWELVE, NUMBERED), "", 41, "61"),
        (made.google_basic(TWELVE, ARROWS), "", 41, "61"),
        (made.google_basic(TWELVE, '<table><td><a href="/search?start=0">1</a><td>2</table>'), "", 21, None),
        (made.bing_web(TWELVE, count="Результаты: 11—20 из 1 230"), "", 11, None),
        (made.bing_web(TWELVE, count="9-18 of 1,230 results"), "", 9, None),
        (made.bing_web(TWELVE, more="<a class=sb_pagS>3</a>"), "", 21, None),
        (made.bing_basic(TWELVE, BING_PAGES), "", 29, "57"),
        (made.bing_full(range(36, 48)), "", 36, None),
        (made.yandex_2018(range(31, 43)), "", 31, None),
        (made.yandex_state(TWELVE, "/images/search?text=rose&p=2"), "", 61, None),
        (made.yahoo_tiles(TWELVE), "https://images.search.yahoo.com/search/images?p=rose&b=61", 61, None),
    ],
    ids=range(16),
)
def test_where_a_page_starts(html, url, first, following):
    listing = read_page(html, url)
    assert (listing.first_rank, listing.settings.get(NEXT_PAGE)) == (first, following)


def test_a_very_short_list_is_doubted():
    assert "only 1 result." in read_page(made.bing_full([1])).warnings[0]


def test_the_query_is_the_one_searched_for_and_not_what_was_typed_since():
    html = made.google_web(TWELVE).replace('value="rose"', 'value="tul"')
    assert read_page(html).query == "rose"
    assert read_page(html, "https://www.google.com/search?q=red+r%C3%B6se").query == "red röse"


@pytest.mark.parametrize(
    ("html", "engine"),
    [
        (made.NOTHING, "Google Images"),
        (made.google("<div id=result-stats>Ungefähr 0 Ergebnisse (0,2 Sek.)</div>"), "Google"),
        (
            made.google("<div id=botstuff><div class=mnr-c><p role=heading>Yok</p><ul></ul></div></div>"),
            "Google",
        ),
        (made.whole("<ol id=b_results><li class=b_no>Keine Ergebnisse</ol>"), "Bing"),
        (made.whole("There are no results for rose", "Bing", action="/images/search"), "Bing Images"),
        (made.yandex("По вашему запросу ничего не нашлось"), "Yandex Images"),
        (made.yahoo("We did not find results for: rose"), "Yahoo Images"),
    ],
    ids=range(7),
)
def test_an_engines_own_notice_makes_an_empty_list(html, engine):
    listing = read_page(html)
    assert (listing.hits, listing.engine, listing.query) == ([], engine, "rose")
    assert read_saved(listing.replies[0].body).engine == engine


@pytest.mark.parametrize(
    "html",
    [
        made.CAPTCHA,
        made.yandex("<div class=CheckboxCaptcha></div>"),
        made.whole("<div id=b_content>Please solve the challenge below to continue</div>"),
        made.google("<div id=result-stats>0 results</div><div class=g-recaptcha></div>"),
        '<html><form action="https://consent.google.com/save"></form></html>',
        '<html><noscript><a href="/httpservice/retry/enablejs?sei=x">here</a></noscript></html>',
        '<html><body><noscript><iframe src="/httpservice/retry/enablejs"></iframe></noscript></html>',
    ],
    ids=range(7),
)
def test_block_pages(html):
    with pytest.raises(Blocked, match="block page"):
        read_page(html)


@pytest.mark.parametrize(
    "html",
    [
        made.whole("<img src=a.jpg> There are no results for rose", "A shop"),
        made.google("<div id=search></div>"),
        made.google("", query="it did not match any documents"),
        made.google("", query="unusual traffic from your network"),
        re.sub("yuRUbf|tF2Cxc", "renamed", made.google_web(TWELVE)),  # its row of images is no list
        made.bing_web(TWELVE).replace("b_algo", "renamed"),
        made.bing_full(TWELVE).replace("url&quot;", "other&quot;"),
        made.yandex_state([]),
    ],
    ids=range(8),
)
def test_no_results_without_a_notice_is_never_an_empty_list(html):
    with pytest.raises(UnknownLayout, match="unknown layout"):
        read_page(html)


def test_duckduckgo_json():
    rows = [{"image": image(n), "thumbnail": small(n), "url": source(n), "title": title(n)} for n in TWELVE]
    reply = {"query": "rose", "results": rows, "next": "i.js?q=rose&s=200", "vqd": {"rose": "SECRET"}}
    listing = read_saved(json.dumps(reply).encode())
    assert listing.hits == [Hit(image(n), small(n), source(n), title(n)) for n in TWELVE]
    assert (listing.engine, listing.query, listing.first_rank) == ("DuckDuckGo Images", "rose", 101)
    assert b"SECRET" not in listing.replies[0].body
    with pytest.raises(Blocked):
        read_saved(b'{"challenge": {}}')
