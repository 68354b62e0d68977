"""A study that has been through an archive is the same study."""

import json
import re

import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.utils import timezone

from evalsite.cli.importing import import_
from judging.archives.reading import arrival_notes
from judging.capturing import work
from judging.capturing.runs import retry_run
from judging.fetching.run import fetch_all
from judging.models import Grid, Judgement, Remark
from judging.pictures import archive
from judging.rescaling import earlier_scales
from judging.webpages.copies import copy_response
from judging.workload import overlap_of, total, workloads
from tests.cast import Cast, picture
from tests.judging.archives.full_study import BOOK, CAT, KEY, PEOPLE, full_study
from tests.judging.archives.zips import VERSION_1, Edited, exports_of, imported, packed, unzipped

pytestmark = pytest.mark.django_db

MEASURES = "P@3,nDCG@5,AP"


def figures_of(cast):
    reader = cast.researcher("reader")
    agreement = reader.script.get(f"/api/v1/studies/{cast.slug}/agreement").json()
    work_left = total(workloads(cast.question).values())
    return cast.report(MEASURES, by="engine,query"), agreement, (work_left.open, work_left.wanted)


def story_of(study):
    """The grids, errands and log, with each id replaced by what it stands for."""
    documents = dict(study.documents.values_list("id", "name"))
    queries = dict(study.queries.values_list("id", "text"))
    members = dict(study.members.values_list("id", "name"))
    grids = {
        grid.id: (members[grid.member_id], [documents[each] for each in (*grid.documents, *grid.checks)])
        for grid in Grid.objects.filter(query__study=study).order_by("id")
    }
    remarks = dict(Remark.objects.filter(grid__in=grids).values_list("id", "made_at"))
    story = [list(grids.values())]
    story += [
        [queries[each] for each in errand.query_ids]
        for run in study.runs.order_by("id")
        for errand in run.errands.all()
    ]
    for event in study.events.exclude(action="archive imported").order_by("id"):
        details = event.details
        named = [
            names[details[key]]
            for key, names in (
                ("member", members),
                ("grid", grids),
                ("query", queries),
                ("document", documents),
            )
            if key in details
        ]
        if event.action == "judged":
            named.append({documents[int(key)]: grade for key, grade in details["answers"].items()})
        elif event.action == "flag lifted":
            named += [remarks[each] for each in details["remarks"]]
        elif event.action == "popularity derived":
            named.append({queries[int(key)]: change for key, change in details["queries"].items()})
        story.append((event.at, event.action, members.get(event.member_id), named))
    return story


def test_a_copy_has_every_figure_export_and_file_and_goes_on_where_the_study_stopped(settings, tmp_path):
    cast = full_study()
    data, story, exports = packed(cast), story_of(cast.study), exports_of(cast)
    assert all(Edited(data).tables.values()), "every table should be tried"
    assert not [
        secret for secret in cast.secrets for entry in unzipped(data).values() if secret.encode() in entry
    ]
    page = cast.study.documents.get(kind="page")
    shown, thumbnail = (
        copy_response(page).content,
        archive().thumbnail(cast.study.documents.get(name="a").sha256),
    )
    figures = figures_of(cast)
    cast.study.runs.update(ended_at=timezone.now())
    cast.study.schedule.delete()

    settings.ARCHIVE_ROOT = tmp_path / "elsewhere"
    owner = User.objects.create_user("importer")
    first = imported(data, "first", owner)
    second = imported(packed(imported(data, "between")), "second")
    for copy in (first, second):
        assert [entry for entry in story_of(copy.study) if "importer" not in entry] == story
        assert exports_of(copy) == exports
        assert figures_of(copy) == figures
        assert copy_response(copy.study.documents.get(kind="page")).content == shown
        assert archive().thumbnail(copy.study.documents.get(name="a").sha256) == thumbnail
        assert [each.judgements for each in earlier_scales(copy.study)] == [
            each.judgements for each in earlier_scales(cast.study)
        ]
    study = first.study
    assert list(study.members.filter(role="owner").values_list("user", flat=True)) == [owner.id]
    assert set(study.invitations.values_list("revoked", flat=True)) == {True}
    assert len(arrival_notes(study)) == 4 and not work.is_due()

    assert study.documents.filter(status="pending").exists()
    work.see_through(retry_run(study.runs.latest("id"), by=None))
    fetch_all(study.id)
    assert not study.documents.filter(status="pending").exists()
    assert [each.results.get().document.status for each in study.runs.latest("id").captures.all()] == [
        "ok",
        "ok",
    ]
    first.judge("newcomer").judge_all(lambda name: 1)
    assert Judgement.objects.filter(query__study=study, member__name="newcomer").exists()
    assert exports_of(second) == exports


