import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from engines.refusal import Refusal
from judging import references
from judging.models import Event, Reference
from judging.references import match_files
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db

QUERIES = [("rose", "q1"), ("apollo", ""), ("apollo 11", ""), ("AC/DC logo", ""), ("Şebnem", "")]
QUERIES += [("jaguar", "cat"), ("jaguar", "car"), ("St. Ives", ""), ("Apple", "firm"), ("apple", "fruit")]


@pytest.fixture
def cast():
    cast = Cast()
    cast.load("query,id", QUERIES)
    return cast


def file(name, data=None):
    return SimpleUploadedFile(name, picture(name) if data is None else data)


def test_files_find_their_queries(cast):
    expected = {
        **dict.fromkeys(["rose.jpg", "Rose 2.JPG", "rose_3.png", "rose (4).jpg", "q1-2.jpg", "rose"], "rose"),
        **dict.fromkeys(["apollo 11.jpg", "Apollo_11.jpg", "apollo 11 2.jpg"], "apollo 11"),
        "apollo 2.jpg": "apollo",
        "ac-dc_logo.png": "AC/DC logo",
        "S\u0327ebnem.jpg": "Şebnem",
        "cat.jpg": "jaguar",
        "St. Ives.jpg": "St. Ives",
        "Apple.jpg": "Apple",
        "apple 2.jpg": "apple",
    }
    chosen = match_files(cast.study, [file(name, b"") for name in expected])
    assert {each.name: query.text for query, each in chosen} == expected
    with pytest.raises(Refusal, match=r"by “iris.jpg”, “rose2019.jpg”. Several queries fit “jaguar.jpg”."):
        match_files(cast.study, map(file, ["iris.jpg", "rose.jpg", "rose2019.jpg", "jaguar.jpg"]))


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ({"iris.jpg": None}, "No query is named by “iris.jpg”"),
        ({"apollo.jpg": b"<html>"}, "“apollo.jpg”: "),
        ({"apollo.jpg": b""}, "“apollo.jpg”: "),
        ({"apollo.jpg": bytes(50_001)}, "larger than the limit"),
        ({f"rose {number}.jpg": None for number in range(8)}, "9 reference pictures, and the limit is 8"),
    ],
)
def test_an_upload_is_all_or_nothing(cast, settings, monkeypatch, others, cause):
    monkeypatch.setattr(references, "MAX_PICTURE_BYTES", 50_000)
    files = [file("rose.jpg"), *(file(*each) for each in others.items())]
    assert cause in cast.researcher().post("references", pictures=files).text
    assert not Reference.objects.exists()
    assert not settings.ARCHIVE_ROOT.exists()


def test_upload_see_and_remove(cast):
    researcher, rose = cast.researcher(), cast.study.queries.get(text="rose")
    large = picture("rose", (2000, 1000), "PNG")
    page = researcher.post(f"queries/{rose.id}/references", pictures=[file("x", large), file("y", large)])
    assert "Added 1 reference picture to 1 query. 1 picture was there already." in page.text
    page = researcher.post("references", pictures=[file("rose.png", large), file("cat.png", large)])
    assert [query.reference_count for query in page.context["page"]] == [1, 0, 0, 0, 0, 1, 0, 0, 0, 0]

    path = f"references/{rose.references.get().id}"
    for size, pixels in [("thumbnail", (320, 160)), ("large", (1600, 800))]:
        assert Image.open(io.BytesIO(researcher.page(f"{path}/picture/{size}").content)).size == pixels
    outsider = Cast("other").researcher()
    assert outsider.page(f"{path}/picture/large").status_code == 404
    assert outsider.post(f"{path}/remove").status_code == 404

    researcher.post(f"{path}/remove")
    assert Reference.objects.get().query.key == "cat"
    assert Event.objects.filter(action__startswith="reference", member=researcher.member).count() == 3


def test_a_query_is_marked_for_practice(cast):
    researcher, rose = cast.researcher(), cast.study.queries.get(text="rose")
    researcher.post(f"queries/{rose.id}/edit", text="rose", practice="on")
    assert list(cast.study.queries.filter(practice=True)) == [rose]
    researcher.post(f"queries/{rose.id}/edit", text="rose")
    assert not cast.study.queries.filter(practice=True).exists()
