import io
import json
import re
from base64 import b64decode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from engines.listing import Hit, Listing, RawReply, SearchFailed
from judging.capturing.work import work_on_due
from judging.models import Capture, Connection, RankingView, Schedule
from tests.cast import Cast, picture
from tests.picture_host import PictureHost

pytestmark = pytest.mark.django_db

KEY = "a-long-secret"
ADD = "engines/add?service=scripted"
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def researcher(lab):
    return lab.researcher()


def fields(**values):
    return {f"setting-{name}": value for name, value in {"kind": "images", **values}.items()}


def trying(query="poppy", **values):
    return {"try": "", "query": query, **fields(**values)}


def test_connect_capture_retry_and_look_back(lab, researcher):
    assert "screening engine" in researcher.page(ADD).text
    page = researcher.post(ADD, name="Mine", **fields(index="a"))
    assert "Capture what is missing (3 lists)" in page.text
    lab.script["a", "tulip"] = SearchFailed(f"Blocked {SCRIPT}")
    assert "Waiting for a worker" in researcher.post("runs", scope="missing").text
    assert "already asking" in researcher.post("runs", scope="missing").text
    run = lab.study.runs.get()
    stamp = {"Evalsite-Stamp": researcher.page(f"runs/{run.id}").context["stamp"]}
    assert researcher.page(f"runs/{run.id}", headers=stamp).status_code == 204
    work_on_due()
    page = researcher.page(f"runs/{run.id}", headers=stamp).text
    assert "2 of 3 lists captured, 1 failed" in page and "Blocked &lt;script" in page and SCRIPT not in page
    lab.script.clear()
    researcher.post(f"runs/{run.id}/retry")
    work_on_due()
    lab.rank({("tulip", "Mine"): ["by-hand"]}, fetch=False)
    failed, good, imported = Capture.objects.filter(query__text="tulip").order_by("id")
    history = researcher.page(f"engines/{good.engine_id}/captures/{good.query_id}")
    assert (list(history.context["page"]), history.context["counting"]) == (
        [imported, good, failed],
        {imported.id},
    )
    assert "This capture failed" in researcher.page(f"captures/{failed.id}").text
    assert not RankingView.objects.exists()
    page = researcher.page(f"captures/{good.id}").text
    assert re.findall(r"<b>(.*?)</b>", page) == ["a-tulip-1", "a-tulip-2", "a-tulip-3"]
    assert "1,234" in page and "a later list" in page
    assert RankingView.objects.get().query_id == good.query_id
    assert "1 of 3 lists was imported" in researcher.page("engines").text


def test_a_web_engine_becomes_a_screening_one(lab, researcher):
    assert "as a screening engine" in researcher.post(ADD, name="Web", **fields(kind="documents")).text
    assert lab.study.engines.get().screens


def test_a_raw_reply_only_downloads(lab, researcher):
    lab.connect("a")
    lab.script["a"] = SearchFailed("Blocked", replies=[RawReply(SCRIPT.encode(), "text/html")])
    capture = lab.capture().run.captures.first()
    reply = researcher.page(f"captures/{capture.id}/reply")
    assert (reply.text, reply["Content-Type"]) == (SCRIPT, "application/octet-stream")
    assert re.fullmatch(r'attachment; filename="[\w-]+\.txt"', reply["Content-Disposition"])
    assert "sandbox" in reply["Content-Security-Policy"]
    assert "no such reply" in researcher.page(f"captures/{capture.id}/reply?part=2", follow=True).text
    assert lab.judge("judge").page(f"captures/{capture.id}/reply").status_code == 404
    assert Cast("other").researcher().page(f"captures/{capture.id}/reply").status_code == 404


def test_trying_shows_our_own_thumbnails_and_writes_nothing(lab, researcher, settings):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    files = {"a.png": picture(1, (600, 300), "PNG"), "page": SCRIPT.encode()}
    with PictureHost(files) as host, PictureHost(files, "127.0.0.2") as barred:
        urls = [host.url("a.png"), host.url("page"), barred.url("a.png")]
        lab.script["main"] = Listing("images", [Hit(image_url=url, title=SCRIPT) for url in urls], total=5000)
        with CaptureQueriesContext(connection) as statements:
            page = researcher.post(ADD, **trying()).text
    assert "the first 3 images of 5,000" in page and page.count("No picture came") == 2 and SCRIPT not in page
    (source,) = re.findall(r'<img src="(?!/static)([^"]*)', page)
    shown = Image.open(io.BytesIO(b64decode(source.removeprefix("data:image/jpeg;base64,"))))
    assert (shown.format, shown.size, barred.requests) == ("JPEG", (240, 120), {})
    assert all(each["sql"].startswith("SELECT") for each in statements)
    assert not settings.ARCHIVE_ROOT.exists()


