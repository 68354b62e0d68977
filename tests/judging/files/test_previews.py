"""Uploads wait in a preview, where their columns can be mapped. The command line does the same."""

import io
import os
from datetime import timedelta
from html import unescape
from re import findall

import openpyxl
import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from evalsite.cli.importing import import_
from judging.archives.writing import archive_pieces
from judging.files import samples, waiting_tables
from judging.models import RankingView, Upload
from judging.saved.waiting import folder_of, sweep_expired
from tests.cast import picture
from tests.judging.files.bench import Bench, row_counts, zipped

RESULTS = "query,engine,rank,document\nrose,a,1,d1\nrose,a,2,d2\n"


class Uploader:
    def __init__(self, bench):
        self.person = bench.researcher()

    def upload(self, data, to="files", name="a.csv"):
        return self.person.post(to, files=SimpleUploadedFile(name, getattr(data, "encode", lambda: data)()))

    def press(self, action="", key="0-0-0", **choices):
        fields = {f"{name}-{key}": value for name, value in choices.items() if name != "grades"}
        for number, (word, grade) in enumerate(choices.get("grades", {}).items()):
            fields.setdefault(f"word-{key}", []).append(word)
            fields[f"grade-{key}-{number}"] = grade
        address = f"files/preview?upload={Upload.objects.latest('id').id}&do={action}"
        return self.person.post(address, **fields, **({"table": key} if choices else {}))


@pytest.fixture
def uploader(bench):
    return Uploader(bench)


@pytest.mark.parametrize("origin", ["files", "results"])
def test_nothing_is_imported_until_the_button_is_pressed(bench, uploader, origin):
    assert "Would import 1 new query, 1 ranked list, 2 results." in uploader.upload(RESULTS, origin).text
    assert not bench.study.queries.exists()
    assert "Not imported yet" in uploader.person.page("files").text
    folder = folder_of(Upload.objects.get())
    done = uploader.press("import")
    assert done.request["PATH_INFO"].endswith(origin)
    assert bench.cells("results", "document") == [("d1",), ("d2",)]
    assert not Upload.objects.exists() and not folder.exists()
    assert RankingView.objects.get().member == uploader.person.member


def test_a_file_without_a_header_is_mapped_by_hand(bench, uploader):
    page = uploader.upload("rose;d1;gut\nrose;d2;<b>\n")
    assert "has no “query” column" in page.text and "--column" not in page.text
    columns = ["query", "document", "grade"]
    assert "Say which row holds the names" in uploader.press("import", column=columns).text
    page = uploader.press(header=0, column=columns, judge="Ann")
    assert "row 1: The grade “gut”" in page.text and "“&lt;b&gt;” means" in page.text
    uploader.press("import", header=0, column=columns, judge="Ann", grades={"gut": "1", "<b>": "cannot"})
    assert bench.cells("judgements", "document,judge,grade") == [("d1", "Ann", "1"), ("d2", "Ann", "cannot")]


def test_each_sheet_has_its_own_choices(bench, uploader):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet in (book.active, book.create_sheet("Second"), book.create_sheet("Old")):
        sheet.append(["query", "rank", "document"])
        sheet.append(["rose", 1, sheet.title])
    book.save(file)
    uploader.upload(file.getvalue(), name="lists.xlsx")
    choices = {"engine-0-0-0": "a", "engine-0-0-1": "b", "kind-0-0-2": "nothing"}
    address = f"files/preview?upload={Upload.objects.get().id}&do=import"
    uploader.person.post(address, table=["0-0-0", "0-0-1", "0-0-2"], **choices)
    assert bench.cells("results", "engine,document") == [("a", "Sheet"), ("b", "Second")]


