import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from engines.refusal import Refusal
from judging.design.patterns import add_queries, change_patterns, make_queries, preview
from judging.files.sources import Source
from tests.cast import Cast

pytestmark = pytest.mark.django_db

BOOK = "{title} by {author}"


def add(cast, text, **options):
    made = make_queries(cast.study, Source("parts.csv", text.encode()), **options)
    return add_queries(cast.study, made, by=None)


def queries_of(cast):
    return list(cast.study.queries.values_list("text", "facets"))


def test_a_preview_writes_nothing_and_its_button_adds_what_it_showed():
    cast = Cast()
    researcher = cast.researcher()
    table = "My books\n\nAuthor;Title;Hits;Year\nM. Bozdağ;İstemenin Esrarı;370;2003\n".encode("utf-16")
    fields = {"topic": "books", "pattern": BOOK}
    page = researcher.post("queries/patterns", file=SimpleUploadedFile("books.csv", table), **fields)
    assert "İstemenin Esrarı by M. Bozdağ" in page.text
    assert "No pattern names “year”" in page.text
    assert (queries_of(cast), cast.study.patterns) == ([], [])
    researcher.post("queries/patterns", text=page.context["text"], add=1, **fields)
    assert queries_of(cast) == [
        ("İstemenin Esrarı by M. Bozdağ", {"topic": "books", "popularity": "less popular"})
    ]
    assert researcher.page("queries/patterns?topic=Books").context["pattern"] == BOOK
    researcher.post("queries/patterns", forget="books")
    assert cast.study.patterns == []


def test_one_table_fills_several_topics_by_their_remembered_patterns():
    cast = Cast()
    add(cast, "name\nNike, Inc.\n", topic="Logos", pattern="{name} logo")
    change_patterns(cast.study, {"books": BOOK}, by=None)
    table = 'topic,name,title,author\nlogos,"Nike, Inc."\nbooks,,Emma,Jane Austen\n,Puma\n'
    made = make_queries(cast.study, Source("parts.csv", table.encode()), topic="logos")
    assert [row.effect for row in preview(cast.study, made)] == ["already there", "new", "new"]
    add_queries(cast.study, made, by=None)
    assert queries_of(cast) == [
        ("Nike, Inc. logo", {"topic": "Logos"}),
        ("Emma by Jane Austen", {"topic": "books"}),
        ("Puma logo", {"topic": "Logos"}),
    ]


def test_parts_and_patterns_are_only_text():
    cast = Cast()
    add(cast, "a.b,0,description\n={0},%s \\1,{a.b}\n", pattern="{a.b} 100% {0} {Description}")
    assert list(cast.study.queries.values_list("text", "description")) == [("={0} 100% %s \\1 {a.b}", "")]


@pytest.mark.parametrize(
    ("table", "pattern", "cause"),
    [
        ("title,author\nEmma,Austen\n\nDune,\n", BOOK, "parts.csv, row 4: The author is empty"),
        ("title,writer\nEmma,Austen\n", BOOK, "row 2: There is no “author” column"),
        ("name\nNike\n", "{name.__class__}", "no “name.__class__” column"),
        ("Notes\n\nname,hits\nNike,5\n\nPuma,many\n", "{name}", "parts.csv, row 6: The hit count “many”"),
        ("name,topic\nNike,logos\n", "", "row 2: The topic “logos” has no pattern"),
        ("name,name\nNike,Puma\n", "{name}", "Two columns are called “name”"),
        (f"name\n{'x' * 600}\n", "{name}{name}", "row 2: The query would be longer"),
        ("name\n", "{name}", "no rows"),
        (" \n", "{name}", "is empty"),
        *[("name\nNike\n", pattern, "not a pattern") for pattern in ("logo", "{name", "{{name}}", "{} logo")],
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_or_pattern_names_the_cause_and_adds_nothing(table, pattern, cause):
    cast = Cast()
    with pytest.raises(Refusal, match=cause):
        add(cast, table, pattern=pattern)
    assert (queries_of(cast), cast.study.patterns) == ([], [])
