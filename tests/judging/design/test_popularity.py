import csv
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from judging import migrations
from judging.design.cells import cells_of
from judging.design.popularity import change_popularity, classify
from judging.design.protocols import create_from_template
from judging.files.exports import export
from judging.queries import change_query
from judging.studies import remove_engine
from tests.cast import Cast
from tests.judging.design.captured import capture, popularities
from tests.real_data import real_data

pytestmark = pytest.mark.django_db

LESS, NEITHER = "less popular", "unclassified"
TENFOLD = [["", 1000, 5000, 10_000], ["plants", None, None, None]]


def reload(cast, text):
    header, *rows = csv.reader(text.splitlines())
    cast.load(",".join(header), rows)


def test_the_limits_belong_to_their_bands_and_plants_reach_further():
    cast, counts = Cast(), [0, 99, 100, 500, 501, 600, 601, 999, 1000]
    rows = [(f"{topic} {hits}", topic, hits) for topic in ("logos", "Plants") for hits in counts]
    cast.load("query,topic,hits", [*rows, ("uncounted", "logos", "")])
    assert list(popularities(cast).values()) == [
        *(NEITHER, NEITHER, LESS, LESS, NEITHER, NEITHER, NEITHER, NEITHER, "popular"),
        *(NEITHER, NEITHER, LESS, LESS, LESS, LESS, NEITHER, NEITHER, "popular"),
        None,
    ]


def test_the_thesis_hit_counts_give_its_classes_and_fill_its_cells():
    rows = list(csv.DictReader(real_data("thesis/queries.csv").read_text().splitlines()))
    study, columns = create_from_template("thesis", slug="study"), ["query", "topic", "hits", "excluded"]
    cast = Cast.existing("study")
    cast.load(",".join(columns), [[row[name] for name in columns] for row in rows])
    assert popularities(cast) == {row["query"]: row["popularity"] for row in rows}
    expected = csv.DictReader(real_data("thesis/expected.csv").read_text().splitlines())
    assert {cell[:2]: cell.states["ready"] for row in cells_of(study, None) for cell in row} == {
        (row["topic"], row["popularity"]): int(row["queries"]) for row in expected
    }


def test_reports_follow_the_bands_but_a_given_popularity_stays():
    cast = Cast()
    cast.load("query,hits,popularity", [("a", 2000, ""), ("b", 2000, "Popular"), ("c", 5, "Popular")])
    cast.load("query,engine,rank,document,grade", [(q, "one", 1, "d", int(q == "a")) for q in "abc"])

    def split():
        return {row["popularity"]: row["value"] for row in cast.report("P@1", by="popularity")}

    assert split() == {"Popular": pytest.approx(1 / 3)}
    assert change_popularity(cast.study, by=None, bands=TENFOLD) == 1
    assert split() == {LESS: 1, "Popular": 0}
    cast.load("query,popularity", [("a", LESS)])
    assert change_popularity(cast.study, by=None, bands=[["", 100, 500, 1000]]) == 0


def test_the_edit_form_pins_only_a_popularity_that_was_typed():
    cast = Cast()
    cast.load("query,hits", [("rose", 550)])
    researcher, edit = cast.researcher(), f"queries/{cast.study.queries.get().id}/edit"

    def save(**typed):
        shown = {field.name: field.value() or "" for field in researcher.page(edit).context["form"]}
        researcher.post(edit, **shown | typed)
        return popularities(cast)["rose"]

    assert [save(), save(**{"f.topic": "plants"}), save(hits=4000)] == [NEITHER, LESS, "popular"]
    assert [save(**{"f.popularity": "popular"}), save(hits=100)] == ["popular", "popular"]
    assert [save(**{"f.popularity": ""}), save(hits="")] == [LESS, None]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_an_export_imports_again_with_the_derived_still_derived(elsewhere):
    cast = Cast()
    rows = [("typed", 2000, ""), ("given", 2000, "popular"), ("recounted", 2001, ""), ("overruled", 150, "")]
    cast.load("query,hits,popularity", rows)
    capture(cast, "web", {"captured": 3000})
    edited = (
        "".join(export(cast.question, "queries")).replace("2001", "200").replace(f",{LESS},", ",rare,", 1)
    )
    target = Cast("other") if elsewhere else cast
    reload(target, edited)
    assert list(popularities(target).values()) == ["popular", "popular", LESS, "rare", "popular"]
    change_popularity(target.study, by=None, bands=TENFOLD)
    assert list(popularities(target).values()) == [LESS, "popular", NEITHER, "rare", LESS]
    assert target.study.queries.get(text="captured").hits == (3000 if elsewhere else None)
    assert {name for query in target.study.queries.all() for name in query.facets} == {"popularity"}


def test_a_given_popularity_takes_its_captured_count_to_another_study():
    cast, other = Cast(), Cast("other")
    cast.load("query,popularity", [("rose", "rare")])
    capture(cast, "web", {"rose": 3000})
    for target in (cast, other):
        reload(target, "".join(export(cast.question, "queries")))
    assert [each.study.queries.get().hits for each in (cast, other)] == [None, 3000]
    assert popularities(other) == {"rose": "rare"}


