import pytest

from analytics import labels
from analytics.diagnostics import page_classes, source_pages
from judging.diagnostics import reasons
from judging.recent import Recent
from judging.webpages.retrying import retry_pages
from judging.webpages.work import archive_all
from tests.analytics.diagnostics.scenes import found, list_results, page
from tests.cast import Cast, picture

pytestmark = pytest.mark.django_db

ASKED = [
    ("source-words", {}),
    ("source-words", {"ignore": "red", "by": "query"}),
    ("page-images", {}),
    ("page-images", {"share_of": "all", "top": 2}),
    ("reasons", {"by": "query"}),
]


def test_kept_counts_equal_those_from_nothing_after_each_kind_of_change(host, monkeypatch):
    host.files = {"a": page("rose", "good"), "b": page("tulip", "good", "bad")}
    host.files |= {name: picture(name) for name in ("good", "bad")}
    cast, history = Cast(reasons=["Author"]), []
    list_results(cast, host, [(query, "one", f"p-{n}", n) for query in ("tulip", "red rose") for n in "abc"])
    researcher, ada = cast.researcher(), cast.judge("ada")

    def figures():
        findings = [found(cast, name, **options) for name, options in ASKED]
        return [(each.sentences, each.caveats, [sheet.data() for sheet in each.sheets]) for each in findings]

    def check():
        kept = figures()
        with monkeypatch.context() as patch:
            for module in (labels, page_classes, source_pages, reasons):
                patch.setattr(module, "_remembered", Recent())
            patch.setattr(source_pages, "_archives", Recent())
            assert kept == figures()
        assert kept not in history[-1:], "the change should show"
        history.append(kept)

    check()
    grid = ada.next()
    ada.finish(grid, lambda name: 0)
    check()
    ada.judge_all(lambda name: 0)
    for revision, tags in enumerate((["Author"], [], ["Other"]), start=5):
        remarks = {cast.items(grid)["p-a"]: {"reasons": tags}}
        assert ada.save(grid, {}, revision, remarks=remarks).status_code == 200
        check()
    researcher.post("analyses/source-words/archive")
    check()
    archive_all(cast.study.id)
    check()
    host.files["c"] = page("red rose", "bad")
    retry_pages(cast.study, by=None)
    archive_all(cast.study.id)
    check()
    researcher.post("analyses/page-images/ask")
    check()
    ada.finish(ada.next(), lambda name: 1)
    check()
    list_results(cast, host, [("red rose", "one", "p-a", "b")])
    check()
    cast.load("query,excluded", [("tulip", "ambiguous")])
    check()
