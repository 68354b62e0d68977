import base64
import csv
import io
import threading
import time
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw

from judging.fetching import downloads, hosts, pending, run
from judging.fetching.run import fetch_all, work_on_due
from judging.models import Document, Judgement
from judging.pictures import archive
from tests.cast import Cast, picture
from tests.picture_host import PictureHost
from tests.real_data import real_data

pytestmark = pytest.mark.django_db


@pytest.fixture
def host(settings):
    settings.FETCH_ALLOW = ["127.0.0.0/8"]
    with PictureHost() as served:
        yield served


def notice():
    image = Image.new("RGB", (240, 160), "#dddddd")
    ImageDraw.Draw(image).text((120, 80), "Image not available", "#666666", anchor="mm", font_size=18)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def listing(cast, host, names, query="rose"):
    """A name's thumbnail is at `t-name`, where the host has one."""
    rows = [
        (query, "one", name, host.url(name), host.url(f"t-{name}") * (f"t-{name}" in host.files))
        for name in names
    ]
    cast.load("query,engine,document,image_url,thumbnail_url", rows)


def fetched(host, names, **options):
    cast = Cast()
    listing(cast, host, names, **options)
    fetch_all(cast.study.id)
    return cast


def documents(cast):
    return {
        document.name: document for document in cast.study.documents.exclude(status="retired").order_by("id")
    }


def test_the_engines_thumbnail_stands_in_for_a_dead_original_a_page_or_a_redirect_to_a_notice(host):
    host.files = {f"t-{name}": picture(name) for name in ("dead", "page", "moved", "fine")}
    host.files |= {
        "page": b"<!doctype html><html><body>Hello</body></html>",
        "fine": picture("fine", (400, 300)),
    }
    host.files |= {"moved": lambda request: (302, b"", {"Location": "/removed.png"}), "removed.png": notice()}
    found = documents(fetched(host, ["dead", "page", "moved", "fine"]))
    for name, cause in [("dead", "404"), ("page", "page"), ("moved", "not available")]:
        assert (found[name].status, found[name].source) == ("ok", "thumbnail")
        assert cause in found[name].reason
        assert archive().read(found[name].sha256) == picture(name)
    assert (found["fine"].source, found["fine"].reason, host.requests["t-fine"]) == ("original", "", 0)


def test_what_still_fails_can_be_retried_or_uploaded(host):
    cast = fetched(host, ["late", "lost"])
    researcher = cast.researcher()
    assert "2 of 2 images could not be downloaded" in researcher.page("results").text
    host.files["late"] = picture(1)
    researcher.post("results/retry")
    fetch_all(cast.study.id)
    upload = f"documents/{documents(cast)['lost'].id}/upload"
    assert researcher.post(upload, picture=SimpleUploadedFile("a.jpg", b"words")).status_code == 400
    researcher.post(upload, picture=SimpleUploadedFile("a.jpg", picture(2)))
    fetch_all(cast.study.id)
    assert [(each.status, each.source) for each in documents(cast).values()] == [
        ("ok", "original"),
        ("ok", "upload"),
    ]
    assert "never replaced" in researcher.post(upload, picture=SimpleUploadedFile("a.jpg", picture(3))).text
    assert len(cast.judge("first").next()["items"]) == 2


def test_a_data_url_is_a_picture(host):
    cast = Cast()
    url = "data:image/png;base64," + base64.b64encode(picture(1, format="PNG")).decode()
    cast.load("query,engine,image_url", [("rose", "one", url)])
    fetch_all(cast.study.id)
    assert [(each.status, each.width) for each in documents(cast).values()] == [("ok", 96)]


def test_a_busy_host_is_tried_again_after_the_wait_it_asks_for(host):
    times = []

    def busy_once(request):
        times.append(time.monotonic())
        return (429, b"", {"Retry-After": 2}) if len(times) == 1 else (200, picture(1), {})

    host.files["a"] = busy_once
    assert documents(fetched(host, ["a"]))["a"].status == "ok"
    assert times[1] - times[0] >= 2


def test_a_host_that_keeps_failing_is_given_up_on_with_growing_waits():
    job = pending.Job(1, 1, "http://example.org/a", "", "", "original", "example.org", 0, 0, "", "")
    waits = []
    while job.status == "pending":
        job.wait = 0
        job.fail("The host is busy", retry=True)
        waits.append(job.wait)
    assert (waits, job.reason) == ([1, 3, 0], "The host is busy")


