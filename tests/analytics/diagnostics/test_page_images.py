import itertools
import json
from fractions import Fraction

import pytest

from analytics.diagnostics.page_classes import PageCount
from engines.refusal import Refusal
from judging.diagnostics import page_images
from judging.fetching.status import fetch_status
from judging.files.exports import export
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.webpages import fetcher, work
from judging.webpages.work import archive_all
from tests.analytics.diagnostics.scenes import command, counts, follow, list_results, page
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db

PAGES = {
    "all": ["good1", "good2", "dot"],
    "half": ["good1", "bad1"],
    "few": ["good3", "bad1", "bad2"],
    "none": ["bad1", "bad3"],
    "bare": [],
    "broken": ["bad2", "missing"],
}


def test_a_page_has_a_class_only_if_every_way_of_finishing_leads_to_it():
    def share(grades):
        part = Fraction(sum(grades), len(grades) or 1)
        return "all" if part == 1 else "most" if part >= 0.5 else "some" if part else "none"

    for yes, no, unjudged, lost in itertools.product(range(4), repeat=4):
        endings = [
            (1,) * yes + (0,) * no + rest for rest in itertools.product((0, 1), repeat=unjudged + lost)
        ]
        count, unsettled = PageCount(yes, no, unjudged, lost), "open" if unjudged else "unknown"
        holds = {"yes" if any(grades) else "no" for grades in endings}
        for given, possible in ((count.share, set(map(share, endings))), (count.holds, holds)):
            assert given == (possible.pop() if len(possible) == 1 else unsettled)


def study(host, slug="study", **settings):
    host.files = {name: page("Text", *images) for name, images in PAGES.items()}
    host.files |= {name: picture(name) for name in ("good1", "good2", "good3", "bad1", "bad2", "bad3")}
    host.files |= {"dot": picture("dot", (8, 8)), "right": page("Text", "good2")}
    cast = Cast(slug, **settings)
    names = [*PAGES, "gone", "right"]
    list_results(cast, host, [("rose", "one", f"p-{name}", name) for name in names])
    for judge in ("first", "second"):
        cast.grade("rose", {f"p-{name}": int(name == "right") for name in names}, judge)
    return cast


def grader(cast):
    urls = dict(cast.study.documents.values_list("name", "image_url"))
    return lambda name: int("good" in urls[name])


def text_of(question, what):
    return "".join(export(question, what))


def test_judges_class_the_pages_without_touching_the_results(host):
    cast = study(host, overlap=2, look_alike=True, top_first=3)
    researcher, ada, bob = cast.researcher(), cast.judge("ada"), cast.judge("bob")
    before = (text_of(cast.question, "qrels"), cast.report("P@10,R@10"), fetch_status(cast.study))
    row = {"engine": "one", "results": 7, "judged": 1, "provisional": True}
    assert counts(cast, "page-images") == [row | {"holds_unasked": 7}]

    researcher.post("analyses/page-images/ask")
    assert counts(cast, "page-images") == [row | {"holds_arriving": 7}]
    assert ada.next() is None and ada.standing() == (0, 0, "done")
    archive_all(cast.study.id)
    assert counts(cast, "page-images") == [row | {"holds_open": 5, "holds_no": 1, "holds_not_retrieved": 1}]
    del row["provisional"]

    list_results(cast, host, [("tulip", "one", "late", "")])
    first = ada.next()
    assert (first["query"], first["asks"]) == ("tulip", "relevance")
    ada.finish(first, lambda name: 1)
    grid = ada.next()
    assert (grid["query"], grid["asks"], len(grid["items"])) == ("rose", "page-image", 6)
    assert {item["kind"] for item in grid["items"]} == {"image"} and "127.0.0.1" not in json.dumps(grid)
    assert ada.browser.get(grid["items"][0]["thumbnail"]).content[:2] == b"\xff\xd8"
    assert ada.standing() == (1, 6, "open")
    ada.finish(grid, grader(cast))
    bob.judge_all(lambda name: 1 if name == "late" else grader(cast)(name))
    assert cast.judge("third").next() is None

    assert counts(cast, "page-images") == [
        row | {"holds_yes": 3, "holds_no": 2, "holds_unknown": 1, "holds_not_retrieved": 1}
    ]
    shares = {"share_all": 1, "share_most": 1, "share_some": 1, "share_not_retrieved": 1}
    for consensus in ("median", "dawid-skene"):
        assert counts(cast, "page-images", "share", consensus=consensus) == [
            row | shares | {"share_none": 2, "share_unknown": 1}
        ]
    assert counts(cast, "page-images", "share", lost="ignore") == [row | shares | {"share_none": 3}]
    assert counts(cast, "page-images", "share", share_top=1) == [row | {"results": 1, "share_all": 1}]
    assert counts(cast, "page-images", "share", share_of="all")[0]["share_unasked"] == 1
    opened = follow(researcher, researcher.page("analyses/page-images"), "share_some")
    assert [(line["document"], line["count"]) for line in opened.context["behind"]] == [
        ("p-few", (1, 2, 0, 0))
    ]

    agreement = json.loads(
        command("agreement", "study", "--question", "page-image", "--format", "json").stdout
    )
    assert (agreement["items"], agreement["judges"], agreement["alpha_nominal"]) == (6, 2, 1)
    for path in ("", "agreement", "judges/quality", "judges/gold", "dashboard", "files", "settings", "judge"):
        assert researcher.page(f"{path}?question=page-image").status_code == 200, path
    cast.load("query,excluded", [("tulip", "late")])
    assert text_of(cast.question, "qrels").startswith(before[0])
    assert "image" not in text_of(cast.question, "qrels")
    assert [each["value"] for each in cast.report("P@10,R@10")] == [each["value"] for each in before[1]]
    assert fetch_status(cast.study).ok == before[2].ok + 1


