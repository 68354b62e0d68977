"""Dealing a study that asks more than one question: the screen, snippets, and then pages."""

import pytest

from judging.grids.subjects import display_address
from judging.models import Grid, Judgement
from judging.queries import change_query
from judging.rescaling import change_scale
from judging.scales import parse_scale
from judging.studies import ask_screen, find_question
from judging.versions import touch_study
from tests.cast import Cast
from tests.judging.grids.scenes import abandon_grids, at_once, study
from tests.judging.grids.test_shares import CODE, participant

pytestmark = pytest.mark.django_db


def url(page):
    return f"https://example.org/{page}"


def add_list(cast, query, pages, engine="secret-engine"):
    """Each engine words its snippets differently. The pages count as archived."""
    rows = [(query, engine, url(page), page, f"Words {len(engine)} on {page}") for page in pages]
    cast.load("query,engine,page_url,title,snippet", rows)
    cast.study.documents.filter(kind="page").update(status="ok", title="What the page calls itself")
    touch_study(cast.study.id)


def web(lists=None, **settings):
    cast = Cast(scale="graded", kind="documents", **settings)
    for query, pages in (lists or {"heron": "abc"}).items():
        add_list(cast, query, pages)
    return cast


def pages_of(grid):
    return "".join(sorted(item["address"].rpartition("/")[2] for item in grid["items"]))


def work_through(judge, grade=1, **query):
    dealt = []
    while grid := judge.next(**query):
        dealt.append((grid["asks"], grid["query"], pages_of(grid)))
        judge.finish(grid, lambda name: grade)
    return dealt


def unblinded():
    marked = Judgement.objects.filter(unblinded=True)
    return sorted(marked.values_list("member__name", "question__key", "document__title"))


def test_snippets_come_before_pages_each_on_its_scale_and_progress_counts_both():
    cast = web({"heron": "abc", "stork": "cd"})
    judge = cast.judge("ann")
    assert judge.standing() == (0, 10, "open")
    first = judge.next()
    assert [grade["name"] for grade in first["scale"]["grades"]][-1] == "Seems relevant"
    assert judge.save(first, {first["items"][0]["id"]: 3}).status_code == 400
    assert work_through(judge) == [
        ("snippet", "heron", "abc"),
        ("snippet", "stork", "cd"),
        ("relevance", "heron", "abc"),
        ("relevance", "stork", "cd"),
    ]
    assert (judge.standing(), unblinded()) == ((10, 0, "done"), [])
    history = judge.script.get("/api/v1/studies/study/grids").json()["grids"]
    assert [grid["noun"] for grid in history] == ["page", "page", "snippet", "snippet"]


def test_a_snippet_tells_nothing_of_engine_rank_or_page_and_leads_to_no_page():
    cast = Cast(kind="documents")
    add_list(cast, "heron", ["grey%20heron?utm_source=secret-engine#:~:text=x"])
    cast.study.documents.filter(kind="snippet").update(title="Herons", text="Wading <b>birds")
    judge = cast.judge("ann")
    grid = judge.next()
    (item,) = grid["items"]
    own = {"id", "grade", "reasons", "note", "flagged", "locked", "disturbing"}
    assert {key: item[key] for key in item.keys() - own} == {
        "kind": "snippet",
        "thumbnail": None,
        "title": "Herons",
        "text": "Wading <b>birds",
        "address": "example.org/grey heron",
    }
    for size in ("copy", "thumbnail", "large"):
        assert judge.browser.get(f"/grids/{grid['id']}/0/{size}").status_code == 404
    judge.finish(grid, lambda name: 1)
    grid = judge.next()
    assert grid["items"][0].keys() - own == {"kind", "thumbnail", "title", "address", "copy"}
    assert judge.browser.get(f"/grids/{grid['id']}/0/large").status_code == 404
    assert cast.judge("bob").browser.get(grid["items"][0]["copy"]).status_code == 404


