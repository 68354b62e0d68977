import html
import re

import pytest

from engines.listing import RawReply
from judging.design.screen import apply_screen, read_screen, start_screen
from judging.queries import change_query
from tests.cast import Cast
from tests.judging.design.captured import capture

pytestmark = pytest.mark.django_db

ANSWERS = {"y": [1], "n": [0], "d": [0, 1], "c": ["cannot"], "-": []}


def screened(lists, **settings):
    """A study in which each query's web pages were answered as its letters say."""
    cast = Cast(**settings)
    start_screen(cast.study, by=None)
    cast.asking = "screen"
    for length in {len(letters) for letters in lists.values()}:
        capture(cast, "web", {text: None for text in lists if len(lists[text]) == length}, length=length)
    answer(cast, lists)
    return cast


def answer(cast, lists):
    rows = [
        (text, f"{text}-{rank}", f"judge {judge}", grade)
        for text, letters in lists.items()
        for rank, letter in enumerate(letters, start=1)
        for judge, grade in enumerate(ANSWERS[letter])
    ]
    cast.load("query,document,judge,grade", rows)


def verdicts(cast):
    screen = read_screen(cast.study)
    return {query.text: screen.verdict(query.id) for query in cast.study.queries.all()}


def exclusions(cast):
    return dict(cast.study.queries.exclude(excluded="").values_list("text", "excluded"))


def test_eight_of_ten_keep_a_query_and_what_is_missing_is_not_a_no():
    expected = {
        "yyyyyyyynn": "keep",
        "yyyyyyyy--": "keep",
        "yyyyyyyy": "keep",
        "yyyyyyynnn": "drop",
        "nnn-------": "drop",
        "yyyyyyy": "drop",
        "yyyyyyynnnyy": "drop",
        "": "drop",
        "yyyyyyynn-": "undecided",
        "yyyyyyynnd": "undecided",
        "yyyyyyynnc": "undecided",
        "--------": "undecided",
    }
    cast = screened({f"q{letters}": letters for letters in expected})
    capture(cast, "web", {"blocked": None}, error="Blocked")
    gaps = [("gaps", "web", rank, f"gaps-{rank}") for rank in (1, 2, 3, 4, 5, 6, 10)]
    cast.load("query,engine,rank,document", gaps)
    cast.load("query", [("unlisted",)])
    others = dict.fromkeys(["blocked", "gaps", "unlisted"], "undecided")
    assert verdicts(cast) == {f"q{letters}": verdict for letters, verdict in expected.items()} | others
    page = cast.researcher().page("queries/screen?verdict=undecided")
    tallies = {
        query.text: tally and (tally.yes, tally.no, tally.open) for query, tally, _ in page.context["rows"]
    }
    assert (len(tallies), tallies["qyyyyyyynnd"], tallies["blocked"]) == (7, (7, 2, 1), None)
    assert page.text.count("could not be asked") == 1


def test_the_ranks_after_a_saved_page_are_open_unless_its_count_ends_the_list():
    cast, saved = screened({"table": "y" * 7}), [RawReply(b"<html>", "text/html")]
    totals = {"many": 52_000, "uncounted": None, "eight": 8, "all": 7}
    capture(cast, "web", totals, length=7, replies=saved)
    capture(cast, "web", {"nothing": None}, replies=saved)
    answer(cast, dict.fromkeys(totals, "y" * 7))
    page = cast.researcher().page("queries/screen")
    assert {query.text: (tally.open, verdict) for query, tally, verdict in page.context["rows"]} == {
        **dict.fromkeys(["many", "uncounted"], (3, "undecided")),
        "eight": (1, "undecided"),
        **dict.fromkeys(["table", "all", "nothing"], (0, "drop")),
    }
    assert page.text.count("The saved page has only 7") == 3


def test_applying_excludes_the_failed_and_puts_back_only_its_own():
    cast = screened({"jaguar": "yyyyynnnnn", "rose": "y" * 10, "own": "n" * 10, "unsure": "y" * 7 + "---"})
    change_query(cast.study.queries.get(text="own"), by=None, excluded="A duplicate")
    researcher = cast.researcher()
    assert "Exclude 1 that fails" in researcher.page("queries/screen").text
    assert "Excluded 1 query, and put back 0" in researcher.post("queries/screen", action="apply").text
    reason = "Failed the ambiguity screen: at most 5 of the top 10 on web are about it"
    assert exclusions(cast) == {"jaguar": reason, "own": "A duplicate"}
    assert "jaguar" not in [row["query"] for row in cast.report("P@10", by="query") if row["queries"]]
    answer(cast, {"jaguar": "y" * 8, "own": "y" * 10})
    assert apply_screen(cast.study, by=None) == "Excluded 0 queries, and put back 1."
    assert exclusions(cast) == {"own": "A duplicate"}


def test_one_engine_decides_and_undecided_queries_can_be_reopened():
    cast = screened({"jaguar": "nnnn"})
    capture(cast, "second", {"jaguar": None, "rose": None}, length=0)
    assert verdicts(cast) == {"jaguar": "drop", "rose": "undecided"}
    apply_screen(cast.study, by=None)
    cast.load("query,engine,document", [("jaguar", "third", f"other-{rank}") for rank in range(10)])
    researcher = cast.researcher()
    page = researcher.post("queries/screen", action="choose", engine="third")
    assert "By the top 10 of third" in page.text
    researcher.post("queries/screen", action="apply")
    assert list(exclusions(cast)) == ["jaguar"]
    researcher.post("queries/screen", action="reopen")
    assert exclusions(cast) == {}
    assert "no screening engine “x”" in researcher.post("queries/screen", action="choose", engine="x").text


def test_an_unchanged_screen_reads_no_judgements(django_assert_max_num_queries):
    study = screened({f"q{number}": "yn" for number in range(150)}).study
    first = read_screen(study)
    with django_assert_max_num_queries(5) as made:
        assert read_screen(study) == first
    assert not [query for query in made if "judgement" in query["sql"]]


def test_cells_count_the_ready_and_each_figure_opens_its_queries():
    cast = screened({"kept": "y" * 8, "failing": "n", "unsure": "-" * 8, "out": "y" * 8, "odd": "y" * 8})
    topic = "R&D <plants>"
    rows = [(text, topic, 2000, "") for text in ("kept", "failing", "unsure")]
    rows += [("out", topic, 2000, "Private"), ("odd", topic, 700, ""), ("bare", "", "", "")]
    cast.load("query,topic,hits,excluded", rows)
    researcher = cast.researcher()
    page = researcher.post("queries/cells", cell_target=1, query_target=0)
    assert "1 of 4 cells are full" in page.text
    opened = [
        (re.sub("<.*?>", "", words), sorted(query.text for query in listed.context["page"]))
        for link, words in re.findall(r'href="([^"]*\?f\.[^"]*)">(.*?)</a>', page.text)
        if (listed := researcher.browser.get(html.unescape(link))).context["page"]
    ]
    assert opened == [
        ("1 of 1", ["failing", "kept", "out", "unsure"]),
        ("1 unscreened", ["unsure"]),
        ("1 failing the screen", ["failing"]),
        ("1 excluded", ["out"]),
        ("1 query", ["odd"]),
        ("1 query", ["bare"]),
        ("1 unscreened", ["bare"]),
    ]
