"""Who reaches what. Every URL must have a rule here."""

import json
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from engines.refusal import Refusal
from judging.accounts import owner_account, owner_token
from judging.diagnostics.targets import set_target
from judging.invitations.links import create_link
from judging.members import admit
from judging.models import Connection, Credential, Event, Page
from judging.pictures import archive
from tests.cast import Cast

pytestmark = pytest.mark.django_db

OUTSIDE_STUDIES = {"healthz", "api/v1/", "", "new", "sign-in", "sign-out", "account"}
OUTSIDE_STUDIES |= {"join/<str:secret>", "owner/<str:token>", "enter/<str:secret>", "shared/<str:secret>"}
OUTSIDE_STUDIES |= {"starter", "import-archive"}
OUTSIDE_STUDIES |= {"api/v1/docs", "api/v1/openapi.json", "api/v1/studies", "api/v1/archives"}
FOR_JUDGES = {
    "studies/<slug:slug>/",
    "studies/<slug:slug>/judge",
    "api/v1/studies/<slug>/grids/next",
    "api/v1/studies/<slug>/grids",
    "api/v1/studies/<slug>/progress",
}
FOR_ONE_JUDGE = {
    "grids/<str:key>/<int:position>/<str:size>",
    "grids/<str:key>/references/<int:reference_id>/<str:size>",
    "api/v1/grids/<key>",
    "api/v1/grids/<key>/judgements",
    "api/v1/grids/<key>/feedback",
}
SECRETS = ("secret-engine", "secret-name", "secret-judge")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


class Scene:
    def __init__(self):
        self.cast = cast = Cast(overlap=3)
        cast.rank({("rose", "secret-engine"): [f"secret-name-{rank}" for rank in range(1, 9)]})
        self.colleague, self.judge = cast.judge("secret-judge"), cast.judge("ours")
        self.grid = self.colleague.next()
        self.colleague.judge_all(lambda name: 1)
        elsewhere = Cast("other")
        self.outsider = elsewhere.researcher()
        query, engine = cast.study.queries.get(), cast.study.engines.get()
        Connection.objects.create(
            engine=engine, adapter="searxng", settings={"address": "http://127.0.0.1:9"}
        )
        engine.captures.update(replies=[[archive().add(b"{}"), "application/json"]])
        page = cast.study.documents.create(name="page", kind="page", status="ok")
        Page.objects.create(document=page, body=archive().add(b"<p>Roses"))
        self.page_id = page.id
        set_target(query, archive().read(cast.study.documents.first().sha256), page_url="", by=None)
        self.values = {
            "slug": cast.slug,
            "key": self.grid["id"],
            "position": 0,
            "size": "thumbnail",
            "what": "results",
            "table": "dashboard",
            "ending": "xlsx",
            "link_id": cast.study.shared_links.create(name="board", digest="0").id,
            "name": "measures",
            "token_id": self.colleague.member.credentials.get(kind="token").id,
            "query_id": query.id,
            "engine_id": engine.id,
            "capture_id": engine.captures.get().id,
            "run_id": cast.study.runs.create(ended_at=timezone.now()).id,
            "document_id": cast.study.documents.first().id,
            "member_id": self.colleague.member.id,
            "question_id": cast.question.id,
            "reference_id": query.references.create(sha256=cast.study.documents.first().sha256).id,
            "invitation_id": create_link(cast.study, kind="open", name="class", by=None)[0].id,
        }

    def statuses(self, client, route, **values):
        values |= {"document_id": self.page_id} if "/pages/<" in route else {}
        url = "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str((self.values | values)[match[1]]), route)
        body = json.dumps({"revision": 9, "grades": {}})
        replies = [client.generic(method, url, body, "application/json") for method in ("GET", "PUT", "POST")]
        if route.startswith("api/"):
            replies += [client.patch(url, {}, "application/json"), client.delete(url)]
        signing_in = [reply.status_code == 302 and reply.url.startswith("/sign-in") for reply in replies]
        return {
            401 if asked else reply.status_code for reply, asked in zip(replies, signing_in, strict=True)
        } - {405}


@pytest.fixture
def scene():
    return Scene()


def inside_studies():
    return [route for route in routes() if route not in OUTSIDE_STUDIES]


def test_strangers_and_members_of_other_studies_reach_nothing(scene):
    events = Event.objects.count()
    for route in inside_studies():
        assert scene.statuses(Client(), route) == {401}, route
        assert scene.statuses(scene.outsider.browser, route) == {404}, route
        assert scene.statuses(scene.outsider.script, route) == {404}, route
        if route.endswith("_id>") or "_id>/" in route:
            assert scene.statuses(scene.outsider.browser, route, slug="other") == {404}, route
    assert Event.objects.count() == events


def test_a_judge_reaches_only_the_judging_routes_and_their_own_grids(scene):
    for route in inside_studies():
        for client in (scene.judge.browser, scene.judge.script):
            allowed = route in FOR_JUDGES
            assert (scene.statuses(client, route) != {404}) == allowed, route
    for route in FOR_ONE_JUDGE:
        assert scene.statuses(scene.colleague.browser, route) == {400 if "feedback" in route else 200}, route


def test_a_researcher_reaches_every_page_but_no_judges_grid(scene):
    researcher = scene.cast.researcher()
    for route in sorted(inside_studies(), key=lambda route: ("remove" in route, route.startswith("api/"))):
        statuses = scene.statuses(researcher.browser, route)
        assert statuses == {404} if route in FOR_ONE_JUDGE else statuses <= {200, 204, 302, 400, 422}, route