def test_a_table_of_results_gives_a_popularity_only_where_none_was_given():
    cast = Cast()
    cast.load("query,hits,popularity", [("derived", 2000, ""), ("given", 2000, "rare"), ("bare", 550, "")])
    rows = [("derived", "", "popular"), ("given", "", "popular"), ("bare", "plants", "")]
    cast.load("query,topic,popularity,engine,document", [(*row, "one", "d") for row in rows])
    assert list(popularities(cast).values()) == ["popular", "rare", LESS]
    change_popularity(cast.study, by=None, bands=TENFOLD)
    assert list(popularities(cast).values()) == ["popular", "rare", NEITHER]


def test_a_pasted_table_takes_the_topic_typed_beside_it_and_so_its_bands():
    cast = Cast()
    researcher = cast.researcher()
    assert "row 4" in researcher.post("queries", text="query;hits\na;1\n\nb;few", topic="plants").text
    researcher.post("queries", text="Query\tHits\nrose, wild\t600\t\n=fern\t601", topic="plants")
    assert popularities(cast) == {"rose, wild": LESS, "=fern": NEITHER}


def test_counts_come_from_one_engine_and_a_typed_one_wins():
    cast = Cast()
    cast.load("query,hits", [("a", ""), ("b", ""), ("typed", 200)])
    capture(cast, "pictures", {"a": 300, "b": 300}, screens=False)
    capture(cast, "uncounting", {"a": None})
    assert list(popularities(cast).values()) == [None, None, LESS]
    capture(cast, "web", {"a": 5000, "typed": 5000})
    capture(cast, "later", {"a": 1, "b": 1})
    capture(cast, "web", {"a": 0, "b": 0}, error="Blocked")
    assert list(popularities(cast).values()) == ["popular", None, LESS]
    remove_engine(cast.study.engines.get(name="web"), by=None)
    capture(cast, "later", {"a": 2, "b": 2})
    assert list(popularities(cast).values()) == ["popular", None, LESS]
    researcher = cast.researcher()
    assert "web (removed)" in researcher.post("queries/popularity", engine="engine:web").text
    researcher.post("queries/popularity", engine="engine:Pictures")
    assert list(popularities(cast).values()) == [LESS, LESS, LESS]
    researcher.post("queries/popularity", engine="engine:")
    assert list(popularities(cast).values()) == [None, None, LESS]


def test_a_judged_query_keeps_its_popularity_until_a_researcher_takes_the_newer_count():
    cast = Cast()
    capture(cast, "web", {"judged": 200, "unjudged": 200})
    cast.load("query,document,judge,grade", [(query, "d", "first", 1) for query in ("judged", "uncounted")])
    capture(cast, "web", dict.fromkeys(["judged", "unjudged", "uncounted"], 9000))
    researcher = cast.researcher()
    change_query(cast.study.queries.first(), by=None, description="Edited")
    bands = {"topic": "", "less_from": 100, "less_to": 500, "popular_from": "2,000"}
    researcher.post("queries/popularity", engine="engine:web", **bands)
    assert popularities(cast) == {"judged": LESS, "unjudged": "popular", "uncounted": None}
    assert "2 judged queries" in researcher.page("").text
    assert "2 queries changed popularity" in researcher.post("queries/popularity", recount=1).text
    assert set(popularities(cast).values()) == {"popular"}
    assert "judged quer" not in researcher.page("").text


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ((100, 500, 550), "plants would be less popular from 100 to 600, popular from 550"),
        ((500, 100, 1000), "These limits must rise"),
        (("", 500, 1000), "all three limits"),
        (("few", 500, 1000), "“few” is not a plain whole number"),
    ],
)
def test_bands_that_make_no_sense_are_refused(limits, cause):
    cast = Cast()
    before, typed = cast.study.bands, dict(zip(("less_from", "less_to", "popular_from"), limits, strict=True))
    page = cast.researcher().post("queries/popularity", topic="", **typed)
    assert (page.status_code, cast.study.bands) == (400, before)
    assert cause in page.text


def test_classifying_reads_in_bulk_and_touches_only_what_it_changes(django_assert_max_num_queries):
    cast = Cast()
    cast.load("query,hits", [(f"q{hits}", hits) for hits in range(2000)])
    stale = cast.study
    versions = dict(stale.queries.values_list("id", "version"))
    assert change_popularity(cast.study, by=None, bands=[["", 100, 500, 1500]]) == 500
    with django_assert_max_num_queries(4):
        assert classify(stale, versions) == 0
    assert sum(query.version > versions[query.id] for query in stale.queries.all()) == 500


def test_an_upgrade_classifies_the_queries_that_had_only_a_count():
    cast = Cast()
    for text, hits, facets in [("a", 550, {"topic": "Plants"}), ("b", 5, {"popularity": "Popular"})]:
        cast.study.queries.create(text=text, hits=hits, facets=facets)
    cast.study.queries.create(text="c", hits=1000)
    (file,) = Path(migrations.__file__).parent.glob("*_derive_popularity.py")
    import_module(f"judging.migrations.{file.stem}").upgrade(apps, None)
    assert list(popularities(cast).values()) == [LESS, "Popular", "Popular"]
    assert change_popularity(cast.study, by=None, bands=TENFOLD) == 2
