import hashlib
import io
import json
import shutil
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from engines.listing import SearchFailed
from engines.refusal import Refusal
from judging.collections.adding import add_collection
from judging.collections.captions import read_captions
from judging.collections.files import files_at, zipped_files
from judging.files import sources
from judging.pictures import archive
from tests.cast import Cast, picture
from tests.engines.services.own_engine import ask

PICTURES = {"photos/a.jpg": picture(1), "photos/b.jpg": picture(2)}
TABLE = "file,caption\nphotos/a.jpg,A dog\nphotos/b.jpg,Işık and a dog\nphotos/a.jpg,A wet spaniel\n"
CAPTIONS = {"photos/a.jpg": ["A dog", "A wet spaniel"], "photos/b.jpg": ["Işık and a dog"]}
COCO = json.dumps(
    {
        "images": [{"id": 1, "file_name": "a.jpg"}, {"id": 2, "file_name": "b.jpg"}],
        "annotations": [
            {"image_id": number, "caption": caption}
            for number, captions in enumerate(CAPTIONS.values(), start=1)
            for caption in captions
        ],
    }
)


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    return file.getvalue()


def files_of(files):
    return zipped_files("up.zip", io.BytesIO(zipped(files)))


def folder_of(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return root


def search(engine, query, depth=10, **changed):
    values = engine.connection.settings | engine.connection.secrets | changed
    return ask("collection", values, query, depth, archive())


@pytest.mark.parametrize(
    "texts",
    [
        {"captions.csv": TABLE},
        {"captions.csv": TABLE.replace(",", ";").replace("/", "\\").encode("utf-16")},
        {"captions.txt": "My photos\n\n" + TABLE.replace("file,", "Image Name,").replace("photos/a", "A")},
        {"captions.csv": TABLE.replace("photos/", "C:\\Users\\me\\photos\\")},
        {"photos/list.tsv": "id\tcaption 1\tcaption 2\na\tA dog\tA wet spaniel\nb\tIşık and a dog\n"},
        {"photos/a.txt": "\ufeffA dog\r\n\r\nA wet spaniel", "photos/b.jpg.txt": "Işık and a dog"},
        {"annotations/captions.json": COCO, "__MACOSX/annotations/._captions.json": b"\0\5"},
        {"captions.json": COCO, "captions.csv": TABLE},
    ],
)
def test_captions_are_read_in_each_form_from_a_zip_and_a_folder(texts, tmp_path):
    with files_at(folder_of(tmp_path / "folder", PICTURES | texts)) as folder:
        for files in (folder, files_of(PICTURES | texts)):
            found = read_captions(files)
            assert (found.captions, found.notes) == (CAPTIONS, [])


def test_a_caption_never_goes_to_a_namesake_in_another_folder():
    files = {"train/2.jpg": b"", "val/1.jpg": b"", "all.csv": "file,caption\ntrain/1.jpg,x\n"}
    found = read_captions(files_of(files | {"train/list.csv": "file,caption\n1.jpg,x\n2.jpg,y\n"}))
    assert found.captions == {"train/2.jpg": ["y"]}


def test_a_caption_file_can_be_chosen_and_linked_folders_are_followed(tmp_path):
    root = folder_of(tmp_path / "set", {"en.csv": TABLE, "tr.csv": "file,caption\na.jpg,köpek\n"})
    (root / "photos").symlink_to(folder_of(tmp_path / "store", PICTURES) / "photos")
    (root / "loop").symlink_to(root)
    with files_at(root / "tr.csv") as files:
        assert read_captions(files).captions == {"photos/a.jpg": ["köpek"]}


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no picture with a caption. Give a CSV"),
        ({"c.csv": "file,words\nphotos/a.jpg,x\n"}, r"Files not read.*c\.csv"),
        ({"c.csv": "file,caption\n../../etc/hostname,x\n/etc/hostname,x\n"}, r"not there \(2\)"),
        ({"c.csv": TABLE + "photos/a.jpg,wet, and cold\n"}, "c.csv, row 5: A value has no column"),
        ({"c.csv": TABLE + ",lost\n"}, "c.csv, row 5: The “file” cell is empty"),
        ({"c.csv": "file,caption\na.jpg,x\n", "old/a.jpg": b""}, "row 2: “a.jpg” could be old/a.jpg or"),
        ({"c.json": COCO[:-9]}, "c.json is not valid JSON"),
        ({"c.json": COCO.replace('"image_id": 2', '"image_id": 3')}, "annotation 3"),
        ({"c.json": COCO.replace('"id": 2', '"id": 1')}, "Another image has the id 1"),
        ({"x.jpg": b"<html>", "x.txt": "a page"}, "not pictures"),
    ],
)
def test_a_bad_collection_is_refused_and_adds_nothing(files, message):
    study = Cast().study
    with pytest.raises(Refusal, match=message):
        add_collection(study, files_of(PICTURES | files), name="mine", by=None)
    assert not study.engines.exists()
    assert not study.events.filter(action="engine connected").exists()