@pytest.mark.parametrize(
    "address, shown",
    [("https://ann:pw@a.org:81/", "a.org:81"), ("http://[::1/%C3%BC?x=/y", "[::1/ü"), ("", "")],
)
def test_a_display_address_is_host_and_path(address, shown):
    assert display_address(address) == shown


def test_no_page_is_fetched_ahead_or_given_to_a_second_tab_while_snippets_are_open():
    cast = web({"heron": "ab", "stork": "bc"})
    judge = cast.judge("ann")
    judge.finish(judge.next(), lambda name: 1)
    last = judge.next()
    judge.save(last, {item["id"]: 1 for item in last["items"]})
    assert judge.next(skip=last["id"], ahead=1) is judge.next(skip=last["id"]) is None
    assert judge.next(question="relevance") is None
    assert judge.next()["id"] == last["id"]
    judge.save(last, {}, revision=2, done=True)
    assert judge.next(ahead=1)["asks"] == "relevance"


def test_pages_wait_for_snippets_that_another_judge_holds_since_those_may_come_back():
    cast = web({"heron": "ab", "stork": "cd"})
    cast.judge("slow").next()
    judge = cast.judge("ann")
    assert work_through(judge) == [("snippet", "stork", "cd"), ("relevance", "stork", "cd")]
    assert judge.standing() == (4, 4, "open")
    abandon_grids()
    assert work_through(judge) == [("snippet", "heron", "ab"), ("relevance", "heron", "ab")]
    assert unblinded() == []


def test_snippets_left_unmarked_come_again_before_any_page():
    judge = web().judge("ann")
    grid = judge.next()
    judge.save(grid, {grid["items"][0]["id"]: "cannot"}, done=True)
    assert [(asks, len(pages)) for asks, _, pages in work_through(judge)] == [
        ("snippet", 2),
        ("relevance", 3),
    ]


def test_top_first_does_not_show_a_top_page_before_its_snippet_from_far_down_another_list():
    cast = web(top_first=1)
    add_list(cast, "heron", "cba", engine="other")
    dealt = [(asks, pages) for asks, _, pages in work_through(cast.judge("ann"))]
    assert dealt == [("snippet", "ac"), ("snippet", "abbc"), ("relevance", "ac"), ("relevance", "b")]


@pytest.mark.django_db(transaction=True)
def test_judges_with_two_tabs_each_never_get_a_snippet_after_a_page_of_its_query():
    cast = web({"heron": "abcd", "stork": "efgh"}, overlap=2, grid_size=2)
    judges = [cast.judge(name) for name in ("ann", "bob", "cem")]
    at_once(work_through, judges * 2)
    for judge in judges:
        work_through(judge)
        for query in cast.study.queries.all():
            grids = Grid.objects.filter(member=judge.member, query=query).order_by("id")
            asked = [grid.question.key for grid in grids]
            assert asked == sorted(asked, reverse=True)
    assert (Judgement.objects.count(), unblinded()) == (32, [])


def test_a_late_snippet_of_a_page_that_was_dealt_is_marked_unblinded_and_a_new_pages_is_not():
    cast = web({"heron": "ab"})
    judge = cast.judge("ann")
    work_through(judge)
    add_list(cast, "heron", "bc", engine="other")
    add_list(cast, "stork", "a", engine="other")
    assert work_through(judge) == [
        ("snippet", "stork", "a"),
        ("relevance", "stork", "a"),
        ("snippet", "heron", "bc"),
        ("relevance", "heron", "c"),
    ]
    assert unblinded() == [("ann", "snippet", "a"), ("ann", "snippet", "b")]


def test_a_duplicate_of_a_page_gives_its_snippet_away_too():
    cast = web({"heron": "a"})
    judge = cast.judge("ann")
    work_through(judge)
    add_list(cast, "stork", "bc")
    cast.study.documents.filter(name__in=[url("a"), url("b")]).update(group=7)
    work_through(judge)
    assert unblinded() == [("ann", "snippet", "b")]