def test_trying_tells_failure_from_nothing_found_and_unblinds(lab, researcher):
    lab.script["main", "poppy"], lab.script["main", "none"] = SearchFailed("Blocked"), Listing("images", [])
    assert researcher.post(ADD, **trying()).context["failure"] == "Blocked"
    assert "found nothing" in researcher.post(ADD, **trying("none")).text
    assert "query is empty" in researcher.post(ADD, **trying("")).text
    researcher.post(ADD, **trying("Rose"))
    assert RankingView.objects.get().query.text == "rose"


def test_a_key_is_never_rendered_and_never_follows_a_new_address(lab, researcher):
    typed = {"key": KEY, "headers": f"X-Key: {KEY}"}
    lab.script["main"] = SearchFailed(f"The key {KEY} is wrong")
    pages = [researcher.post(ADD, name="", **fields(**typed)), researcher.post(ADD, **trying(**typed))]
    pages.append(researcher.post(ADD, name="a", **fields(kind="wrong", **typed)))
    assert all("Type it once more" in page.text for page in pages)
    pages.append(researcher.post(ADD, name="a", **fields(**typed)))
    edit = f"engines/{lab.study.engines.get().id}/settings"
    pages += [
        researcher.page(edit),
        researcher.post(edit, **trying()),
        researcher.post(edit, **fields(index="b")),
    ]
    for sent in (trying(address="https://elsewhere.invalid"), fields(address="https://elsewhere.invalid")):
        pages.append(researcher.post(edit, **sent))
        assert "never sent to another" in pages[-1].text
    assert lab.keys == [("https://engine.invalid", KEY)] * 2
    assert Connection.objects.get().secrets == typed
    assert not [page for page in pages if KEY in page.text]


def test_the_form_asks_before_mixing_settings(lab, researcher):
    edit = f"engines/{lab.connect('a').id}/settings"
    lab.capture()
    assert researcher.post(edit, **fields(index="a")).status_code == 200
    assert researcher.post(edit, **fields(index="b")).status_code == 400
    assert (
        "3 of 3 lists were captured with other" in researcher.post(edit, mix="on", **fields(index="b")).text
    )


def test_depth_and_repeats(lab, researcher):
    assert "every 2 weeks" in researcher.post("engines", depth=30, every=14, unit="days").text
    assert "52 weeks" in researcher.post("engines", depth=40, every=10**30, unit="weeks").text
    researcher.post("engines", depth=0, every=1, unit="days")
    assert (lab.study.depth, Schedule.objects.get().hours) == (30, 336)


def test_the_same_through_the_api(lab, researcher):
    def call(method, path, status=200, **body):
        send = getattr(researcher.script, method)
        url = f"/api/v1/studies/study/{path}"
        reply = send(url, body) if method == "get" else send(url, body, "application/json")
        assert (reply.status_code, KEY in reply.text) == (status, False), reply.text
        return json.loads(reply.text)

    assert "commons" in [each["service"] for each in call("get", "services")]
    assert len(call("post", "engines/try", query="poppy", service="scripted")["results"]) == 10
    call("post", "engines", 400, name="a", service="scripted", settings={"key": [KEY]})
    engine = call("post", "engines", name="a", service="scripted", settings={"key": KEY})
    assert call("put", f"engines/{engine['id']}", settings={"index": "a"})["has_key"]
    assert call("put", "capture-plan", every_hours=6)["depth"] == 3
    assert call("put", "capture-plan", depth=2)["every_hours"] == 6
    assert "engine: Extra" in call("post", "runs", 400, engine="a")["detail"]
    stopped = call("post", f"runs/{call('post', 'runs', engines=['A'])['id']}/stop")
    run = call("post", f"runs/{stopped['id']}/retry")
    work_on_due()
    assert [each["state"] for each in call("get", "runs")["runs"]] == ["complete", "stopped"]
    assert call("get", f"runs/{run['id']}")["captured"] == call("get", "engines")[0]["lists"] == 3
    (capture,) = call("get", "captures", run=run["id"], query="rose")["captures"]
    names = [each["document"] for each in call("get", f"captures/{capture['id']}")["results"]]
    assert names == call("get", f"captures/{capture['id']}/reply") == ["a-rose-1", "a-rose-2"]
