import hashlib
import io
import re
from base64 import b64decode, b64encode
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from engines.refusal import Refusal
from engines.webpages import obstacles
from judging.fetching import pending
from judging.fetching.run import fetch_all
from judging.models import Comparison, Document, Page, Result
from judging.pictures import archive
from judging.pool import read_pool
from judging.webpages import fetcher, jobs, work
from judging.webpages.sources import archived_page, request_source_pages
from judging.webpages.work import archive_all
from tests.cast import Cast, picture
from tests.picture_host import PictureHost
from tests.web_samples import PROSE, html, mhtml, pdf, served

pytestmark = pytest.mark.django_db


@pytest.fixture
def host(settings):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    with PictureHost() as serving:
        yield serving


def listed(host, *names, slug="study"):
    cast = Cast(slug, kind="documents")
    cast.load("query,engine,document,page_url", [("rose", "one", name, host.url(name)) for name in names])
    return cast


def archived(host, *names):
    cast = listed(host, *names)
    archive_all(cast.study.id)
    return cast


def pages(cast):
    return {document.name: document for document in cast.study.documents.filter(kind="page")}


def refreshing(url):
    return html("", head=f'<meta http-equiv=refresh content="0;url={url}">')


def embedded(copy):
    return [Image.open(io.BytesIO(b64decode(each))) for each in re.findall(r"base64,([^\"]+)", copy)]


def test_a_page_is_kept_with_its_bytes_text_links_and_images(host):
    body = '<p>Gül bahçesi <a href="/b">more</a><img src="big.png" alt="Big"><img src="gone.jpg" alt="Gone">'
    original, big = html(body, "Güller").decode().encode("cp1254"), picture(1, (1600, 1200), "PNG")
    host.files = {"a": lambda request: (302, b"", {"Location": "/old"}), "old": refreshing("new/")}
    host.files |= {"new/": served(original, "text/html; charset=windows-1254"), "new/big.png": big}
    cast = listed(host, "a")
    query = cast.study.queries.get()
    assert work.is_due() and not any(item.shown for item in read_pool(cast.question, query.id).items.values())
    work.work_on_due()

    document = pages(cast)["a"]
    assert (document.status, document.title, archive().read(document.sha256)) == ("ok", "Güller", original)
    page = document.page
    assert (page.url, page.text, page.links) == (host.url("new/"), "Gül bahçesi more", [host.url("b")])
    assert [(image["url"], image["alt"], image["sha256"]) for image in page.images] == [
        (host.url("new/big.png"), "Big", hashlib.sha256(big).hexdigest()),
        (host.url("new/gone.jpg"), "Gone", ""),
    ]
    assert cast.study.queries.get().version > query.version and not work.is_due()
    assert read_pool(cast.question, query.id).item_of(document.id).shown == document.id
    assert not Comparison.objects.exists()

    reply = cast.researcher().page(f"pages/{document.id}/copy")
    assert [(image.format, image.size) for image in embedded(reply.text)] == [("JPEG", (800, 600))]
    assert "Picture not archived: Gone" in reply.text
    policy = {directive.strip() for directive in reply["Content-Security-Policy"].split(";")}
    assert {"sandbox allow-same-origin", "default-src 'none'", "frame-ancestors 'self'"} <= policy
    assert reply["X-Frame-Options"] == "SAMEORIGIN" and not {"ETag", "Last-Modified"} & set(reply.headers)


def test_text_pictures_pdfs_and_data_addresses_are_results_too(host):
    host.files = {"text": served(b"a < b", "text/plain"), "photo": picture(2), "paper": pdf(["Thorns"])}
    cast = listed(host, *host.files)
    inline = f'<p>Inline<img src="data:image/jpeg;base64,{b64encode(picture(3)).decode()}"><img src=x.jpg>'
    address = f"data:text/html;base64,{b64encode(inline.encode()).decode()}"
    cast.load("query,engine,document,page_url", [("rose", "two", "inline", address)])
    archive_all(cast.study.id)
    researcher = cast.researcher()
    assert {
        name: (each.page.format, each.page.text, len(embedded(researcher.page(f"pages/{each.id}/copy").text)))
        for name, each in pages(cast).items()
    } == {
        "text": ("text", "a < b", 0),
        "photo": ("picture", "", 1),
        "paper": ("pdf", "Thorns", 0),
        "inline": ("html", "Inline", 1),
    }
    assert host.requests["photo"] == 1 and "base64" not in researcher.page("results/pages").text