def test_a_large_upload_is_read_once_for_its_previews_and_whole_for_its_import(bench, uploader, monkeypatch):
    monkeypatch.setattr(samples, "ROWS", 50)
    rows = "".join(f"rose,a,{rank},1.jpg\n" for rank in range(200, 0, -1))
    head = "query,engine,rank,image_url\n"
    page = uploader.upload(zipped({"r.csv": head + rows + "rose,a,x,1.jpg\n", "1.jpg": picture(1)}))
    assert "only its first rows were checked" in page.text
    with monkeypatch.context() as patch:
        patch.delattr(waiting_tables, "from_upload")
        assert "only its first rows" in uploader.press(kind="results").text
    for action in ("check", "import"):
        assert "row 202: The rank “x”" in uploader.press(action).text
    assert not bench.study.queries.exists()
    uploader.upload(zipped({"r.csv": head + rows, "1.jpg": picture(1)}))
    assert "200 results, 1 picture" in uploader.press("import").text


def test_a_fault_in_the_first_rows_of_a_large_upload_shows_at_once(uploader, monkeypatch):
    monkeypatch.setattr(waiting_tables, "SMALL_BYTES", 0)
    assert "row 3: A quotation mark" in uploader.upload('query\nrose\n"lily\n').text


def test_an_upload_cannot_name_a_file_on_the_server(bench, uploader):
    uploader.upload("query,engine,image_url\nrose,a,0\n")  # its own name where it waits
    assert "neither a web address nor a file" in uploader.press("import").text


def test_uploads_are_their_members_own_and_are_dropped_or_expire(bench, uploader):
    uploader.upload("query\nrose\n", "queries")
    upload = Upload.objects.get()
    assert (
        "no longer wait" in bench.researcher("other").post(f"files/preview?upload={upload.id}&do=import").text
    )
    assert "Nothing was imported" in uploader.press("drop").text
    assert not folder_of(upload).exists()
    uploader.upload("query\nrose\n", "queries")
    folder, then = folder_of(Upload.objects.get()), timezone.now() - timedelta(hours=25)
    Upload.objects.update(created_at=then)
    os.utime(folder / "0", (then.timestamp(),) * 2)
    sweep_expired()
    assert not (folder.exists() or Upload.objects.exists() or bench.study.queries.exists())


def test_every_export_on_the_files_page_downloads(bench, uploader):
    bench.take(RESULTS, "query,document,grade\nrose,d1,1\n")
    page = uploader.person.page("files").text
    links = [unescape(link) for link in findall(r'href="/studies/study/(export/[^"]+)"', page)]
    assert {"export/quepid", "export/results?format=xlsx", "export/run?engine=a"} <= set(links)
    assert all(b"".join(uploader.person.page(link).streaming_content) or "remarks" in link for link in links)
    assert "trec_eval -m" in page and "/archive?anonymous=1" in page


def run(*arguments):
    return CliRunner().invoke(import_, list(map(str, arguments)), catch_exceptions=False)


def test_the_command_maps_columns_and_can_only_tell(bench, tmp_path):
    (path := tmp_path / "a.csv").write_text("Suche,a=b,Urteil\nrose,d1,gut\n")
    mapping = ["--column=query=Suche", "--column=document=a=b", "--column=grade=3", "--grade=gut=1"]
    before = row_counts()
    told = run("study", path, *mapping, "--dry-run")
    assert told.stdout == f"{path}: judgements\n  Suche: query\n  a=b: document\n  Urteil: grade\n"
    assert "Would import 1 new query, 1 judgement." in told.stderr
    run("study", path, *mapping, "--dry-run", "--question=screen")
    assert row_counts() == before and bench.study.questions.count() == 1
    run("study", path, *mapping)
    assert bench.cells("judgements", "query,document,grade") == [("rose", "d1", "1")]


def test_an_archive_creates_its_study_but_joins_none(bench, uploader, tmp_path):
    bench.take(RESULTS)
    (path := tmp_path / "study.zip").write_bytes(b"".join(archive_pieces(bench.study, anonymous=False)))
    assert "is an archive of a whole study" in uploader.upload(path.read_bytes()).text
    run("copy", path)
    assert Bench.existing("copy").text("results") == bench.text("results")
