import json
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from judging.models import Capture, RankingView, Upload
from judging.saved import waiting
from tests import saved_pages as made
from tests.cast import Cast

pytestmark = pytest.mark.django_db

PAGE = made.bing_full(range(1, 11), thumbnail=lambda n: made.inline(n) if n == 1 else made.small(n))


def upload(person, *texts, to="saved-pages"):
    files = [SimpleUploadedFile(f"file{number}.html", text.encode()) for number, text in enumerate(texts, 1)]
    return person.post(to, files=files).content.decode()


def ids():
    return list(Upload.objects.order_by("id").values_list("id", flat=True))


def test_nothing_is_imported_until_it_was_checked():
    cast = Cast()
    cast.load("query", [["Rose"], ["lily"]])
    researcher = cast.researcher()
    html = upload(researcher, PAGE, made.CAPTCHA)
    assert 'value="Rose"' in html and "10 images" in html and "block page" in html
    assert "Gül &amp; &lt;rose&gt; 1" in html
    assert [url for url in re.findall(r'<img src="([^"]*)', html) if url[0] != "/"] == [made.inline(1)]
    assert not Capture.objects.exists() and not cast.study.engines.exists()
    assert not any(b"SECRET" in bytes(each.listing) for each in Upload.objects.all())
    assert list(RankingView.objects.values_list("query__text", flat=True)) == ["Rose"]

    page, blocked = ids()
    researcher.post(
        "saved-pages", upload=ids(), do="import", **{f"query-{page}": "new", f"engine-{page}": "B"}
    )
    assert list(Capture.objects.values_list("query__text", "engine__name", "length")) == [("new", "B", 10)]
    assert RankingView.objects.filter(query__text="new").exists()
    assert ids() == [blocked]
    researcher.post("saved-pages", upload=ids(), drop="all")
    assert ids() == []


def test_one_refused_list_stops_the_import_until_it_is_mended():
    researcher = (cast := Cast()).researcher()
    assert "mend or drop: file2.html" in upload(researcher, PAGE, made.google_web(range(1, 11)))
    assert researcher.post("saved-pages", upload=ids(), do="import").status_code == 400
    assert not Capture.objects.exists()
    researcher.post("saved-pages", upload=ids(), do="import", **{f"screens-{ids()[1]}": "on"})
    assert list(cast.study.engines.values_list("name", "screens")) == [
        ("Bing Images", False),
        ("Google", True),
    ]
    assert cast.study.questions.filter(key="screen").exists()


def test_the_preview_foretells_gaps_and_conflicts():
    researcher = Cast().researcher()
    assert "No page was given for ranks 1 to 10" in upload(researcher, made.bing_full(range(11, 21)))
    assert "cannot be joined" in upload(researcher, made.bing_full([11, *range(50, 60)]))
    assert (
        "cannot be joined" not in researcher.post("saved-pages", upload=ids(), drop=ids()[1]).content.decode()
    )


def test_uploads_belong_to_their_member_and_expire():
    cast = Cast()
    owner, teammate, outsider = cast.researcher(), cast.researcher("teammate"), Cast("other").researcher()
    upload(owner, PAGE)
    for other in (teammate, outsider):
        assert b"file1.html" not in other.page("saved-pages").content
        assert other.post("saved-pages", upload=ids(), do="import").status_code == 400
    assert cast.judge("judge").page("saved-pages").status_code == 404
    waited = ids()
    Upload.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert b"expired" in owner.post("saved-pages", upload=waited, do="import").content
    assert ids() == [] and not Capture.objects.exists()


def test_only_so_many_files_wait(monkeypatch):
    monkeypatch.setattr(waiting, "MAX_WAITING", 1)
    assert "Up to 1 saved pages" in upload(Cast().researcher(), PAGE, PAGE)
    assert ids() == []


def test_the_lists_page_lets_tables_and_pages_wait_apart():
    researcher = (cast := Cast()).researcher()
    assert "1 file to check" in upload(researcher, "query\nlily\n", PAGE, to="results")
    pages = researcher.page("saved-pages").text
    assert "file2.html" in pages and "file1.html" not in pages
    researcher.post(f"files/preview?upload={ids()[0]}&do=import")
    assert list(cast.study.queries.values_list("text", flat=True)) == ["lily"]


def test_text_that_no_database_takes():
    researcher = Cast().researcher()
    row = {"image": made.image(1), "thumbnail": "", "url": "", "title": "a\ud800"}
    assert 'value="rose?"' in upload(researcher, json.dumps({"query": "ro\0se\ud800", "results": [row]}))
    researcher.post("saved-pages", upload=ids(), do="import")
    assert list(Capture.objects.values_list("query__text", "results__title")) == [("rose?", "a?")]
