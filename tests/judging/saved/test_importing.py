import csv
import io
import zipfile

import pytest

from engines.refusal import Refusal
from judging.files.exports import export
from judging.files.importing import NOTHING_NEW, Options, import_files
from judging.files.sources import Source, from_path, from_upload
from judging.models import Capture
from judging.pictures import archive
from judging.studies import ask_screen
from tests import saved_pages as made
from tests.cast import Cast, picture
from tests.judging.files.bench import row_counts
from tests.real_data import real_data

pytestmark = pytest.mark.django_db

ONE, TWO, FOUR = (made.bing_full(range(start, start + 10)) for start in (1, 11, 31))


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("judging.files.batches.PAUSE", 0)


def take(cast, *texts, **options):
    files = [[Source(f"file{number}", text.encode())] for number, text in enumerate(texts, 1)]
    return import_files(cast.question, files, Options(**options), by=None)


def results(cast):
    return list(csv.DictReader(io.StringIO("".join(export(cast.question, "results")))))


def ranks(cast):
    """Each rank's made-up result, by its number."""
    return {int(row["rank"]): int(row["title"].split()[-1]) for row in results(cast)}


def in_place(*spans):
    return {n: n for start, end in spans for n in range(start, end + 1)}


def test_every_sample_gives_what_its_manifest_says():
    folder = real_data("engines")
    with (folder / "MANIFEST.tsv").open(encoding="utf-8") as file:
        samples = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    refused = {"google-web/2026-06-captcha.html": "block page", "flickr/2017-error.json": "error 112"}
    for number, sample in enumerate(samples):
        name = sample["file"]
        web = any(word in name for word in ("web", "light", "solr", "opensearch"))
        cast = Cast(f"study{number}", kind="documents" if web else "images")
        arguments = (
            cast.question,
            [from_path(folder / name)],
            Options(query="q" * (not name.endswith("html"))),
        )
        if name in refused:
            with pytest.raises(Refusal, match=refused[name]):
                import_files(*arguments, by=None)
            continue
        import_files(*arguments, by=None)
        rows = results(cast)
        first, expected = rows[0], sample["first_result_url"]
        assert sum(bool(row["rank"]) for row in rows) == int(sample["organic_results"]), name
        found = first["page_url"] if web else first["image_url"] or first["thumbnail_url"]
        assert (f"id:{first['document']}" if expected.startswith("id:") else found) == expected, name
        if name.endswith("html") and expected:
            assert first["query"] == sample["query"], name


def test_the_command(installation):
    for name, html in {"one": ONE, "two.txt": TWO, "blocked.html": made.CAPTCHA}.items():
        (installation.folder / name).write_text(html)
    installation.run("create", "study")
    failed = installation.attempt("import", "study", "one", "blocked.html")
    assert failed.returncode and "blocked.html: This is a block page" in failed.stderr
    installation.run("import", "study", "two.txt", "one", "--engine", "mine")
    rows = [
        (row["query"], row["engine"], row["image_url"]) for row in installation.export("study", "results")
    ]
    assert rows == [("rose", "mine", made.image(n)) for n in range(1, 21)]


def test_pages_are_joined_in_rank_order_with_their_replies():
    take(cast := Cast(), TWO, FOUR, ONE, TWO)
    capture = Capture.objects.get()
    assert ranks(cast) == in_place((1, 20), (31, 40))
    assert ["ranks 21 to 30" in warning for warning in capture.warnings] == [True]
    assert [b"/31.jpg" in archive().read(sha256) for sha256, _ in capture.replies] == [False, False, True]


def test_a_later_page_alone_keeps_its_true_ranks():
    outcome = take(cast := Cast(), TWO)
    assert ranks(cast) == in_place((11, 20))
    assert "ranks 1 to 10" in outcome.notes[0] and "unjudged" in outcome.notes[0]
    take(cast, ONE)
    assert ranks(cast) == in_place((1, 20))
    assert Capture.objects.last().warnings == []


def test_a_later_page_makes_a_longer_capture_and_no_file_counts_twice():
    cast = Cast()
    for page in (ONE, FOUR, TWO):
        take(cast, page)
    assert list(Capture.objects.order_by("id").values_list("length", flat=True)) == [10, 40, 40]
    before = row_counts()
    for pages in ([ONE], [TWO], [ONE, TWO]):
        assert take(cast, *pages).summary == NOTHING_NEW
    assert row_counts() == before
    assert ranks(cast) == in_place((1, 20), (31, 40))


def test_a_new_first_page_replaces_the_list_and_says_so():
    take(cast := Cast(), ONE, TWO)
    assert "took the place" in take(cast, made.bing_full([2, 1, *range(3, 11)])).notes[0]
    assert ranks(cast) == in_place((3, 10)) | {1: 2, 2: 1}


