import pytest
from django.urls import reverse

from tests.cast import Cast
from tests.judging.design.captured import capture

pytestmark = pytest.mark.django_db


def test_it_counts_only_current_lists_of_included_queries_and_marks_screening_engines():
    cast = Cast()
    cast.load("query,excluded", [("a", ""), ("b", ""), ("out", "Ambiguous")])
    capture(cast, "web", {"a": None, "out": None}, length=9)
    capture(cast, "web", {"a": None}, length=4)
    listed_at = cast.study.engines.get().captures.order_by("id").last().captured_at
    for engine in ("web", "blocked"):
        capture(cast, engine, {"a": None, "b": None}, error="Blocked", screens=engine == "web")
    page = cast.researcher().page("results")
    (_, web), (_, blocked) = page.context["engines"]
    assert (web["queries"], web["depth"], web["latest"], blocked) == (1, 4, listed_at, None)
    assert "1 of 2" in page.text
    assert page.text.count(">Screening<") == 1
    assert '<details class="card" open>' in page.text  # there is still nothing to compare


@pytest.mark.parametrize(("kind", "column"), [("images", "image_url"), ("documents", "page_url")])
def test_a_first_visit_leads_to_every_way_of_getting_lists(kind, column):
    text = Cast(kind=kind).researcher().page("results").text
    ways = text[text.index('class="ways"') :]
    for view in ("engines", "add-engine", "checklist", "saved-pages"):
        assert reverse(view, args=["study"]) in ways
    assert (reverse("add-collection", args=["study"]) in ways) == (kind == "images")
    assert f"query,engine,rank,{column}" in ways
