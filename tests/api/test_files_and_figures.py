import csv
import io

import pytest
from django.test import Client
from openpyxl import load_workbook

from analytics.analyses import ANALYSES, load
from judging.files.exports import EXPORTS, export
from judging.models import RankingView
from tests.api.scripts import GRADES, RESULTS, Script, refusal, upload
from tests.cast import Cast


def precisions(script):
    rows = script.get("analyses/measures", measure="P@2").json()["tables"]["measures"]["rows"]
    return {row["engine"]: row["value"] for row in rows}


def test_an_import_is_all_or_nothing_and_can_be_tried_first(cast, script):
    bad = [upload(RESULTS), upload(GRADES + "Müller,d6,7\n", "grades.csv")]
    assert "grades.csv, row 7" in refusal(script.form("imports", files=bad, judge="first"))
    assert "Would import" in script.form("imports", files=[upload(RESULTS)], dry_run=True).json()["summary"]
    assert "no option “engin”" in refusal(script.form("imports", files=[upload(RESULTS)], engin="c"))
    assert "in the address" in refusal(script.form("imports?dry_run=1", files=[upload(RESULTS)]))
    assert not cast.study.queries.exists()
    own = upload("Frage,Bild,Urteil\nrose,d1,gut\n")
    said = {"column": ["query=Frage", "document=Bild", "grade=Urteil"], "grade": ["gut=1"], "judge": "first"}
    assert script.form("imports", files=[own], **said).status_code == 200
    assert cast.labels() == {"d1": 1}


def test_exports_stream_what_the_command_writes_and_unblind(cast, script):
    script.fill()
    script.get("exports/queries")
    assert not RankingView.objects.exists()
    for what in EXPORTS:
        streamed = b"".join(script.get(f"exports/{what}", engine="a").streaming_content)
        assert streamed.decode() == "".join(export(cast.question, what, engine="a"))
    assert RankingView.objects.count() == 2
    assert "trec_eval" in script.get("exports/qrels")["Evalsite-Advice"]
    assert "one engine" in refusal(script.get("exports/run"))


def test_an_archive_goes_out_and_comes_back_as_a_new_study(script):
    assert "no option “anonymus”" in refusal(script.fill().get("archive", anonymus=1))
    archive = b"".join(script.get("archive", anonymous=True).streaming_content)
    copy = Script(
        script.form("/archives", file=upload(archive, "s.zip"), slug="copy").json()["token"], "copy"
    )
    assert precisions(copy) == precisions(script) == {"a": 0.5, "b": 0.25}
    assert "first" not in [each["name"] for each in copy.get("members").json()["items"]]
    refusal(script.form("/archives", file=upload(RESULTS), slug="third"))


def test_an_analysis_comes_as_json_or_as_a_file(script):
    asked = {"measure": "P@2", "engine": ["a", "b"], "table": "pairs"}
    found = script.fill().get("analyses/compare", **asked).json()
    assert list(found["tables"]) == ["pairs"]
    assert found["tables"]["pairs"]["rows"][0]["difference"] == 0.25
    assert found["sentences"]
    (row,) = csv.DictReader(script.get("analyses/compare", format="csv", **asked).text.splitlines())
    assert row["difference"] == "0.25"
    book = load_workbook(io.BytesIO(script.get("analyses/compare", format="xlsx", **asked).content))
    assert 0.25 in [cell for line in book.active.values for cell in line]
    assert "\\begin{tabular}" in script.get("analyses/compare", format="latex", **asked).text
    assert "no option “measures”" in refusal(script.get("analyses/compare", measures="AP"))
    assert "no table “odd”" in refusal(script.get("analyses/compare", table="odd"))
    assert "pages" in refusal(script.get("analyses/how-many", pages=1), 422)
    assert script.get("tables/overlap").json()["rows"]
    assert "no option “where”" in refusal(script.get("tables/dashboard", where="length=2"))
    assert "no option “where”" in refusal(script.get("agreement", where="length=2"))
    assert "common" in refusal(script.get("tables/dashboard", common="false"), 422)
    assert "length=1" in script.get("tables/dashboard", **{"f.length": 1}).json()["caveats"][0]
    assert script.get("report").text.lower().startswith("<!doctype html>")


def test_another_study_is_set_beside_only_with_its_token(script):
    web = Cast("web", kind="documents").researcher()
    Script(web.token, "web").fill()
    url = script.fill().url("analyses/beside?other=web")
    assert "not a researcher" in refusal(script.client.get(url))
    assert script.client.get(url, headers={"Evalsite-Other-Token": web.token}).status_code == 200


def test_judges_are_asked_about_the_pages_of_irrelevant_images(cast, script):
    cast.load("query,engine,document,page_url", [("rose", "a", "d1", "http://127.0.0.1:9/")])  # never fetched
    cast.grade("rose", {"d1": 0})
    assert [script.send("post", "analyses/page-images/start").json()["pages"] for _ in range(2)] == [1, 0]


def test_only_the_pages_of_irrelevant_images_are_sent_for(cast, script):
    rows = [("rose", "a", name, f"http://127.0.0.1:9/{name}") for name in ("d1", "d2")]  # never fetched
    cast.load("query,engine,document,page_url", rows)
    cast.grade("rose", {"d1": 0, "d2": 1})
    assert [script.send("post", "analyses/source-words/archive").json()["pages"] for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_list_behind_a_count_unblinds_for_the_queries_in_it(script, form):
    script.fill().get("analyses/reasons", format=form)
    script.get("report")
    assert not RankingView.objects.exists()
    script.get("analyses/reasons", show="untagged", engine="a", format=form)
    assert [view.query.text for view in RankingView.objects.all()] == ["Müller"]


def test_the_captures_of_an_unknown_run_are_not_an_empty_list(script):
    for run in (7, 10**25):
        refusal(script.get("captures", run=run), 404)


def test_the_feature_table_is_turned_for_paper_as_on_its_page(script):
    assert "Feature &" in script.fill().get("tables/features", format="latex").text


def test_the_dashboard_is_shared_until_revoked(script):
    shared = script.fill().send("post", "shares", name="board").json()
    assert Client().get(shared["link"]).status_code == 200
    script.send("delete", f"shares/{shared['share']['id']}")
    assert Client().get(shared["link"]).status_code == 404
    assert script.get("shares").json()["items"][0]["state"] == "revoked"


@pytest.mark.django_db
def test_the_documents_describe_every_route_and_every_option():
    document, page = Client().get("/api/v1/openapi.json").json(), Client().get("/api/v1/docs").text
    assert {each["scheme"] for each in document["components"]["securitySchemes"].values()} == {"bearer"}
    for path, methods in document["paths"].items():
        assert f"<code>{path}</code>" in page
        assert all(
            operation["security"] and "401" in operation["responses"] for operation in methods.values()
        )
    for name in ANALYSES:
        listed = document["paths"][f"/api/v1/studies/{{slug}}/analyses/{name}"]["get"]["parameters"]
        described = {each["name"] for each in listed if each.get("description")}
        assert described == {*load(name).Options.model_fields, "format", "table"}
    assert "://" not in page