def test_a_later_page_never_overwrites_other_results():
    take(cast := Cast(), ONE, TWO)
    with pytest.raises(Refusal, match="Rank 12 is another result in file1 than in the current list"):
        take(cast, made.bing_full([11, *range(50, 59)]))
    empty = "<!-- saved from url=(0001)https://www.bing.com/images/search?first=36 -->" + made.whole(
        "There are no results for rose"
    )
    assert "adds nothing" in take(cast, empty).notes[0]
    assert ranks(cast) == in_place((1, 20))


@pytest.mark.parametrize("on_page_one", [8, 12])
@pytest.mark.parametrize("together", [True, False])
def test_page_two_follows_page_one_however_many_that_held(on_page_one, together):
    one = made.google_web(range(1, on_page_one + 1), more=made.google_pager(None, 10))
    two = made.google_web(range(on_page_one + 1, 19), more=made.google_pager(0, 20))
    three = made.google_web(range(19, 29), more=made.google_pager(10))
    cast = Cast(kind="documents")
    for pages in [[three, one, two]] if together else [[one], [two], [three]]:
        take(cast, *pages)
    assert ranks(cast) == in_place((1, 28))
    snippets = (
        Capture.objects.last().results.order_by("rank").values_list("snippet_document__text", flat=True)
    )
    assert list(snippets) == [f"About rose {n}" for n in range(1, 29)]


def test_page_two_does_not_move_up_into_what_a_cut_off_page_lost():
    one = made.google_web(range(1, 7)).partition("</body>")[0]
    take(cast := Cast(kind="documents"), one, made.google_web(range(11, 21), more=made.google_pager(0, 20)))
    assert ranks(cast) == in_place((1, 6), (11, 20))


def test_a_page_that_repeats_keeps_each_rank():
    take(cast := Cast(kind="documents"), made.google_web(range(1, 9), href=lambda n: "http://same.example"))
    assert ranks(cast) == in_place((1, 8))


def test_an_empty_page_is_an_empty_list():
    assert "found no results" in take(Cast(), made.NOTHING).notes[0]
    assert list(Capture.objects.values_list("length", "error")) == [(0, "")]


@pytest.mark.parametrize(
    ("kind", "texts", "options", "message"),
    [
        ("images", [ONE, made.CAPTCHA], {}, "file2: This is a block page"),
        ("images", ["query\nlily\n", made.whole("")], {}, "file2: .* unknown layout"),
        ("images", [made.google_web(range(1, 9))], {}, "--kind documents.*--question screen"),
        ("images", [made.google("<p id=result-stats>0 results")], {}, "found no results.*--kind documents"),
        ("documents", [ONE], {}, "image results.*--kind images"),
        ("images", [made.bing_full(range(1, 11), query="")], {}, r"name its query.*\(--query\)"),
        ("images", [ONE, made.bing_full(range(11, 21), query="lily")], {"query": "x"}, "the same query"),
        ("images", [ONE, made.google_light(range(1, 11))], {"engine": "x"}, "the same engine"),
        ("images", [made.yandex_2018(range(10_001, 10_011))], {}, "limit of rank 10,000"),
        ("images", ['{"query": {"pages": '], {}, "is JSON, but it is damaged"),
    ],
    ids=range(10),
)
def test_a_refusal_imports_nothing(kind, texts, options, message):
    cast = Cast(kind=kind)
    before = row_counts()
    with pytest.raises(Refusal, match=message):
        take(cast, *texts, **options)
    assert row_counts() == before


def test_web_results_serve_the_ambiguity_screen():
    ask_screen(Cast().study)
    take(screen := Cast.existing("study", "screen"), made.google_web(range(1, 11)))
    assert ranks(screen) == in_place((1, 10))
    assert results(Cast.existing("study")) == []
    with pytest.raises(Refusal, match="made of web results"):
        take(screen, ONE)


def test_queries_are_matched_against_the_studys():
    cast = Cast()
    take(cast, "query,id\nRose,q1\nlily,1984\n", ONE, made.bing_full(range(1, 11), query="1984"))
    outcome = take(cast, made.google_light(range(1, 11)), query="1984")
    assert "a search for “rose”, and is taken for “1984”" in outcome.notes[0]
    lists = Capture.objects.order_by("id").values_list("query__text", flat=True)
    assert list(lists) == ["Rose", "1984", "1984"]


def test_a_complete_web_page_in_a_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr(
            "rose.html", made.google_basic([1, 2], thumbnail=lambda n: f"./rose-Dateien/images({n})")
        )
        packed.writestr("rose-Dateien/images(1)", picture(1))
        packed.writestr("rose-Dateien/frame.html", "<html></html>")
    file.seek(0)
    import_files((cast := Cast()).question, [from_upload("a.zip", file, 1)], Options(), by=None)
    assert [row["thumbnail_url"] for row in results(cast)] == [made.inline(1), ""]