def test_nothing_sent_to_a_judge_tells_engine_rank_or_anothers_grade(scene):
    judge = scene.judge
    grid = judge.next()
    assert set(grid) == {
        *("id", "query", "description", "revision", "items", "purpose", "scale"),
        *("finished", "locked", "seconds", "references", "asks", "question", "unmarked"),
    }
    own = {"grade", "reasons", "note", "flagged", "locked"}
    assert set(grid["items"][0]) == {"id", "kind", "thumbnail", "image", "disturbing", *own}
    assert {item["grade"] for item in grid["items"]} == {None}
    # Ids and addresses follow from the grid's random key and the place in its shuffled order alone.
    assert [item["id"] for item in grid["items"]] == [f"{grid['id'][:6]}-{place}" for place in range(8)]
    assert [item["thumbnail"] for item in grid["items"]] == [
        f"/grids/{grid['id']}/{n}/thumbnail" for n in range(8)
    ]
    pictures = [judge.browser.get(item[size]) for item in grid["items"] for size in ("thumbnail", "image")]
    assert {reply.status_code for reply in pictures} == {200}
    assert not any("ETag" in reply or "Last-Modified" in reply for reply in pictures)
    pages = [judge.page("", follow=True), judge.browser.get("/"), judge.page("dashboard")]
    sent = (
        b"".join(reply.serialize() for reply in pages + pictures)
        + json.dumps([grid, judge.progress()]).encode()
    )
    hashes = scene.cast.study.documents.filter(kind="image").values_list("sha256", flat=True)
    assert not [secret for secret in (*SECRETS, *hashes) if secret.encode() in sent]


def test_a_cookie_without_the_csrf_token_cannot_write(scene):
    browser = Client(enforce_csrf_checks=True)
    browser.get(scene.judge.link, follow=True)
    url = "/api/v1/studies/study/grids/next"
    assert browser.post(url).status_code == 403
    assert browser.post(url, headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert (
        browser.post(url, headers={"X-CSRFToken": browser.cookies["evalsite_csrf"].value}).status_code == 200
    )


def test_links_expire_and_are_not_tokens(scene):
    secret = scene.judge.link.removeprefix("/join/")
    assert (
        Client().get("/studies/study/judge", headers={"Authorization": f"Bearer {secret}"}).status_code == 302
    )
    assert Client().get(f"/join/{scene.judge.token}").status_code == 404
    Credential.objects.filter(kind="link").update(expires_at=timezone.now() - timedelta(seconds=1))
    assert Client().get(scene.judge.link).status_code == 404
    assert scene.judge.page("judge").status_code == 200


def test_a_judge_at_a_researchers_browser_does_not_inherit_the_dashboard(scene):
    researcher = scene.cast.researcher()
    assert b"Continue as ours" in researcher.browser.get(scene.judge.link).content
    assert researcher.page("dashboard").status_code == 200
    researcher.browser.post(scene.judge.link)
    assert researcher.page("dashboard").status_code == 404


def test_a_link_opens_one_study_not_its_holders_account(scene):
    researcher = scene.cast.researcher()
    password = "a long enough phrase"
    researcher.browser.post("/account", {"username": "lab", "password1": password, "password2": password})
    researcher.browser.post("/new", {"title": "Private", "scale": "binary", "overlap": 1})
    by_password, by_link = Client(), Client()
    by_password.post("/sign-in", {"username": "lab", "password": password})
    by_link.get(researcher.link)
    assert [by_password.get(f"/studies/{slug}/").status_code for slug in ("study", "private", "other")] == [
        200,
        200,
        404,
    ]
    assert by_link.get("/studies/private/").status_code == 404
    assert by_link.get("/account").status_code == scene.judge.browser.get("/account").status_code == 302


def test_only_an_owner_hands_out_research_rights(scene):
    researcher = scene.cast.researcher()
    scene.cast.researcher("peer")
    for name, role in [("new", "researcher"), ("peer", None), ("peer", "judge")]:
        with pytest.raises(Refusal, match="Only an owner"):
            admit(scene.cast.study, name=name, role=role, by=researcher.member)


def test_a_judges_old_link_does_not_gain_a_new_role(scene):
    admit(scene.cast.study, name="ours", role="researcher", by=None)
    assert scene.judge.page("dashboard").status_code == 302


def test_the_owners_link_ends_when_a_password_is_set(scene):
    link, browser = f"/owner/{owner_token(owner_account())}", Client()
    assert browser.get(link, {"next": "//elsewhere.invalid/"}).url == "/"
    assert browser.get("/studies/other/").status_code == 200
    browser.post(
        "/account", {"username": "owner", "password1": "a long phrase!", "password2": "a long phrase!"}
    )
    assert (Client().get(link).status_code, browser.get("/").status_code) == (404, 200)


@pytest.mark.parametrize("change", [{"revoked": True}, {"removed": True}])
def test_a_browser_whose_link_has_ended_reaches_its_own_grid_no_more(scene, change):
    member = scene.colleague.member
    (member.credentials if "revoked" in change else scene.cast.study.members.filter(id=member.id)).update(
        **change
    )
    for route in FOR_ONE_JUDGE:
        assert scene.statuses(scene.colleague.browser, route) == {401}, route
