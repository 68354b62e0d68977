from datetime import timedelta

from django.test import Client
from django.utils import timezone

from judging.accounts import owner_account
from judging.members import add_owner
from judging.models import Credential, RankingView, Study
from judging.tokens.issuing import create_token
from tests.api.scripts import Script, refusal, upload
from tests.cast import picture


def test_a_new_study_has_its_own_token_which_ends_with_its_makers(cast, script):
    ends = timezone.now() + timedelta(days=3)
    Credential.objects.update(expires_at=ends)
    made = script.send("post", "/studies", slug="next", scale="0,1,2").json()
    assert [grade["value"] for grade in made["study"]["scales"]["relevance"]["grades"]] == [0, 1, 2]
    successor = Script(made["token"], "next")
    assert [each["slug"] for each in successor.get("/studies").json()] == ["next"]
    assert (script.get("/studies/next").status_code, successor.get("/studies/study").status_code) == (
        404,
        404,
    )
    assert Credential.objects.get(member__study__slug="next").expires_at == ends
    assert "already exists" in refusal(script.send("post", "/studies", slug="next"))
    assert "its own scale" in refusal(
        script.send("post", "/studies", slug="x", template="thesis", scale="0,1")
    )


def test_only_researchers_create_studies(cast):
    for path in ("/studies", "/archives"):
        refusal(Script(cast.judge("judge").token).send("post", path, slug="mine"), 403)
        refusal(Script("wrong").send("post", path, slug="mine"), 401)
        refusal(Client().post(f"/api/v1{path}"), 401)
    refusal(Client().get("/api/v1/studies"), 401)
    assert Study.objects.count() == 1


def test_only_the_settings_that_are_sent_change(cast, script):
    script.send("patch", "", look_alike=True, reasons=["Müller"], guidelines="Roses")
    settings = script.send("patch", "", overlap=3).json()["settings"]
    assert [settings[name] for name in ("overlap", "look_alike", "reasons", "guidelines", "title")] == [
        *(3, True, ["Müller"], "Roses", "study")
    ]
    assert "less than or equal to 50" in refusal(script.send("patch", "", overlap=51, title="Other"))
    assert "finishd" in refusal(script.send("patch", "", finishd=True), 422)
    assert (cast.study.title, cast.study.overlap) == ("study", 3)


def test_queries_are_paged_and_changed(cast, script):
    cast.load("query,topic,colour", [(f"q{number}", "plants", "red") for number in range(5)])
    pages = [script.get("queries", page=page, page_size=2).json() for page in (1, 3, 4)]
    assert [(len(page["items"]), page["more"]) for page in pages] == [(2, True), (1, False), (0, False)]
    path = f"queries/{pages[0]['items'][0]['id']}"
    changed = script.send("patch", path, excluded="ambiguous", facets={"Colour": "blue"}).json()
    assert (changed["text"], changed["excluded"]) == ("q0", "ambiguous")
    assert changed["facets"] == {"topic": "plants", "colour": "blue"}
    assert "same text" in refusal(script.send("patch", path, text="q1"))
    assert "no facet “size”" in refusal(script.send("patch", path, facets={"size": "big"}))


def test_members_are_invited_changed_and_removed(cast, script):
    invited = script.send("post", "members", name="Ayşe").json()
    path = f"members/{invited['member']['id']}"
    assert Client().get(invited["link"]).url == "/studies/study/judge"
    assert script.send("patch", path, counted=False, revoke=["link"]).json()["counted"] is False
    assert Client().get(invited["link"]).status_code == 404
    judge = Script(script.send("post", "members", name="Ayşe", token=True).json()["token"])
    assert judge.get("progress").status_code == 200
    assert "Only an owner" in refusal(script.send("patch", path, role="researcher"))
    assert script.send("delete", path).status_code == 204
    assert judge.get("progress").status_code == 401
    assert [each["removed"] for each in script.get("members").json()["items"]] == [False, True]


def test_a_token_cannot_give_its_own_member_another_way_in(cast, script):
    owner = create_token(add_owner(cast.study, owner_account()), name="ci", expires_at=None, by=None)
    before = Credential.objects.count()
    for caller, name in [(script, "Researcher"), (Script(owner), "owner")]:
        for role in ("judge", "researcher"):
            refusal(caller.send("post", "members", name=name, role=role, token=True))
    assert script.client.post("/studies/study/tokens", {"name": "more", "days": 365}).status_code == 400
    assert script.client.post("/studies/study/judges", {"names": "researcher"}).status_code == 400
    assert script.client.get("/account").url.startswith("/sign-in")
    assert Credential.objects.count() == before


def test_what_never_reaches_an_endpoint_is_refused_in_json_too(script):
    refusal(script.get("no/such/route"), 404)
    refusal(script.get("queries", search="\0"))
    refusal(script.client.post(script.url("imports"), "x", "multipart/form-data; boundary="))
    for name in ("\ud800", "a\0"):
        refusal(script.send("post", "members", name=name), 422)


def test_a_link_for_many_judges_is_made_changed_replaced_and_revoked(script):
    made = script.send("post", "invitations", name="class", quota=40).json()
    path = f"invitations/{made['invitation']['id']}"
    changed = script.send("patch", path, places=5).json()
    assert (changed["name"], changed["places"], changed["quota"]) == ("class", 5, 40)
    link = script.send("post", f"{path}/replace").json()["link"]
    assert [Client().get(each).status_code for each in (made["link"], link)] == [404, 200]
    script.send("delete", path)
    assert [each["state"] for each in script.get("invitations").json()["items"]] == ["revoked"]


def test_what_failed_to_be_fetched_is_queued_again(cast, script):
    cast.load(
        "query,engine,image_url", [("rose", "a", "http://127.0.0.1:9/rose.jpg")]
    )  # nothing fetches here
    cast.study.documents.update(status="failed")
    assert script.get("fetching").json()["images"]["failed"] == 1
    assert script.send("post", "fetching/retry").json() == {"images": 1, "pages": 0}
    status = script.get("fetching").json()
    assert (status["images"]["pending"], status["done"]) == (1, False)


def test_a_target_is_uploaded_chosen_and_removed(cast, script):
    cast.rank({("rose", "a"): ["one", "two"]})
    path = f"queries/{cast.study.queries.get().id}/target"
    assert script.form(path, picture=upload(picture(1, (80, 60)), "t.jpg")).json()["width"] == 80
    assert "was not changed" in refusal(script.form(path, picture=upload("no picture")))
    assert script.form(path, document="two").json()["sha256"] == cast.study.documents.get(name="two").sha256
    assert not RankingView.objects.exists()
    assert script.get("analyses/known-item").status_code == 200
    assert RankingView.objects.exists()
    script.send("delete", path)
    assert script.get("targets").json()["count"] == 0
