import io
import zipfile

import pytest

from engines.refusal import Refusal
from judging.fetching.run import fetch_all
from judging.files import sources
from judging.files.importing import Options, import_files
from tests.cast import picture
from tests.judging.files.bench import Bench, row_counts, zipped

pytestmark = pytest.mark.django_db

RESULTS = "query,engine,image_url\nrose,a,1.jpg\n"
GRADES = "query,document,grade\nrose,1.jpg,1\n"


def upload(bench, data, name="up.zip"):
    files = [sources.from_upload(name, io.BytesIO(data), len(data))]
    return import_files(bench.question, files, Options(), by=None)


def folder(path, engine, seed, grade):
    path.mkdir(exist_ok=True)
    (path / "1.jpg").write_bytes(picture(seed))
    (path / "results.csv").write_text(RESULTS.replace(",a,", f",{engine},"))
    (path / "grades.csv").write_text(f"query,document,grade\nrose,1.jpg,{grade}\n")
    return path / "results.csv", path / "grades.csv"


def precision(bench):
    return {row["engine"]: row["value"] for row in bench.report("P@1")}


def test_paths_are_relative_to_the_table_and_a_missing_one_keeps_its_rank(bench, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/1.jpg").write_bytes(picture(1))
    (tmp_path / "r.csv").write_text("query,engine,image_url\nrose,a,gone.jpg\nrose,a,in\\1.jpg\n")
    assert "gone.jpg" in bench.take_paths(tmp_path / "r.csv").notes[0]
    fetch_all(bench.study.id)
    assert bench.cells("documents", "status,width") == [("failed", ""), ("ok", "96")]
    (tmp_path / "gone.jpg").write_bytes(picture(2))
    bench.take_paths(tmp_path / "r.csv")
    fetch_all(bench.study.id)
    assert bench.cells("documents", "status") == [("ok",), ("ok",)]


def test_a_file_that_is_not_there_is_named(bench, tmp_path):
    with pytest.raises(Refusal, match=r"nothing\.csv cannot be read"):
        bench.take_paths(tmp_path / "nothing.csv")


def test_a_zip_brings_its_tables_and_pictures_once(bench):
    files = {"s/a.csv": GRADES, "s/b.csv": RESULTS, "s/1.jpg": picture(1), "__MACOSX/s/._b.csv": b"\0"}
    upload(bench, zipped(files))
    fetch_all(bench.study.id)
    before = row_counts()
    upload(bench, zipped(files))
    assert row_counts() == before
    assert bench.cells("documents", "document,status") == [("1.jpg", "ok")]
    assert precision(bench) == {"a": 1}


@pytest.mark.parametrize("in_zip", [False, True])
def test_an_upload_never_reads_the_servers_files(bench, tmp_path, monkeypatch, in_zip):
    monkeypatch.chdir(tmp_path)
    private = tmp_path / "private.jpg"
    private.write_bytes(picture(1))
    paths = [private, "private.jpg", "../" * 12 + str(private), private.as_uri()]
    table = "query,engine,document,image_url\n" + "".join(f"q,a,d{n},{p}\n" for n, p in enumerate(paths))
    upload(bench, zipped({"r.csv": table}) if in_zip else table.encode())
    fetch_all(bench.study.id)
    assert list(bench.study.documents.values_list("status", "sha256")) == [("failed", "")] * 4


@pytest.mark.parametrize(
    "limit", ["MAX_TABLE_BYTES", "MAX_PICTURE_BYTES", "MAX_ZIP_BYTES", "MAX_ZIP_ENTRIES"]
)
def test_a_zip_has_limits(bench, monkeypatch, limit):
    monkeypatch.setattr(sources, limit, 1)
    with pytest.raises(Refusal, match=r"up\.zip.* the limit"):
        upload(bench, zipped({"r.csv": RESULTS, "1.jpg": picture(1)}))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"r.csv": RESULTS})[:-30], "damaged zip"),
        (zipped({"r.csv": RESULTS}, zipfile.ZIP_BZIP2), "not compressed as usual"),
        (zipped({"[Content_Types].xml": "<a/>"}), "is not a spreadsheet"),
        (zipped({"1.jpg": b"x"}), "holds no CSV"),
        (RESULTS.encode(), "in one zip"),
    ],
    ids=range(5),
)
def test_uploads_that_cannot_be_used(bench, data, message):
    with pytest.raises(Refusal, match=message):
        upload(bench, data)


def test_other_pixels_at_a_path_do_not_inherit_its_grades(bench, tmp_path):
    bench.take_paths(*folder(tmp_path, "a", seed=1, grade=1))
    outcome = bench.take_paths(*folder(tmp_path, "a", seed=2, grade=1))
    fetch_all(bench.study.id)
    assert any("another picture than before" in note for note in outcome.notes)
    assert bench.cells("judgements", "document,grade") == [("1.jpg", "1")]
    assert bench.cells("results", "document")[0][0].startswith("1.jpg#")
    assert precision(bench) == {"a": 0}


def test_an_id_cannot_change_its_picture(bench):
    table = "query,engine,document,image_url\nrose,a,d1,1.jpg\n"
    upload(bench, zipped({"r.csv": table, "1.jpg": picture(1)}))
    with pytest.raises(Refusal, match=r"row 2: .*already another picture"):
        upload(bench, zipped({"r.csv": table, "1.jpg": picture(2)}))


@pytest.mark.parametrize("together", [False, True])
def test_two_engines_may_both_number_their_files_from_one(bench, tmp_path, together):
    a, b = folder(tmp_path / "a", "a", seed=1, grade=1), folder(tmp_path / "b", "b", seed=2, grade=0)
    paths = [a[0], b[0], a[1], b[1]]
    for some in [paths] if together else [[path] for path in paths]:
        bench.take_paths(*some)
    fetch_all(bench.study.id)
    assert precision(bench) == {"a": 1, "b": 0}


def test_exports_keep_the_pictures_of_one_path_apart(bench, tmp_path):
    bench.take_paths(*folder(tmp_path, "a", seed=1, grade=1))
    bench.take_paths(*folder(tmp_path, "b", seed=2, grade=0))
    fetch_all(bench.study.id)
    for what in ("results", "judgements"):
        (tmp_path / f"{what}.out").write_bytes(bench.text(what).encode())
    for target in (bench, Bench("copy")):
        target.take_paths(tmp_path / "results.out", tmp_path / "judgements.out")
        fetch_all(target.study.id)
        assert precision(target) == {"a": 1, "b": 0}


def test_a_table_without_its_pictures_says_that_earlier_ones_stand_in(bench, tmp_path):
    bench.take_paths(*folder(tmp_path, "a", seed=1, grade=1))
    assert "did not come with it" in bench.take(RESULTS.replace(",a,", ",b,")).notes[0]
