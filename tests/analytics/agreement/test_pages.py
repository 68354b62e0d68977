import html

import pytest

from judging.members import find_member
from judging.models import RankingView
from tests.cast import Cast

pytestmark = pytest.mark.django_db


@pytest.fixture
def cast():
    cast = Cast(overlap=2)
    cast.load("query,topic", [("rose", "plants"), ("acme", "logos"), ("fern", "plants")])
    cast.rank({(query, "one"): "abcd" for query in ("rose", "acme", "fern")})
    for query, first, second in [
        ("rose", "1110", "1000"),
        ("acme", "1100", "0101"),
        ("fern", "1100", "1100"),
    ]:
        cast.grade(query, dict(zip("abcd", first, strict=True)), "first")
        cast.grade(query, dict(zip("abcd", second, strict=True)), "second")
    return cast


def ids(cast, *names):
    return [find_member(cast.study, name).id for name in names]


def shown(page):
    return [(image["query"].text, image["document"].name) for image in page.context["images"]]


def counts(table):
    return [[number for _, number in cells] for _, cells, _ in table["rows"]]


def unblinded():
    return set(RankingView.objects.values_list("query__text", flat=True))


def test_the_map_opens_onto_a_matrix_and_that_onto_its_images(cast):
    researcher, (first, second) = cast.researcher(), ids(cast, "first", "second")
    matrix = researcher.page(f"agreement/pair?a={first}&b={second}")
    assert (counts(matrix.context["table"]), unblinded()) == ([[4, 1], [3, 4]], set())
    assert counts(researcher.page(f"agreement/pair?a={second}&b={first}").context["table"]) == [
        [4, 3],
        [1, 4],
    ]
    cell = f"?a={first}&b={second}&row=1&column=0"
    assert html.escape(cell) in matrix.text
    assert shown(researcher.page(f"agreement/pair{cell}&f.topic=logos")) == [("acme", "a")]
    assert unblinded() == {"acme"}
    assert shown(researcher.page(f"agreement/pair{cell}")) == [("rose", "b"), ("rose", "c"), ("acme", "a")]
    assert (
        f"agreement/pair?a={first}&amp;b={second}&amp;f.topic=logos"
        in researcher.page("agreement?f.topic=logos").text
    )


def test_the_page_splits_by_facet_and_offers_adjudication(cast):
    page = cast.researcher().page("agreement")
    assert [(value, each.figures["raw_agreement"].value) for _, value, _, each in page.context["splits"]] == [
        ("plants", 0.75),
        ("logos", 0.5),
    ]
    assert 'judge?purpose=adjudication"' in page.text
    offered = {query.text for query in cast.study.queries.all() if f'query={query.id}"' in page.text}
    assert offered == unblinded() == {"rose", "acme"}


def test_the_page_takes_no_consensus_and_says_when_a_filter_matches_nothing(cast):
    researcher = cast.researcher()
    for path in ("agreement", "duplicates/repeats"):
        assert 'name="consensus"' not in researcher.page(f"{path}?consensus=dawid-skene").text
        text = researcher.page(f"{path}?f.topic=typo").text
        assert "No query matches these filters" in text and " yet</h2>" not in text


def test_pages_of_images_miss_and_repeat_none():
    cast, expected = Cast(), [(query, f"d{n}") for query in ("rose", "fern", "moss") for n in range(35)]
    rows = [(*item, judge, grade) for item in expected for judge, grade in [("a", 1), ("b", 0)]]
    cast.load("query,document,judge,grade", rows)
    researcher, (a, b) = cast.researcher(), ids(cast, "a", "b")
    for path in (f"agreement/pair?a={a}&b={b}", f"judges/{a}/quality?against=others"):
        pages = [shown(researcher.page(f"{path}&row=1&column=0&page={number}")) for number in (1, 2, 3)]
        assert [item for page in pages for item in page] == expected


def test_a_crowd_is_mapped_a_block_at_a_time_with_the_busiest_first():
    cast = Cast()
    rows = [("rose", f"d{n}", f"j{j}", (n + (j == 30)) % 2) for j in range(40) for n in range(j + 1)]
    cast.load("query,document,judge,grade", rows)
    found = cast.researcher().page("agreement?columns=3").context["map"]
    assert [judge.name for judge in found["rows"]][:3] == ["j38", "j39", "j37"]
    assert [judge.name for judge in found["columns"]] == [f"j{j}" for j in range(9, -1, -1)]
    assert all("j30" in (pair.a.name, pair.b.name) for pair in found["least"]) and len(found["least"]) == 10


def test_a_judge_is_left_out_and_put_back_from_the_quality_page(cast):
    researcher, (second,) = cast.researcher(), ids(cast, "second")
    back = "/studies/study/judges/quality?order=name"
    assert f'name="next" value="{back}"' in researcher.browser.get(back).text
    page = researcher.post(f"judges/{second}", action="leave-out", next=back)
    assert page.redirect_chain == [(back, 302)] and "Put back" in page.text
    assert counts(researcher.page(f"judges/{second}/quality").context["tables"]["others"]) == [[4, 3], [1, 4]]
    assert "Put back" not in researcher.post(f"judges/{second}", action="count", next=back).text


def test_the_pages_are_live_and_keep_names_as_text(cast):
    markup = "<script>alert(1)</script><b>"
    cast.grade("rose", {"a": 1, "b": 0}, markup)
    researcher, (a, b) = cast.researcher(), ids(cast, "first", markup)
    cell = "row=1&column=0"
    paths = ["agreement", f"agreement/pair?a={a}&b={b}&{cell}", "judges/quality", f"judges/{b}/quality"]
    for number, path in enumerate([*paths, f"judges/{a}/quality?against=others&{cell}"]):
        page = researcher.page(path)
        assert html.escape(markup) in page.text and markup not in page.text, path
        headers = {"Evalsite-Stamp": page.context["stamp"]}
        assert researcher.page(path, headers=headers).status_code == 204
        cast.grade("fern", {"a": 1}, f"newcomer {number}")
        assert researcher.page(path, headers=headers).status_code == 200


def test_odd_addresses_show_nothing_that_they_should_not(cast):
    researcher, (a, b) = cast.researcher(), ids(cast, "first", "second")
    stranger = Cast("other").judge("stranger").member.id
    for asked in ("", f"a={a}&b={a}", f"a={a}&b=x", f"a={a}&b={stranger}"):
        assert researcher.page(f"agreement/pair?{asked}").url == "/studies/study/agreement"
    for path in (
        f"agreement/pair?a={a}&b={b}&row=9&column=x",
        f"agreement/pair?a={a}&b={researcher.member.id}&row=1&column=1",
        f"judges/{a}/quality?against=judge&row=1&column=1",
        f"judges/{a}/quality?against=gold&row=1&column=1",
        f"judges/{researcher.member.id}/quality",
        "judges/quality?order=x&page=-1",
        "agreement?rows=x&columns=99&by=x&f.topic=none",
    ):
        page = researcher.page(path)
        assert page.status_code == 200 and not page.context.get("images"), path
