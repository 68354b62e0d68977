import json

import pytest

from engines.refusal import Refusal
from engines.webpages.words import words_in, words_of
from judging.webpages.work import archive_all
from tests.analytics.diagnostics.scenes import command, counts, follow, found, list_results, page, unblinded
from tests.cast import Cast

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("query", "text", "present"),
    [
        ("İstemenin Esrarı", "ISTEMENİN esrari'nın", ["istemenin", "esrari"]),
        ("ılık IŞIK", "ILIK, ışık!", ["ilik", "isik"]),
        ("Müller Straße", "MULLER\nSTRASSE", ["muller", "strasse"]),
        ("red rose", "bored primroses", []),
        ("rose", "Rose", ["rose"]),
        ("Coca-Cola", "coca leaves", ["coca"]),
        ("Joe's", "It's Joe", []),
        ("O'Reilly", "by O’Reilly.", ["o'reilly"]),
        ("猫🐈", "我的猫很可爱🐈", ["猫", "🐈"]),
        ("東京 大学", "京都の東にある大学です", ["大学"]),
        ("iPhone手机", "新iPhone的手机壳", ["iphone", "手机"]),
        ("서울", "서울에서", ["서울"]),
    ],
)
def test_words_are_whole_and_folded(query, text, present):
    assert words_in(text, words_of(query)) == present


@pytest.fixture
def cast(host):
    host.files = {
        "all": page("GUL bahcesi", title="Kırmızı"),
        "some": page("kırmızı güller"),
        "none": page("Tulips"),
        "blocked": lambda request: (403, b"", {}),
        "fine": page("Roses"),
    }
    cast = Cast(overlap=2)
    cast.load("query,topic", [("kırmızı gül", "plants"), ("tulips", "bulbs")])
    names = ["all", "some", "none", "gone", "blocked", "", "fine", "unjudged", "disputed"]
    rows = [("kırmızı gül", "one", f"p-{name}", name) for name in names]
    rows += [("kırmızı gül", "two", "p-all", "none"), ("tulips", "two", "p-none", "none#photo")]
    list_results(cast, host, rows)
    cast.grade("kırmızı gül", {f"p-{name}": int(name == "fine") for name in names if name != "unjudged"})
    cast.grade("kırmızı gül", {"p-disputed": 1}, "second")
    cast.grade("tulips", {"p-none": 0})
    return cast


def test_irrelevant_images_are_classed_by_the_page_that_their_engine_gave(cast, host):
    researcher = cast.researcher()
    one = {
        "engine": "one",
        "results": 6,
        "no_address": 1,
        "judged": pytest.approx(7 / 9),
        "provisional": True,
    }
    assert counts(cast, "source-words")[0] == one | {"not_archived": 5}
    assert "Archive these pages" in researcher.page("analyses/source-words").text

    waiting = researcher.post("analyses/source-words/archive")
    assert counts(cast, "source-words")[0] == one | {"arriving": 5}
    archive_all(cast.study.id)
    assert set(host.requests) == {"all", "some", "none", "gone", "blocked"}
    live = researcher.page("analyses/source-words", headers={"Evalsite-Stamp": waiting.context["stamp"]})
    assert live.status_code == 200 and "Archive these pages" not in live.text

    classes = dict.fromkeys(["all_words", "some_words", "no_words", "gone", "unreadable"], 1)
    assert counts(cast, "source-words", by="topic") == [
        one | classes | {"topic": "plants"},
        {"engine": "two", "topic": "plants", "results": 1, "no_words": 1, "judged": 1},
        {"engine": "two", "topic": "bulbs", "results": 1, "all_words": 1, "judged": 1},
    ]
    assert counts(cast, "source-words", top=2, ignore="GÜL")[0] == {
        **{"engine": "one", "results": 2, "all_words": 2, "judged": 1}
    }
    assert not unblinded(researcher)

    opened = follow(researcher, researcher.page("analyses/source-words?by=topic"), "some_words")
    (line,) = opened.context["behind"]
    assert (line["document"], line["rank"], line["found"]) == ("p-some", 2, ["kirmizi"])
    assert "kırmızı güller" in researcher.page(f"pages/{line['page'].id}/copy").text
    assert unblinded(researcher) == {"kırmızı gül"}

    done = command("source-words", "study", "--show", "no_words", "--engine", "two", "--format", "json")
    assert [(row["document"], row["rank"]) for row in json.loads(done.stdout)] == [("p-all", 1)]
    for options, cause in [
        ({"show": "x"}, "no column"),
        ({"by": "x"}, "cannot be split"),
        ({"top": 0}, "top"),
    ]:
        with pytest.raises(Refusal, match=cause):
            found(cast, "source-words", **options)


def test_only_the_latest_list_of_queries_that_are_not_excluded_counts(cast, host):
    found(cast, "source-words")
    list_results(cast, host, [("kırmızı gül", "one", "p-none", "")])
    cast.load("query,excluded", [("tulips", "ambiguous")])
    assert counts(cast, "source-words") == [
        {"engine": "one", "results": 1, "no_address": 1, "judged": 1},
        {"engine": "two", "results": 1, "not_archived": 1, "judged": 1, "provisional": True},
    ]


def test_a_study_without_results_says_what_to_do():
    researcher = Cast().researcher()
    for name in ("source-words", "page-images", "reasons"):
        assert "There are no results yet" in researcher.page(f"analyses/{name}").text
    assert "There are no results yet" in researcher.post("analyses/page-images/ask").text
    assert "Choose the targets" in researcher.page("analyses/known-item").text