def test_grades_of_page_images_move_to_another_study_even_before_its_pages(host):
    cast, other = study(host), study(host, "other")
    assert command("page-images", "study", "--start").exit_code == 0
    cast.judge("ada").judge_all(grader(cast))
    exported = Source("j.csv", text_of(Cast.existing("study", "page-image").question, "judgements").encode())
    other.researcher().post("analyses/page-images/ask")
    asking = Cast.existing("other", "page-image")
    import_files(asking.question, [[exported]], Options(), by=None)
    archive_all(other.study.id)
    assert counts(other, "page-images", "share") == counts(cast, "page-images", "share")
    assert counts(other, "page-images")[0]["holds_yes"] == 3

    asking.grade("rose", {name: 1 - grade for name, grade in asking.labels().items()}, "contrary")
    assert counts(other, "page-images")[0]["holds_open"] == 5


def test_images_that_a_stopped_worker_left_are_gathered_by_the_next(host, monkeypatch):
    cast = study(host)
    cast.researcher().post("analyses/page-images/ask")
    monkeypatch.setattr(fetcher, "gather_due", lambda: None)
    archive_all(cast.study.id)
    ada = cast.judge("ada")
    assert ada.next() is None and work.is_due()
    work.work_on_due()
    assert len(ada.next()["items"]) == 6 and not work.is_due()


def test_a_page_with_more_images_than_the_archive_keeps_is_never_said_to_have_none(host, monkeypatch):
    monkeypatch.setattr(page_images, "MAX_IMAGES", 2)
    cast = study(host)
    command("page-images", "study", "--start")
    cast.judge("ada").judge_all(grader(cast))
    line = counts(cast, "page-images")[0]
    assert (line["holds_yes"], line["holds_no"], line["holds_unknown"]) == (3, 1, 2)


def test_page_images_are_shown_as_pictures_and_stay_out_of_the_files_of_results(host):
    cast = study(host)
    command("page-images", "study", "--start")
    cast.judge("ada").judge_all(grader(cast))
    asking = Cast.existing("study", "page-image")
    asking.grade("rose", {name: 1 - grade for name, grade in asking.labels().items()}, "contrary")
    assert cast.researcher().page("agreement?question=page-image").text.count("from a source page") == 6
    assert "page image" not in text_of(cast.question, "documents")
    assert text_of(asking.question, "documents").count("page image") == 6
    with pytest.raises(Refusal, match="--question page-image"):
        cast.grade("rose", asking.labels())
