from urllib.parse import unquote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from judging.bookmarklet.sites import Site
from judging.models import Capture, Event, RankingView
from tests.cast import Cast
from tests.snapshots import snapshot

pytestmark = pytest.mark.django_db
SHOP = {"engine": "Shop", "address": "https://shop.example/find?q={query}"}


@pytest.fixture
def owner():
    cast = Cast()
    cast.load("query,excluded", [("lamps", ""), ("Chairs", ""), ("beds", "ambiguous"), ("a&b #1/ü", "")])
    return cast.researcher()


def send(owner, data, **fields):
    return owner.post("browser/receive", snapshot=SimpleUploadedFile("s.json", data), **fields)


def found(response, selector, name):
    return LexborHTMLParser(response.text).css_first(selector).attributes[name]


def test_the_bookmarklet_is_small_and_holds_nothing_secret(owner):
    url = found(owner.page("browser/checklist"), "#bookmarklet", "href")
    assert url.startswith("javascript:")
    assert len(url) < 45_000
    assert '"receiver": "http://testserver/studies/study/browser/receive"' in unquote(url)
    assert url == found(owner.cast.researcher("another").page("browser/checklist"), "#bookmarklet", "href")


def test_only_the_receiving_page_keeps_its_opener(owner):
    assert owner.page("browser/receive")["Cross-Origin-Opener-Policy"] == "unsafe-none"
    assert owner.page("browser/checklist")["Cross-Origin-Opener-Policy"] == "same-origin"


def test_judges_and_requests_without_the_csrf_token_are_turned_away(owner):
    judge = owner.cast.judge("judge")
    assert [judge.page(f"browser/{page}").status_code for page in ("checklist", "receive")] == [404, 404]
    owner.browser = Client(enforce_csrf_checks=True)
    owner.browser.get(owner.link)
    assert send(owner, snapshot(), do="save").status_code == 403
    assert not Capture.objects.exists()


def test_a_preview_that_nobody_asked_for_writes_nothing(owner):
    events = Event.objects.count()
    assert found(send(owner, snapshot(), unasked="1"), "#query", "value") == "Chairs"
    assert (Capture.objects.count(), RankingView.objects.count(), Event.objects.count()) == (0, 0, events)
    send(owner, snapshot())
    assert RankingView.objects.get().query.text == "Chairs"


def test_saving_ticks_the_query_and_leads_on_to_the_next(owner):
    assert "0 of 3 captured" in owner.page("browser/checklist", data=SHOP).text
    saved = send(owner, snapshot(), do="save")
    capture = Capture.objects.get()
    assert (capture.engine.name, capture.query.text, capture.length) == ("Shop", "Chairs", 6)
    assert "SECRET" not in repr(capture.settings)
    onward = "https://shop.example/find?q=a%26b%20%231%2F%C3%BC"
    assert found(owner.browser.get(saved["HX-Redirect"]), "#next-search", "href") == onward
    colleague = owner.cast.researcher("colleague").page("browser/checklist", data={"engine": "shop"})
    assert "1 of 3 captured" in colleague.text
    assert found(colleague, "#next-search", "href") == onward
    send(owner, snapshot(), do="save")
    assert Capture.objects.count() == 1


def test_the_query_and_the_engine_can_be_changed(owner):
    send(owner, snapshot(), do="save", engine="Mine", query="lamps")
    assert list(Capture.objects.values_list("engine__name", "query__text")) == [("Mine", "lamps")]


def test_a_page_without_a_grid_is_an_empty_list_only_on_the_researchers_word(owner):
    assert "not taken for an empty list" in send(owner, snapshot(0), do="save").text
    assert not Capture.objects.exists()
    send(owner, snapshot(0), do="save", nothing="1")
    assert Capture.objects.get().length == 0


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"query\nrose", "not a file that the bookmarklet made"),
        (snapshot(kind="documents"), "study of images"),
    ],
    ids=["table", "kind"],
)
def test_what_does_not_fit_is_not_saved(owner, data, message):
    assert message in send(owner, data, do="save").text
    assert not Capture.objects.exists()


@pytest.mark.parametrize(
    "address",
    [
        "javascript:alert(1)//{query}",
        "https://a.example/",
        "https://{query}.example/",
        "//a/{query}",
        "http://[/{query}",
    ],
)
def test_a_search_address_is_a_web_address_with_a_place_for_the_query(owner, address):
    response = owner.page("browser/checklist", data={"engine": "Shop", "address": address})
    assert response.status_code == 400
    assert "next-search" not in response.text


@pytest.mark.parametrize("end", ["/?x=1&q={query}", "/find/{query}/all", "/#/find/{query}", "/{query}.html"])
def test_the_query_is_read_back_from_its_search(end):
    site = Site("Shop", f"https://shop.example{end}")
    assert site.query_in(site.search("50% a&b/ü+?")) == "50% a&b/ü+?"


def test_thousands_of_queries_come_a_page_at_a_time(owner, django_assert_max_num_queries):
    owner.cast.load("query", [(f"query {n}",) for n in range(2000)])
    owner.page("browser/checklist", data=SHOP)
    send(owner, snapshot(url="https://shop.example/find?q=query+1500"), do="save")
    with django_assert_max_num_queries(20):
        page = owner.page("browser/checklist")
    assert found(page, "#next-search", "href").endswith("query%201501")
    assert "1,501–1,550 of 2,003" in page.text
    assert page.text.count("✓ 6 results") == 1


def test_a_downloaded_file_goes_through_the_saved_pages_form(owner):
    waiting = owner.post("saved-pages", files=SimpleUploadedFile("evalsite-shop.json", snapshot()))
    upload = found(waiting, "[name=upload]", "value")
    fields = {f"query-{upload}": "Chairs", f"engine-{upload}": "Shop"}
    owner.post("saved-pages", upload=upload, do="import", **fields)
    titles = Capture.objects.get().results.order_by("rank").values_list("title", flat=True)
    assert list(titles) == [f"Chair {n}" for n in range(1, 7)]