@pytest.mark.parametrize("stays", [True, False])
def test_a_late_snippet_is_left_to_a_judge_who_is_at_work_and_has_not_had_its_page(stays):
    cast = web({"heron": "ab", "stork": "c"})
    ann, bob = cast.judge("ann"), cast.judge("bob")
    work_through(bob, question="snippet")
    work_through(ann)
    add_list(cast, "heron", "b", engine="other")
    assert (ann.next(), ann.standing()[2]) == (None, "open")
    if not stays:
        abandon_grids()
    assert work_through(bob if stays else ann) == [("snippet", "heron", "b")]
    assert unblinded() == ([] if stays else [("ann", "snippet", "b")])


def test_a_late_snippet_that_needs_both_judges_keeps_neither_waiting():
    cast = web({"heron": "ab"}, overlap=2)
    ann, bob = cast.judge("ann"), cast.judge("bob")
    work_through(bob, question="snippet")
    work_through(ann)
    add_list(cast, "heron", "bc", engine="other")
    assert work_through(ann) == [("snippet", "heron", "bc"), ("relevance", "heron", "c")]
    assert unblinded() == [("ann", "snippet", "b")]


def test_snippets_lock_once_pages_are_dealt_and_a_save_that_comes_anyway_is_kept_but_marked():
    judge = web().judge("ann")
    grid = judge.next()
    judge.finish(grid, lambda name: 1)
    first, second, _ = grid["items"]
    judge.save(grid, {first["id"]: 0}, revision=2)
    assert not judge.revisit(grid)["locked"]
    judge.next(ahead=1)
    again = judge.revisit(grid)
    assert again["locked"] and all(item["locked"] for item in again["items"])
    judge.save(grid, {first["id"]: 0}, revision=2)
    judge.save(grid, {second["id"]: 2}, revision=3)
    assert [item["grade"] for item in judge.revisit(grid)["items"]] == [0, 2, 1]
    assert unblinded() == [("ann", "snippet", second["title"])]


def test_one_question_can_be_asked_for_but_pages_still_wait_for_snippets():
    cast = web()
    reader, skimmer = cast.judge("reader"), cast.judge("skimmer")
    assert (reader.next(question="relevance"), reader.progress(question="relevance")["state"]) == (
        None,
        "snippets",
    )
    assert work_through(skimmer, question="snippet") == [("snippet", "heron", "abc")]
    assert (skimmer.progress(question="snippet")["state"], skimmer.standing()[2]) == ("done", "open")
    assert work_through(reader, question="relevance") == [("relevance", "heron", "abc")]
    refusal = reader.script.post("/api/v1/studies/study/grids/next?question=screen")
    assert (refusal.status_code, "It asks: snippet, relevance" in refusal.text) == (400, True)
    assert reader.page("judge?question=screen").status_code == 404


def test_grids_of_text_are_small_and_look_alike_order_leaves_them_whole():
    cast = web({"heron": [f"p{number}" for number in range(40)]}, look_alike=True)
    judge, sizes = cast.judge("ann"), []
    while grid := judge.next():
        sizes.append(len(grid["items"]))
        judge.finish(grid, lambda name: 1)
    assert sizes == [20, 20, 10, 10, 10, 10]


def test_a_quota_counts_every_question_and_what_is_held():
    cast = web({"heron": "ab", "stork": "cd", "crane": "ef"})
    judge = participant(cast, quota=3)
    first = judge.next()
    second = judge.next(skip=first["id"], ahead=1)
    assert len(second["items"]) == 1
    work_through(judge)
    other = participant(cast, "other", quota=5)
    assert [asks for asks, _, _ in work_through(other)] == ["snippet", "snippet", "relevance"]
    assert [each.progress()["completion"] for each in (judge, other)] == [CODE, CODE]


def test_running_out_of_one_question_gives_no_completion_code():
    judge = participant(web())
    work_through(judge, question="snippet")
    assert judge.progress()["completion"] is None
    work_through(judge)
    assert judge.progress()["completion"] == CODE


