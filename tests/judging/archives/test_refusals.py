"""An archive is somebody else's file. What is wrong with it is named, and nothing of it stays."""

import io
import json
import zipfile

import pytest
from django.apps import apps

from engines.refusal import Refusal
from judging.archives import package
from judging.archives.reading import is_archive
from judging.models import Page
from judging.pictures import archive
from judging.webpages.copies import copy_response
from tests.cast import Cast, picture
from tests.judging.archives.zips import VERSION_1, Edited, imported, packed, unzipped, zipped

pytestmark = pytest.mark.django_db


def everything():
    rows = {model: model._base_manager.count() for model in apps.get_app_config("judging").get_models()}
    return rows, {path for path in archive().root.rglob("*") if path.is_file()}


def refusal_of(data, slug="copy"):
    with pytest.raises(Refusal) as refusal:
        imported(data, slug)
    return str(refusal.value)


BAD_VALUES = [
    ("study", {"overlap": 0}, "overlap: Input should be greater"),
    ("study", {"bands": []}, "bands"),
    ("questions", {"scale": {"grades": [], "relevant_from": 1}}, "two or more grades"),
    ("members", {"role": "admin"}, "role: Input should be"),
    ("members", {"user": 1}, "user: Extra inputs"),
    ("members", {"name": "Müller"}, "It repeats"),
    ("members", {"id": 1}, "not higher"),
    ("queries", {"text": "a\0b"}, "NUL"),
    ("queries", {"text": "\ud83d"}, "Invalid JSON"),
    ("queries", {"hits": 2**63}, "hits"),
    ("references", {"sha256": "../../secret_key"}, "sha256: String should match"),
    ("documents", {"status": "ok", "kind": "image", "sha256": ""}, "needs its sha256"),
    ("results", {"rank": 500}, "past the end"),
    ("grids", {"documents": [999]}, "999 in “documents”"),
    ("grids", {"seconds": float("inf")}, "finite"),
    ("judgements", {"answer": 7}, "grade 7 is not on"),
    ("log", {"action": "practice ended", "details": {"right": "all", "of": 1}}, "right"),
]


def test_a_bad_value_is_refused_with_its_table_and_line():
    before = everything()
    for table, change, cause in BAD_VALUES:
        edited = Edited()
        edited.tables[table][-1].update(change)
        message = refusal_of(edited.data())
        assert f"tables/{table}.jsonl, line {len(edited.tables[table])}: " in message and cause in message
    assert everything() == before


def test_a_damaged_or_foreign_zip_is_refused(monkeypatch):
    data, before = VERSION_1.read_bytes(), everything()
    entries = unzipped(data)
    file = next(name for name in entries if name.startswith("files/"))
    manifest = json.loads(entries["manifest.json"])
    newer = json.dumps({"format": manifest["format"], "version": 2, "tables": "in another shape"})
    cases = {
        "not a whole zip": data[:-100],
        "it has no manifest.json": zipped({"results.csv": "query"}),
        "format version 2, and this Evalsite reads up to version 1": zipped({"manifest.json": newer}),
        "lacks the table": zipped(entries | {"manifest.json": json.dumps(manifest | {"tables": {}})}),
        "judgements.jsonl does not match its checksum": zipped(entries | {"tables/judgements.jsonl": b""}),
        f"{file} does not match its checksum": zipped(entries | {file: picture("other")}),
        f"lacks {file}": zipped({name: each for name, each in entries.items() if name != file}),
        "points outside": zipped(entries | {"files/../../x": b""}),
        "not compressed as usual": zipped(entries, zipfile.ZIP_BZIP2),
    }
    for cause, damaged in cases.items():
        assert cause in refusal_of(damaged)
    assert is_archive(io.BytesIO(data[:-100])) and not is_archive(io.BytesIO(zipped({"manifest.json": "{}"})))
    for limit, value, cause in (
        ("MAX_ENTRIES", 9, "9 files"),
        ("MAX_LINE", 9, "line 1: It is over the limit"),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(package, limit, value)
            assert cause in refusal_of(data)
    monkeypatch.setattr(package, "ALWAYS_ALLOWED", 0)
    assert "200 times" in refusal_of(zipped({"zeros": bytes(10**6)}, zipfile.ZIP_DEFLATED))
    assert everything() == before


def test_an_archive_that_was_unpacked_and_zipped_again_opens():
    entries = {f"my study/{name}": data for name, data in unzipped(VERSION_1.read_bytes()).items()}
    data = zipped({"__MACOSX/my study/._manifest.json": b"\0"} | entries)
    assert is_archive(io.BytesIO(data)) and imported(data).labels()


def test_a_name_must_be_free_and_well_formed():
    Cast("taken")
    assert "already exists" in refusal_of(VERSION_1.read_bytes(), "taken")
    assert "cannot name a study" in refusal_of(VERSION_1.read_bytes(), "~hidden")


def test_no_row_can_point_at_another_study_s_rows_or_files():
    other = Cast("other")
    other.study.documents.create(id=5000, name="theirs", status="none")
    theirs = archive().add(picture("private"))
    edited = Edited()
    edited.tables["results"][0]["document"] = 5000
    assert "5000 in “documents”, which the archive does not hold" in refusal_of(edited.data())
    edited = Edited()
    edited.tables["references"][0]["sha256"] = theirs
    assert f"lacks files/{theirs}" in refusal_of(edited.data())


def test_a_collection_leaves_only_with_its_seal():
    shelf = imported(VERSION_1.read_bytes()).study.engines.get(name="shelf").connection
    other = Cast("other")
    engine = other.study.engines.create(name="guess", colour=0)
    type(shelf).objects.create(
        engine=engine, adapter="collection", settings=shelf.settings, secrets={"seal": "x"}
    )
    assert not [name for name in unzipped(packed(other)) if name.startswith("files/")]


def test_markup_and_pictures_are_read_afresh():
    edited = Edited()
    markup = (
        b'<p onclick="go()">Kept</p><script>go()</script><img src="https://example.org/x"><meta charset=x>'
    )
    edited.tables["pages"][0]["body"] = edited.add_file(markup)
    edited.tables["pages"][0]["images"][0]["sha256"] = edited.add_file(b"<script>go()</script>")
    imported(edited.data())
    page = Page.objects.get()
    assert copy_response(page.document).content.endswith(b"<body><p>Kept</p><img></body></html>")
    assert page.images[0]["sha256"] == ""
    edited.tables["documents"][0]["sha256"] = edited.add_file(b"no picture")
    assert "documents.jsonl, line 1: Its picture cannot be shown" in refusal_of(edited.data(), "second")