def test_a_page_that_cannot_be_had_says_why_and_is_never_a_no(host):
    host.files = {"fine": html(), "app": html("<div id=root></div><script src=a.js></script>")}
    host.files |= {
        "wall": html("Verify you are human"),
        "ping": refreshing("pong"),
        "pong": refreshing("ping"),
    }
    host.files |= {"bare": html("<img src=gone.jpg>"), "torn": picture(1)[:300]}
    cast = archived(host, "fine", "dead", "app", "wall", "ping", "bare", "torn")
    reasons = {name: each.reason for name, each in pages(cast).items() if each.status == "failed"}
    assert "404" in reasons.pop("dead") and "5 times" in reasons.pop("ping") and "JPEG" in reasons.pop("torn")
    assert reasons == {"app": obstacles.NEEDS_SCRIPTS, "wall": obstacles.CHALLENGE, "bare": obstacles.EMPTY}
    assert Page.objects.count() == 1
    cast.grade("rose", {"fine": 1})
    assert cast.figure("P@7")["judged"] == pytest.approx(1 / 7)


def test_a_page_cannot_lead_the_archiver_to_a_private_address(host):
    with PictureHost({"secret": picture(1)}, address="127.0.0.2") as private:
        secret = private.url("secret")
        host.files = {"shows": html(f"{PROSE}<img src={secret}>"), "sends": refreshing(secret)}
        found = pages(archived(host, "shows", "sends"))
    assert not private.requests
    assert "not a public address" in found["sends"].reason
    assert "not a public address" in found["shows"].page.images[0]["reason"]


def test_a_busy_host_is_asked_again_and_a_shared_image_once(host):
    def busy_at_first(name, data):
        return lambda request: (503, b"", {}) if host.requests[name] == 1 else (200, data, {})

    page = html("<img src=logo.jpg>")
    host.files = {f"p{number}": page for number in range(30)} | {"late": busy_at_first("late", html())}
    cast = listed(host, *host.files)
    host.files["logo.jpg"] = busy_at_first("logo.jpg", picture(1))
    archive_all(cast.study.id)
    assert {each.status for each in pages(cast).values()} == {"ok"}
    assert (host.requests["logo.jpg"], host.requests["late"], host.requests["p0"]) == (2, 2, 1)


def test_a_page_that_kills_its_workers_is_given_up_on_alone(host, monkeypatch):
    class Crash(BaseException):
        pass

    def store_image(data, archive):
        raise Crash

    monkeypatch.setattr(fetcher, "store_image", store_image)
    monkeypatch.setattr(pending.hold, "__defaults__", (timedelta(0),))
    host.files = {"poison": html("<img src=a.jpg>"), "a.jpg": picture(1), "fine": html()}
    cast = listed(host, "poison", "fine")
    for _ in range(8):
        try:
            work.work_on_due()
        except Crash:
            continue
    assert {name: each.status for name, each in pages(cast).items()} == {"poison": "failed", "fine": "ok"}


def test_a_worker_that_comes_back_late_changes_nothing(host):
    host.files = {"a": html(title="First")}
    cast = listed(host, "a")
    (late,) = pending.claim(pending.due(kind="page"), jobs.PageJob, limit=1, skip_hosts=[], alone=True)
    pending.release([late.id])
    archive_all(cast.study.id)
    before = list(Document.objects.values()), list(Page.objects.values())
    late.status, late.title, late.sha256 = "ok", "Second", "f" * 64
    late.page = Page(document_id=late.id, text="Second")
    jobs.record([late])
    assert (list(Document.objects.values()), list(Page.objects.values())) == before