@pytest.mark.django_db
@pytest.mark.parametrize("limit", ["MAX_ZIP_BYTES", "MAX_ZIP_ENTRIES"])
def test_a_zip_has_the_limits_of_an_import(monkeypatch, limit):
    monkeypatch.setattr(sources, limit, 1)
    with pytest.raises(Refusal, match="the limit"):
        files_of(PICTURES)


@pytest.mark.django_db
def test_what_is_left_out_is_named():
    extra = {"c.csv": TABLE + "gone.jpg,x\nbad.jpg,x\n", "bad.jpg": b"?", "bare.png": b"", "read.txt": "hi"}
    added = add_collection(Cast().study, files_of(PICTURES | extra), name="mine", by=None)
    assert added.summary == "Added mine: 2 pictures with 3 captions, from c.csv."
    assert [note.rpartition(": ")[2] for note in added.notes] == [
        "gone.jpg.",
        "bare.png.",
        "read.txt.",
        "bad.jpg.",
    ]


@pytest.mark.django_db
def test_a_taken_name_or_a_web_study_is_refused_before_anything_is_copied():
    cast, files = Cast(), files_of(PICTURES | {"c.csv": TABLE})
    cast.load("query,engine,document", [("dog", "mine", "d")])
    for study, message in [(cast.study, "already has"), (Cast("web", kind="documents").study, "of images")]:
        with pytest.raises(Refusal, match=message):
            add_collection(study, files, name="Mine", by=None)
    assert not archive().root.exists()


@pytest.mark.django_db
def test_it_is_searched_from_the_archive_alone(tmp_path):
    root = folder_of(tmp_path / "set", PICTURES | {"c.csv": TABLE})
    with files_at(root) as files:
        engine = add_collection(Cast().study, files, name="mine", by=None).engine
    shutil.rmtree(root)
    assert str(tmp_path) not in repr(vars(engine.connection))
    listing = search(engine, "ISIK dog", depth=1)
    assert ([hit.image_url for hit in listing.hits], listing.total) == (["photos/b.jpg"], 2)
    assert listing.picture("photos/b.jpg") == PICTURES["photos/b.jpg"]
    assert search(engine, "zebra").hits == []
    with pytest.raises(SearchFailed, match="number from 0 to 1"):
        search(engine, "dog", b="nan")


@pytest.mark.django_db
def test_a_hash_does_not_open_another_studys_collection():
    theirs = add_collection(Cast("a").study, files_of(PICTURES | {"c.csv": TABLE}), name="x", by=None).engine
    own = files_of({"c.jpg": picture(3), "c.txt": "dog"})
    mine = add_collection(Cast("b").study, own, name="x", by=None).engine
    sha256 = hashlib.sha256(PICTURES["photos/a.jpg"]).hexdigest()
    uploaded = archive().add(json.dumps([{"path": "a", "sha256": sha256, "captions": ["dog"]}]).encode())
    archive().add(json.dumps([uploaded, mine.connection.secrets["seal"]]).encode())
    assert search(theirs, "dog").total == 2
    for typed in (theirs.connection.settings["list"], uploaded, "../originals"):
        with pytest.raises(SearchFailed, match="no stored collection"):
            search(mine, "dog", list=typed)


@pytest.mark.django_db
def test_the_page_takes_a_zip_from_researchers_only():
    cast = Cast()

    def send(person, data):
        return person.post("collections/add", name="mine", zip=SimpleUploadedFile("up.zip", data))

    good, researcher = zipped(PICTURES | {"c.csv": TABLE}), cast.researcher()
    assert send(cast.judge("judge"), good).status_code in (403, 404)
    refused = send(researcher, TABLE.encode())
    assert (refused.status_code, "up.zip is not a zip" in refused.text) == (400, True)
    assert not cast.study.engines.exists()
    added = send(researcher, good)
    assert "2 pictures with 3 captions" in added.text
    assert cast.study.engines.get().connection.secrets["seal"] not in added.text


def test_from_a_folder_to_archived_results_on_the_command_line(installation, tmp_path):
    odd = {"IMG12:30.jpg": picture(3), "IMG12:30.txt": "cat"}
    root = folder_of(tmp_path / "set", PICTURES | odd | {"c.csv": TABLE})
    other = tmp_path / "other.zip"
    other.write_bytes(zipped({"photos/a.jpg": picture(4), "photos/a.txt": "another spaniel"}))
    installation.run("create", "s")
    installation.run("import", "s", installation.write_csv("q.csv", [{"query": "spaniel"}, {"query": "cat"}]))
    installation.run("collection", "s", root, "--name", "mine", "--k1", "0.9")
    installation.run("collection", "s", other, "--name", "other")
    shutil.rmtree(root)
    installation.run("capture", "s")
    installation.run("fetch", "s")
    results = {(row["engine"], row["query"]): row["document"] for row in installation.export("s", "results")}
    assert (results["mine", "cat"], results["other", "cat"]) == ("./IMG12:30.jpg", "")
    # The same path holds another picture in each, so the two must not share a label.
    first, second = sorted([results["mine", "spaniel"], results["other", "spaniel"]])
    assert (first, second[:13]) == ("photos/a.jpg", "photos/a.jpg#")
    assert [row["status"] for row in installation.export("s", "documents")] == ["ok"] * 3
