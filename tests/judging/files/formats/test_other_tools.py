import json

import pytest

from engines.refusal import Refusal
from tests.judging.files.bench import Bench, zipped
from tests.real_data import real_data

pytestmark = pytest.mark.django_db

ANSWERS = "query,document,judge,grade"
A, B = "https://pictures.invalid/a.jpg", "https://pictures.invalid/b.jpg"


def annotation(user, *choices, control="verdict", **more):
    result = [{"from_name": control, "type": "choices", "value": {"choices": choices}}]
    return {"completed_by": user, "result": result, **more}


def tasks(*pairs):
    return json.dumps([{"data": data, "annotations": annotations} for data, annotations in pairs])


def test_a_real_label_studio_export(bench):
    outcome = bench.take_paths(real_data("peers/label-studio-export.json"))
    assert "20 results, 39 judgements" in outcome.summary
    assert bench.cells("labels", "disputed").count(("true",)) == 2
    assert {judge for (judge,) in bench.cells("judgements", "judge")} == {"user 1", "user 2"}


def test_label_studio_with_a_projects_own_keys(bench):
    both = [annotation(1, "Relevant"), annotation({"id": 2, "email": "bo@example.org"}, "No")]
    skipped = [annotation(1, "Relevant", was_cancelled=True)]
    export = tasks(
        ({"prompt": "猫🐈", "photo": A, "Position": 2}, both),
        ({"prompt": "猫🐈", "photo": B, "Position": 1}, skipped),
    )
    assert any("1 skipped annotation" in note for note in bench.take(export, engine="e").notes)
    assert bench.cells("results", "image_url") == [(B,), (A,)]
    assert bench.cells("judgements", ANSWERS) == [
        ("猫🐈", A, "user 1", "1"),
        ("猫🐈", A, "bo@example.org", "0"),
    ]


def test_label_studio_for_one_query_with_stars_and_a_second_question():
    stars = {"from_name": "Relevance", "type": "rating", "value": {"rating": 3}}
    both = annotation(1, "Blurred", "Dark")
    both["result"].append(stars)
    bench = Bench(scale="graded")
    bench.take(tasks(({"image": "/data/upload/1/a.jpg"}, [both])), query="rose")
    assert bench.cells("judgements", ANSWERS) == [("rose", "/data/upload/1/a.jpg", "user 1", "3")]


@pytest.mark.parametrize(
    ("data", "annotations", "message"),
    [
        ({"query": "q", "left": A, "right": B}, [], r"is the picture \(left, right\)"),
        ({"caption": "q", "image": A}, [], "is the query"),
        ({"query": "q", "image": A}, [annotation(1, "Yes", "No")], "row 1: user 1 chose Yes and No"),
        (
            {"query": "q", "image": A},
            [annotation(1, "Yes"), annotation(2, "No", control="b")],
            "several questions",
        ),
        ({"query": "q", "image": A}, [annotation(1, "Yes"), annotation(1, "No")], "another grade"),
        ({"query": "q", "image": A}, [annotation(1, "Maybe")], "row 1: The grade “Maybe”"),
        ({"query": "q", "image": A}, 7, "row 1: “annotations” is not a list"),
    ],
)
def test_an_ambiguous_label_studio_export_is_refused(bench, data, annotations, message):
    with pytest.raises(Refusal, match=message):
        bench.take(tasks((data, annotations)))


def test_quepid_ratings_both_ways(bench):
    ratings = "query,docid,rating\r\n =1+1, @a,1\r\n =1+1,'=b,0\r\nunrated,,\r\n"
    bench.take(ratings)
    assert set(bench.study.queries.values_list("text", flat=True)) == {"=1+1", "unrated"}
    assert set(bench.study.documents.values_list("name", flat=True)) == {"@a", "'=b"}
    assert sorted(bench.text("quepid").splitlines()) == sorted(ratings.splitlines())
    bench.take("query,id\nsame,1\nsame,2\n")
    with pytest.raises(Refusal, match="several read “same”"):
        bench.text("quepid")


def test_a_quepid_book_as_csv(bench):
    bench.take("query,docid,Müller,Bo\n -q,a,1.0,\n -q,a,1.0,0.0\n -q,b,,\n", "query,docid,Cy\nr,c,1.0\n")
    assert bench.cells("judgements", ANSWERS) == [
        ("'-q", "a", "Müller", "1"),
        ("'-q", "a", "Bo", "0"),
        ("r", "c", "Cy", "1"),
    ]


def test_a_table_of_results_is_no_quepid_book(bench):
    bench.take("query,docid,size\nq,a,1\n", engine="e")
    bench.take("query,docid,engine\nq,a,1\n")
    assert (len(bench.cells("results", "engine")), bench.labels()) == (2, {})


def test_a_quepid_snapshot(bench):
    bench.take(
        "Snapshot Name,Snapshot Time,Case ID,Query Text,Doc ID,Doc Position,title,rating,url\n"
        "Weekly,2026-03-05,8, +dog,b,2,Bee,5,/b\nWeekly,2026-03-05,8, +dog,a,1,Ay,4,/a\n"
    )
    rows = bench.cells("results", "query,engine,document,title,image_url")
    assert rows == [("'+dog", "Weekly", "a", "Ay", ""), ("'+dog", "Weekly", "b", "Bee", "")]


def book(second_position):
    judgements = [
        {"rating": 1.0, "user_email": "ann@example.org"},
        {"rating": None, "unrateable": True, "user_email": "bo@example.org"},
        {"rating": None, "judge_later": True, "user_email": "cy@example.org"},
    ]
    first = {"doc_id": "a", "position": 1, "document_fields": {"image": A}, "judgements": judgements}
    second = {"doc_id": 7, "position": second_position, "document_fields": json.dumps({"thumb": B})}
    second |= {"information_need": "A flower", "judgements": [{"rating": 0.0}, {"rating": 1.0}]}
    pairs = [{"query_text": "rose", **pair} for pair in (first, second)]
    return json.dumps({"name": "Flowers", "scale": [0, 1], "query_doc_pairs": pairs})


def test_a_zipped_quepid_book(bench, tmp_path):
    (tmp_path / "book.zip").write_bytes(zipped({"book.json": book(2)}))
    bench.take_paths(tmp_path / "book.zip")
    assert bench.cells("queries", "query,description") == [("rose", "A flower")]
    assert bench.cells("results", "engine,document,image_url") == [("Flowers", "a", A), ("Flowers", "7", B)]
    assert bench.cells("judgements", "document,judge,grade") == [
        ("a", "ann@example.org", "1"),
        ("a", "bo@example.org", "cannot"),
        ("7", "anonymous", "0"),
        ("7", "anonymous 2", "1"),
    ]


def test_a_book_of_several_searches_gives_no_list(bench):
    assert "gave no ranked lists" in bench.take(book(1)).notes[0]
    assert (bench.cells("results", "rank"), bench.labels()) == ([], {"a": 1, "7": 0})
