"""Commands for designing the query set."""

from pathlib import Path

import click

from engines.refusal import Refusal
from evalsite.cli.options import open_question, say, study_argument
from evalsite.cli.printing import format_option, print_data, print_sheet


def _print(form: str, header: list[str], rows: list[list[object]]) -> None:
    print_data(form, header, [dict(zip(header, row, strict=True)) for row in rows])


@click.command()
@study_argument
@click.argument("parts", required=False, type=click.Path(path_type=Path))
@click.option("--topic", default="", help="The topic of rows that name none.")
@click.option("--pattern", help="Such as '{title} by {author}'.  [default: the topic's]")
@click.option("--preview", is_flag=True, help="Print the queries, and add nothing.")
def patterns(study: str, parts: Path | None, topic: str, pattern: str | None, preview: bool) -> None:
    """Make queries from a CSV table of PARTS. Without one, list or set the topics' patterns."""
    found = open_question(study).study
    from judging.design import patterns as making
    from judging.design.parts import MAX_BYTES
    from judging.files.sources import Source

    if parts is None:
        if preview:
            raise Refusal("--preview needs a table of parts.")
        if pattern is not None:
            making.change_patterns(found, {topic: pattern}, by=None)
        _print("table", ["topic", "pattern"], found.patterns)
        return
    with parts.open("rb") as file:
        source = Source(str(parts), file.read(MAX_BYTES + 1))
    made = making.make_queries(found, source, topic=topic, pattern=pattern or "")
    if preview:
        rows = making.preview(found, made)
        header = ["query", "topic", "hits", "in the study"]
        _print("table", header, [[row.text, row.facets.get("topic"), row.hits, how] for row, how in rows])
        lines = made.notes
    else:
        outcome = making.add_queries(found, made, by=None)
        lines = [*outcome.notes, outcome.summary]
    for line in lines:
        say(line)


@click.command()
@study_argument
@click.option(
    "--bands",
    metavar="FROM,TO,POPULAR",
    help="Less popular from and up to, and popular from, such as 100,500,1000. "
    "A topic's empty limit is the study's.",
)
@click.option("--topic", default="", help="Set the bands of this topic only.")
@click.option("--engine", help="Whose captured hit counts to use; '' for only typed ones.")
@click.option("--recount", is_flag=True, help="Use the newest captured counts for judged queries too.")
@format_option
def popularity(
    study: str, bands: str | None, topic: str, engine: str | None, recount: bool, form: str
) -> None:
    """Print each query's hit count and popularity, or change how that is derived."""
    found = open_question(study).study
    from judging.design.bands import Bands, typed_row
    from judging.design.popularity import change_popularity, hit_count_of, source_of, waiting_shifts
    from judging.text import count

    if topic and bands is None:
        raise Refusal("--topic needs the bands too. Give them with --bands.")
    if bands is not None or engine is not None or recount:
        rows = [] if bands is None else [typed_row(topic, bands.split(","))]
        moved = change_popularity(found, by=None, bands=rows, engine=engine, recount=recount)
        say(f"{count(moved, 'query', 'queries')} changed popularity.")
    _print(
        form,
        ["query", "topic", "hits", "popularity", "source", "engine"],
        [
            [
                *(query.text, query.facets.get("topic"), hit_count_of(query), query.facets.get("popularity")),
                *(source_of(query), query.counted_by or None if query.hits is None else None),
            ]
            for query in found.queries.all()
        ],
    )
    for name, *_ in found.bands:
        say(f"{name or 'All topics'}: {Bands(found.bands).of(name)}")
    if shifts := waiting_shifts(found):
        waiting = count(len(shifts), "judged query", "judged queries")
        say(f"Newer counts would change the popularity of {waiting}. --recount takes them.")


@click.command()
@study_argument
@click.option("--start", is_flag=True, help="Begin to ask judges about the screening engines' lists.")
@click.option("--engine", help="From now on, this screening engine's lists decide.")
@click.option("--apply", is_flag=True, help="Exclude the queries that fail; put back those that now pass.")
@click.option(
    "--reopen", is_flag=True, help="Like --apply, and also put back those that are undecided again."
)
@format_option
def screen(study: str, start: bool, engine: str | None, apply: bool, reopen: bool, form: str) -> None:
    """Print each query's standing in the ambiguity screen, or act on it."""
    found = open_question(study).study
    from analytics.tables.design import screen_sheet
    from judging.design import screen as screening

    if engine is not None:
        screening.choose_deciding_engine(found, engine, by=None)
    if start:
        screening.start_screen(found, by=None)
    if apply or reopen:
        say(screening.apply_screen(found, by=None, reopen=reopen))
    standing = screening.started_screen(found)
    print_sheet(form, screen_sheet(found))
    say(f"The lists of {standing.engine} decide." if standing.engine else "There is no screening engine yet.")


@click.command()
@study_argument
@format_option
def cells(study: str, form: str) -> None:
    """Print how full each topic-by-popularity cell is."""
    found = open_question(study).study
    from analytics.tables.design import cells_sheet

    print_sheet(form, cells_sheet(found))


COMMANDS = [patterns, popularity, screen, cells]