@pytest.mark.parametrize("pass_percent, outcome", [(50, "passed"), (51, "failed")])
def test_practice_covers_both_questions_and_has_one_score(pass_percent, outcome):
    cast = web({"heron": "ab", "stork": "cd"}, pass_percent=pass_percent)
    researcher, query = cast.researcher(), cast.study.queries.get(text="heron")
    for question, grade in (("snippet", 2), ("relevance", 3)):
        gold = researcher.next(purpose="gold", query=query.id, question=question)
        researcher.finish(gold, lambda name, grade=grade: grade)
    change_query(query, by=None, practice=True, excluded="For practice")
    judge, rounds = cast.judge("ann"), []
    for _ in range(2):
        grid = judge.next()
        judge.finish(grid, lambda name: 2)
        score = judge.script.post(f"/api/v1/grids/{grid['id']}/feedback").json()
        rounds.append((grid["purpose"], grid["asks"], score["right"], score["outcome"]))
    assert rounds == [("practice", "snippet", 2, "more"), ("practice", "relevance", 0, outcome)]
    assert len(work_through(judge)) == (2 if outcome == "passed" else 0)


def test_disputes_are_adjudicated_question_by_question():
    cast = web({"heron": "a"}, overlap=2)
    work_through(cast.judge("ann"), 0)
    work_through(cast.judge("bob"), 2)
    researcher = cast.researcher()
    grid = researcher.next(purpose="adjudication", question="snippet")
    assert (grid["asks"], [vote["grade"] for vote in grid["items"][0]["votes"]]) == ("snippet", [0, 2])
    researcher.finish(grid, lambda name: 1)
    assert researcher.progress(purpose="adjudication", question="snippet")["state"] == "done"
    assert researcher.next(purpose="adjudication")["asks"] == "relevance"
    assert list(Cast.existing("study", "snippet").labels().values()) == [1]
    back = researcher.page("judge?purpose=adjudication&question=snippet").context["setup"]["back"]
    assert back.endswith("agreement?question=snippet")


def test_a_new_scale_for_one_question_leaves_the_other_and_forgets_no_page_that_was_seen():
    cast = web({"heron": "ab"})
    judge = cast.judge("ann")
    work_through(judge)
    before = judge.progress()["questions"]
    change_scale(cast.question, parse_scale("binary"), {0: 0, 1: None, 2: 1, 3: 1}, by=None)
    assert judge.progress()["questions"]["snippet"] == before["snippet"]
    change_scale(find_question(cast.study, "snippet"), parse_scale("0,5"), {0: 0, 1: None, 2: 5}, by=None)
    assert [asks for asks, _, _ in work_through(judge, 0)] == ["snippet", "relevance"]
    assert unblinded() == [("ann", "snippet", "a"), ("ann", "snippet", "b")]


def test_the_screen_comes_before_pictures_and_leaves_out_excluded_queries():
    cast = study()
    ask_screen(cast.study)
    for query in ("rose", "jaguar"):
        add_list(Cast.existing("study", "screen"), query, "abcdefghijkl", engine="web")
    change_query(cast.study.queries.get(text="jaguar"), by=None, excluded="Ambiguous")
    judge = cast.judge("ann")
    assert judge.standing() == (0, 14, "open")
    screen = judge.next()
    assert (screen["asks"], screen["query"], pages_of(screen)) == ("screen", "rose", "abcdefghij")
    pictures = judge.next(skip=screen["id"], ahead=1)
    assert (pictures["asks"], {item["kind"] for item in pictures["items"]}) == ("relevance", {"image"})
    judge.judge_all(lambda name: 1)
    assert judge.standing() == (14, 0, "done")


def test_a_flagged_page_is_hidden_from_other_judges_too():
    cast = web({"heron": "a"}, overlap=2)
    grids = []
    for judge in (ann := cast.judge("ann"), bob := cast.judge("bob")):
        work_through(judge, question="snippet")
        grids.append(judge.next())
    ann.save(grids[0], {}, remarks={grids[0]["items"][0]["id"]: {"flagged": True}})
    assert bob.progress()["disturbing"] == [grids[1]["items"][0]["id"]]