def test_a_failed_page_can_be_retried_or_uploaded_but_an_archived_one_stays(host):
    host.files = {"fine": html(title="<b>Fine</b>")}
    cast = archived(host, "fine", "back", "walled")
    researcher, ids = cast.researcher(), {name: each.id for name, each in pages(cast).items()}
    assert "&lt;b&gt;Fine" in researcher.page("results/pages").text
    assert researcher.page("results/pages?show=failed").text.count("no such page (404)") == 2
    assert researcher.page("results/pages", headers={"Evalsite-Stamp": "1.0.2"}).status_code == 204
    assert researcher.page(f"pages/{ids['back']}/copy").status_code == 404

    def upload(name, data):
        return researcher.post(f"pages/{ids[name]}/upload", file=SimpleUploadedFile("saved", data))

    assert "never replaced" in upload("fine", html(title="Other")).text
    assert "check for robots" in upload("walled", html("Verify you are human")).text
    assert "sends its reader on" in upload("walled", refreshing("elsewhere")).text
    version = cast.study.queries.get().version
    upload(
        "walled", mhtml(host.url("walled"), html("<img src=a.jpg>", "Saved"), {host.url("a.jpg"): picture(1)})
    )
    assert cast.study.queries.get().version > version
    host.files = {"fine": html(title="Changed"), "back": html(title="Back")}
    assert "Trying 1 page again" in researcher.post("results/pages/retry").text
    archive_all(cast.study.id)
    assert {name: (each.title, each.source) for name, each in pages(cast).items()} == {
        "fine": ("<b>Fine</b>", "original"),
        "back": ("Back", "original"),
        "walled": ("Saved", "upload"),
    }
    assert not host.requests["a.jpg"]
    assert cast.study.events.filter(action__in=["page uploaded", "pages retried"]).count() == 2


def test_only_this_studys_researchers_reach_its_pages(host):
    host.files = {"a": html()}
    cast, other = archived(host, "a"), Cast("other").researcher()
    document, judge = pages(cast)["a"], cast.judge("first")
    for path in (f"pages/{document.id}/copy", f"pages/{document.id}/upload"):
        assert judge.page(path).status_code == other.page(path).status_code == 404
    assert judge.page("results/pages").status_code == judge.post("results/pages/retry").status_code == 404


def with_sources(host):
    cast = Cast()
    host.files = {f"{name}.jpg": picture(name) for name in "abc"} | {name: html(title=name) for name in "xyz"}
    # The first picture is named by its page's address.
    rows = [(host.url("x"), "a", "x"), ("b", "b", "x#second"), ("c", "c", "y")]
    cast.load(
        "query,engine,document,image_url,page_url",
        [("rose", "one", name, host.url(f"{image}.jpg"), host.url(page)) for name, image, page in rows],
    )
    return cast


def test_source_pages_are_archived_on_request_and_delay_no_judging(host):
    cast = with_sources(host)
    researcher = cast.researcher()
    assert not work.is_due()
    assert researcher.post("results/pages", top="0").status_code == 400
    assert "Archiving 1 source page." in researcher.post("results/pages", top="2").text
    assert "asked for before" in researcher.post("results/pages", top="2").text
    fetch_all(cast.study.id)
    assert len(cast.judge("first").next()["items"]) == 3 and work.is_due()
    version = cast.study.queries.get().version
    archive_all(cast.study.id)

    def titles():
        return [page and page.document.title for page in map(archived_page, Result.objects.order_by("rank"))]

    assert titles() == ["x", "x", None]
    assert request_source_pages(cast.study, by=None) == 1
    archive_all(cast.study.id)
    assert titles() == ["x", "x", "y"]
    query = cast.study.queries.get()
    assert query.version == version and len(read_pool(cast.question, query.id).items) == 3


def test_only_current_lists_of_images_have_source_pages(host):
    cast = with_sources(host)
    cast.load("query,engine,image_url,page_url", [("rose", "one", host.url("a.jpg"), host.url("z"))])
    request_source_pages(cast.study, by=None)
    assert [each.page_url for each in pages(cast).values()] == [host.url("z")]
    for study in (listed(host, "x", slug="web").study, Cast("empty").study):
        with pytest.raises(Refusal):
            request_source_pages(study, by=None)


def test_a_worker_takes_listed_pages_first_and_then_gives_way_to_pictures(host, monkeypatch):
    images = with_sources(host)
    request_source_pages(images.study, by=None)
    web = listed(host, "z", slug="web")
    assert list(fetcher.PageFetcher(None).due()) == [pages(web)["z"]]
    monkeypatch.setattr(work, "TURN", -1)
    work.work_on_due()
    assert not Page.objects.exists()
    fetch_all(images.study.id)
    work.work_on_due()
    assert Page.objects.count() == 3