def test_an_anonymous_archive_names_nobody_and_changes_no_figure():
    cast = full_study()
    data = packed(cast, anonymous=True)
    tables = Edited(data).tables
    text = json.dumps(tables, ensure_ascii=False).replace("Müller & Co", "").replace("Müller <b>", "")
    assert not [word for word in (*PEOPLE, "Annika", "Ayşe", "expert", KEY, *cast.secrets) if word in text]
    assert tables["study"][0]["guidelines"] == "Ask [name] about 猫🐈."
    assert tables["remarks"][0]["reasons"] == ["Only text"]
    digests = {file["digest"] for batch in cast.study.batches.all() for file in batch.files}
    assert digests and not [each for each in digests if each in text]

    copy = imported(data)
    names = dict(
        zip(*(each.study.members.values_list("name", flat=True) for each in (copy, cast)), strict=True)
    )
    assert sorted(names) == [f"judge {number}" for number in range(1, 8)]
    restored = re.sub(
        r"judge \d", lambda found: names[found[0]], json.dumps(figures_of(copy), ensure_ascii=False)
    )
    assert restored.replace("[name]", "Müller") == json.dumps(figures_of(cast), ensure_ascii=False)
    assert exports_of(copy)["relevance", "dawid-skene"] == exports_of(cast)["relevance", "dawid-skene"]


def test_pseudonyms_follow_neither_the_names_nor_the_order_of_joining():
    cast = Cast()
    cast.load("query,document,judge,grade", [("rose", "a", f"person {number:02}", 1) for number in range(20)])
    cast.study.members.create(name="Judge 3", kind="model")
    one, other = ([row["name"] for row in Edited(packed(cast, True)).tables["members"]] for _ in range(2))
    assert one != other and set(one) == set(other)
    assert one[-1] == "Judge 3" and "judge 3" not in one


def test_the_overlap_sample_stays_the_same_through_two_imports():
    cast = Cast(kind="documents", overlap=2, overlap_percent=50)
    rows = [(f"q{n % 3}", "one", f"https://example.org/{n}", f"Title {n}", "Text") for n in range(40)]
    cast.load("query,engine,page_url,title,snippet", rows[:20])
    Cast("between").load("query,engine,document", [("rose", "one", "a")])
    cast.load("query,engine,page_url,title,snippet", rows[20:])

    def sample(study):
        documents = study.documents.order_by("id")
        return [overlap_of(study, query.id, -each.id) for query in study.queries.all() for each in documents]

    first = imported(packed(cast), "first")
    assert sample(cast.study) == sample(first.study) == sample(imported(packed(first), "second").study)
    assert set(sample(cast.study)) == {1, 2}


def test_a_lost_file_is_owned_up_to_and_finds_no_other_study_s(settings):
    cast = Cast()
    cast.rank({("rose", "one"): "ab"})
    cast.grade("rose", {"a": 1, "b": 0})
    sha256 = cast.study.documents.get(name="a").sha256
    (settings.ARCHIVE_ROOT / "originals" / sha256[:2] / sha256).write_bytes(b"torn")
    data = packed(cast)
    archive().add(picture("a"))
    copy = imported(data)
    assert copy.labels() == {"a": 1, "b": 0} and "lost 1 file" in arrival_notes(copy.study)[-1]
    document = copy.study.documents.get(name="a")
    assert copy.researcher().page(f"pictures/{document.id}/thumbnail").status_code == 404


@pytest.mark.parametrize("made_on", ["sqlite", "postgresql"])
def test_the_first_version_still_opens_whichever_database_it_came_from(made_on):
    file = VERSION_1.with_name(f"version-1-{made_on}.zip")
    expected = json.loads(file.with_suffix(".json").read_text("utf-8"))  # as the study itself had them
    cast = imported(file.read_bytes())
    assert cast.labels() == expected["labels"]
    assert {row["engine"]: row["value"] for row in cast.report("P@3")} == pytest.approx(expected["P@3"])
    assert Judgement.objects.count() == expected["judgements"]
    assert [query.text for query in cast.study.queries.all()] == [CAT, BOOK]
    assert cast.study.members.first().name == "Müller"


def test_the_command_says_what_is_left_to_do(monkeypatch):
    monkeypatch.setattr("evalsite.start.start", lambda: None)
    done = CliRunner().invoke(import_, ["copy", str(VERSION_1)])
    assert done.exit_code == 0 and "as copy." in done.output
    assert "Give each judge a new link" in done.output and "Keys are not in an archive" in done.output
