import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from judging.fetching.run import fetch_all
from judging.models import Pair, Target
from judging.references import add_references
from judging.webpages.work import archive_all
from tests.analytics.diagnostics.scenes import command, counts, found, list_results, page, unblinded
from tests.api.scripts import Script
from tests.cast import Cast, picture, tinted

pytestmark = pytest.mark.django_db

TARGET = picture("target", (384, 288), "PNG")


def upload(researcher, text, data=TARGET, **fields):
    query = researcher.cast.study.queries.get(text=text)
    return researcher.post(f"queries/{query.id}/target", picture=SimpleUploadedFile("t.png", data), **fields)


def outcomes(cast):
    lines = found(cast, "known-item").sheet("queries").data()
    return {line["engine"]: (line["outcome"], line["rank"], line["best_rank"]) for line in lines}


def test_a_duplicate_counts_and_a_result_without_a_picture_leaves_doubt(host):
    host.files = {"copy": picture("target", (192, 144)), "tinted": tinted("target", "red"), "x": picture("x")}
    lists = {"a": ["x", "copy"], "b": ["tinted", "x"], "c": ["x", "dead"], "d": ["dead", "x", "copy"]}
    cast = Cast()
    rows = [("open late", engine, host.url(name)) for engine, names in lists.items() for name in names]
    cast.load("query,engine,image_url", [*rows, ("other", "e", host.url("x"))])
    researcher = cast.researcher()
    upload(researcher, "open late")
    assert outcomes(cast)["a"] == ("uncertain", None, 1)

    fetch_all(cast.study.id)
    pairs = Pair.objects.count()
    assert outcomes(cast) == {
        "a": ("found", 2, 2),
        "b": ("not found", None, None),
        "c": ("uncertain", None, 2),
        "d": ("found", 3, 1),
        "e": ("no list", None, None),
    }
    assert Pair.objects.count() == pairs
    rows = json.loads(command("known-item", "study", "--cutoff", "2", "--format", "json").stdout)
    assert [(row["mrr"], row["mrr_high"], row["success"], row["success_high"]) for row in rows] == [
        *[(1 / 2, 1 / 2, 1, 1), (0, 0, 0, 0), (0, 1 / 2, 0, 1), (1 / 3, 1, 0, 1), (None,) * 4]
    ]
    zeroed = found(cast, "known-item", missing="zero").sheet()
    assert zeroed.data()[4]["mrr"] == 0 and "list counts as 0" in zeroed.note
    assert not unblinded(researcher)
    assert "Rank 3, or higher" in researcher.page("analyses/known-item").text
    assert unblinded(researcher) == {"open late"}
    readers = [cast.researcher(name) for name in ("csv", "paper", "script", "scripted paper")]
    readers[0].page("analyses/known-item?download=csv&table=queries")
    readers[1].browser.get(reverse("report", args=["study"]))
    Script(readers[2].token).get("analyses/known-item")
    Script(readers[3].token).get("report")
    assert list(map(unblinded, readers)) == [{"open late"}] * 4


def test_targets_come_from_files_references_or_results_and_their_pages_are_checked(host, tmp_path):
    host.files = {"clean": page("A shop front"), "partly": page("Open daily"), "told": page("GÜL SOKAĞI")}
    cast, pages = Cast(), {"no entry": "clean", "open late": "partly", "gul sokagi": "told", "exit": "gone"}
    rows = [(text, "one", name, own) for text, own in pages.items() for name in (f"{text} 1", f"{text} 2")]
    list_results(cast, host, rows)
    researcher, queries = cast.researcher(), {query.text: query for query in cast.study.queries.all()}
    (tmp_path / "t.jpg").write_bytes(picture("no entry 1", (192, 144)))
    command(
        "target", "study", "No Entry", "--image", str(tmp_path / "t.jpg"), "--page-url", host.url("clean")
    )
    command("target", "study", "exit", "--document", "exit 2")
    result = cast.study.documents.get(name="open late 2")
    assert f"result-{result.id}" in researcher.page(f"queries/{queries['open late'].id}/target").text
    researcher.post(f"queries/{queries['open late'].id}/target", choice=f"result-{result.id}")
    add_references([(queries["gul sokagi"], SimpleUploadedFile("r.png", TARGET))], by=None)
    command("target", "study", "gul sokagi", "--reference", "1")
    researcher.post(f"queries/{queries['gul sokagi'].id}/target", page_url=host.url("told"))
    assert {line["precondition"] for line in counts(cast, "known-item", "queries")} == {"arriving"}

    archive_all(cast.study.id)
    assert [(line["precondition"], line.get("rank")) for line in counts(cast, "known-item", "queries")] == [
        *[("holds", 1), ("partly", 2), ("fails", None), ("unchecked", 2)]
    ]
    findings = found(cast, "known-item")
    assert findings.sheet().data()[0]["mrr"] == (1 + 1 / 2 + 0 + 1 / 2) / 4
    assert "1 query where all the query’s words are on" in findings.caveats[0]
    assert counts(cast, "known-item", fair_only=True)[0]["mrr"] == 1
    assert researcher.page("targets").text.count("Target of") == 4 and not unblinded(researcher)

    other = f"result-{cast.study.documents.get(name='no entry 2').id}"
    researcher.post(f"queries/{queries['exit'].id}/target", choice=other, page_url=host.url("gone"))
    assert Target.objects.get(query=queries["exit"]).page_url == host.url("clean")
    command("target", "study", "exit", "--remove")
    assert counts(cast, "known-item")[0]["queries"] == 3


def test_a_bad_target_changes_nothing():
    cast = Cast()
    cast.load("query,engine,document", [("exit", "one", "bare")])
    researcher = cast.researcher()
    assert upload(researcher, "exit", b"words").status_code == 400
    assert "must start with http" in upload(researcher, "exit", page_url="example.org").text
    for arguments, cause in [
        (["exit", "--document", "bare"], "no archived picture"),
        (["exit", "--reference", "2"], "no reference picture 2"),
        (["way out", "--remove"], "no query “way out”"),
        (["exit"], "Give the picture"),
    ]:
        done = command("target", "study", *arguments)
        assert done.exit_code and cause in done.stderr + str(done.exception)
    assert not Target.objects.exists() and not cast.study.events.filter(action="target set").exists()