def test_a_host_gets_few_requests_at_once(host):
    lock, now, most = threading.Lock(), [0], [0]

    def counted(request):
        with lock:
            now[0] += 1
            most[0] = max(most[0], now[0])
        time.sleep(0.05)
        with lock:
            now[0] -= 1
        return 200, picture(request.path), {}

    host.files = dict.fromkeys(map(str, range(30)), counted)
    fetched(host, list(host.files))
    assert 1 < most[0] <= hosts.PER_HOST


def test_a_hanging_host_holds_up_no_other_and_is_soon_given_up_on(host, monkeypatch):
    monkeypatch.setattr(hosts, "DEADLINE", 3)
    monkeypatch.setattr(hosts, "SHORT_DEADLINE", 0.1)
    cast, released, grids = Cast(), threading.Event(), []
    judge = cast.judge("first")
    with PictureHost(address="127.0.0.2") as slow:
        slow.files = {
            f"s{number}": lambda request: released.wait() and (500, b"", {}) for number in range(400)
        }
        host.files = {f"f{number}": picture(number) for number in range(10)}
        listing(cast, slow, slow.files, "slow")
        listing(cast, host, host.files, "fast")
        next_arrival = downloads.Downloads.next_arrival

        def ask_meanwhile(self, timeout):
            if not grids and (grid := judge.next()):
                grids.append((grid["query"], cast.study.documents.filter(status="failed").count()))
            return next_arrival(self, timeout)

        monkeypatch.setattr(downloads.Downloads, "next_arrival", ask_meanwhile)
        fetch_all(cast.study.id)
        released.set()
    assert grids == [("fast", 0)]
    assert cast.study.documents.filter(status="failed").count() == 400
    assert sum(slow.requests.values()) < 60


def test_a_picture_that_kills_its_workers_is_given_up_on_alone(host, monkeypatch):
    class Crash(BaseException):
        pass

    def preview(data, real=run.preview):
        if data == picture("poison"):
            raise Crash
        return real(data)

    monkeypatch.setattr(run, "preview", preview)
    monkeypatch.setattr(pending.hold, "__defaults__", (timedelta(0),))
    cast = Cast()
    host.files = {name: picture(name) for name in ("poison", "a", "b")}
    listing(cast, host, host.files)
    for _ in range(12):
        try:
            work_on_due()
        except Crash:
            continue
    assert {name: each.status for name, each in documents(cast).items()} == {
        "poison": "failed",
        "a": "ok",
        "b": "ok",
    }


def test_a_placeholder_is_told_by_the_engines_thumbnail_and_never_groups(host):
    host.files = {"a": notice(), "b": notice(), "bare": notice(), "t-a": picture("a"), "t-b": picture("b")}
    cast = fetched(host, ["a", "b", "bare"])
    found = documents(cast)
    assert [(found[name].status, found[name].source) for name in "ab"] == [("ok", "thumbnail")] * 2
    assert (found["bare"].status, found["bare"].reason) == ("failed", pending.PLACEHOLDER)
    assert set(cast.items(cast.judge("first").next())) == {"a", "b"}


def test_true_copies_at_many_addresses_are_no_placeholder(host):
    host.files = dict.fromkeys("abcdef", picture(1, (300, 225))) | {"t-a": picture(1)}
    found = documents(fetched(host, "abcdef")).values()
    assert {(each.status, each.source) for each in found} == {("ok", "original")}
    assert len({each.group for each in found}) == 1


def test_a_placeholder_found_late_does_not_pass_its_judgement_to_the_real_picture(host):
    host.files = dict.fromkeys("abc", notice()) | {"good": picture(1)}
    cast = fetched(host, ["good", "a"])
    cast.judge("first").judge_all(lambda name: int(name == "good"))
    assert cast.figure("P@2")["judged"] == 1
    listing(cast, host, "bc", "tulip")
    fetch_all(cast.study.id)
    assert [documents(cast)[name].status for name in "abc"] == ["failed"] * 3
    assert (cast.figure("P@2")["judged"], Judgement.objects.count()) == (0.5, 2)

    sha256 = Document.objects.filter(status="retired").first().sha256
    researcher = cast.researcher()
    assert sha256 in researcher.page("duplicates/placeholders").text
    researcher.post("duplicates/placeholders", action="real", picture=sha256)
    fetch_all(cast.study.id)
    assert [documents(cast)[name].status for name in "abc"] == ["ok"] * 3
    assert cast.figure("P@2")["judged"] == 1


def test_undoing_a_placeholder_restores_its_label_however_often_and_with_a_grid_open(host):
    host.files = {"a": picture(1), "t-a": picture(2)}
    cast = fetched(host, "a")
    judge, researcher, sha256 = cast.judge("first"), cast.researcher(), documents(cast)["a"].sha256
    grid = judge.next()
    for revision, grade in [(1, 1), (2, 0), (3, 1)]:
        researcher.post("duplicates/by-query", action="placeholder", picture=sha256)
        fetch_all(cast.study.id)
        judge.save(grid, {grid["items"][0]["id"]: grade}, revision)
        assert (documents(cast)["a"].source, cast.figure("P@1")["value"]) == ("thumbnail", None)
        researcher.post("duplicates/placeholders", action="real", picture=sha256)
        fetch_all(cast.study.id)
        assert (documents(cast)["a"].sha256, cast.figure("P@1")["value"]) == (sha256, grade)


@pytest.mark.parametrize("thumbnails", [{"t-a": picture(2)}, {"t-a": notice(), "t-b": notice()}])
def test_a_photo_is_not_condemned_by_a_stale_or_missing_thumbnail(host, thumbnails):
    host.files = dict.fromkeys("abcd", picture(1)) | thumbnails
    assert {(each.status, each.source) for each in documents(fetched(host, "abcd")).values()} == {
        ("ok", "original")
    }


def test_a_colourful_placeholder_is_told_by_the_different_thumbnails_behind_it(host):
    host.files = dict.fromkeys("abc", picture(1)) | {f"t-{name}": picture(name) for name in "abc"}
    assert {each.source for each in documents(fetched(host, "abc")).values()} == {"thumbnail"}


def test_sizes_of_one_grey_logo_are_one_address(host):
    cast = Cast()
    host.files = {f"logo?w={width}": notice() for width in range(6)}
    for name in host.files:
        listing(cast, host, [name], query=name)
    fetch_all(cast.study.id)
    assert {each.status for each in documents(cast).values()} == {"ok"}


def test_a_notice_in_place_of_the_engines_thumbnails_never_groups(host):
    host.files = {f"t-{name}": notice() for name in "abcdef"}
    cast = fetched(host, "abcdef")
    assert {each.status for each in documents(cast).values()} == {"failed"}
    assert cast.figure("Repeats@10")["value"] == 0


def test_a_second_engines_thumbnail_is_tried_too(host):
    cast = Cast()
    host.files = {"works": picture(1)}
    rows = [
        ("rose", engine, host.url("dead"), host.url(name))
        for engine, name in [("one", "gone"), ("two", "works")]
    ]
    cast.load("query,engine,image_url,thumbnail_url", rows)
    fetch_all(cast.study.id)
    assert [(each.status, each.source) for each in documents(cast).values()] == [("ok", "thumbnail")]


def test_a_few_hanging_addresses_do_not_fail_their_hosts_other_pictures(host, monkeypatch):
    monkeypatch.setattr(hosts, "DEADLINE", 1)
    monkeypatch.setattr(hosts, "SHORT_DEADLINE", 0.5)
    released = threading.Event()
    host.files = {f"hangs{number}": lambda request: released.wait() and (500, b"", {}) for number in range(8)}
    host.files |= {f"good{number}": picture(number) for number in range(20)}
    cast = fetched(host, list(host.files))
    released.set()
    assert [each.status for each in documents(cast).values()] == ["failed"] * 8 + ["ok"] * 20


def test_a_host_that_only_ever_says_wait_is_given_up_on(host, monkeypatch):
    monkeypatch.setattr(hosts, "MOST_WAITING", 1.5)
    host.files = dict.fromkeys(map(str, range(100)), lambda request: (429, b"", {"Retry-After": 1}))
    assert {each.status for each in documents(fetched(host, list(host.files))).values()} == {"failed"}
    assert sum(host.requests.values()) < 50


def test_every_real_format_arrives_upright_and_opens_for_a_judge(host):
    folder = real_data("formats")
    manifest = list(csv.DictReader((folder / "manifest.csv").read_text().splitlines()))
    host.files = {row["file"]: (folder / row["file"]).read_bytes() for row in manifest}
    cast = fetched(host, host.files)
    found = documents(cast)
    assert {name: each.reason for name, each in found.items() if each.status != "ok"} == {}
    landscapes = [each for name, each in found.items() if "Landscape" in name]
    assert {(each.width, each.height) for each in landscapes} == {(1800, 1200)}
    judge = cast.judge("first")
    for item in judge.next()["items"]:
        assert Image.open(io.BytesIO(judge.script.get(item["image"]).content)).format == "JPEG"
