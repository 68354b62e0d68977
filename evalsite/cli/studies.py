"""Commands that fill a study, and take it out again."""

import sys
from contextlib import nullcontext
from pathlib import Path

import click
from click.core import ParameterSource

from engines.refusal import Refusal
from evalsite.cli.options import open_question, question_option, say, study_argument

consensus_option = click.option(
    "--consensus",
    type=click.Choice(["median", "dawid-skene"]),
    default="median",
    show_default=True,
    help="How judges' grades become labels.",
)


@click.command()
@study_argument
@click.option(
    "--scale",
    default="binary",
    show_default=True,
    help="binary, graded, snippet, grades such as 0,1,2, or named ones: '0=Wrong,1=Close:0.5,2=Exact:1'.",
)
@click.option("--overlap", default=1, show_default=True, help="Judges per item.")
@click.option(
    "--overlap-percent",
    type=click.IntRange(1, 100),
    default=100,
    show_default=True,
    help="The share of the items that get that many judges. The rest get one.",
)
@click.option("--kind", type=click.Choice(["images", "documents"]), default="images", show_default=True)
@click.option(
    "--template",
    type=click.Choice(["thesis", "graded-web"]),
    help="Set up a published protocol: images by topic and popularity, or graded snippets and pages.",
)
def create(
    study: str, scale: str, overlap: int, overlap_percent: int, kind: str, template: str | None
) -> None:
    """Create a study."""
    from evalsite.start import start

    start()
    from judging.design.protocols import create_from_template
    from judging.scales import parse_scale
    from judging.studies import create_study

    if template:
        for name in ("scale", "kind"):
            if click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT:
                raise Refusal(f"A template brings its own {name}. Leave out --{name} or --template.")
        created = create_from_template(template, slug=study, overlap=overlap, overlap_percent=overlap_percent)
        step = f"patterns {study} parts.csv" if created.patterns else f"import {study} queries.csv"
        say(f"Created {study}. Next: evalsite {step}")
        return
    grades = parse_scale(scale)
    create_study(slug=study, scale=grades, overlap=overlap, overlap_percent=overlap_percent, kind=kind)
    if grades.values[0] < 0:
        say("Measures count a negative grade as unjudged, as trec_eval does. Use 0 for “not relevant”.")
    say(f"Created {study}. Next: evalsite import {study} results.csv")


@click.command()
def studies() -> None:
    """List the studies."""
    from evalsite.start import start

    start()
    from judging.models import Study

    for slug, title in Study.objects.order_by("id").values_list("slug", "title"):
        click.echo(f"{slug}\t{title}")


@click.command("import")
@study_argument
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--as", "kind", type=click.Choice(["queries", "results", "judgements"]), help="What the files are."
)
@click.option("--engine", default="", help="Whose results these are, if the file does not say.")
@click.option("--query", default="", help="Which query they are for, if the file does not say.")
@click.option("--judge", default="", help="Whose judgements these are, if the file does not say.")
@question_option
def import_(
    study: str, files: list[Path], kind: str | None, engine: str, query: str, judge: str, question: str
) -> None:
    """Import queries, results or judgements: CSV, a zip with pictures, or a saved search page."""
    screens = question == "screen"
    asked = open_question(study) if screens else open_question(study, question)
    from judging.design.screen import starting_screen
    from judging.files.importing import Options, import_files
    from judging.files.sources import from_path

    options = Options(kind=kind or "", engine=engine, query=query, judge=judge)
    sources = [from_path(path) for path in files]
    with starting_screen(asked.study, by=None) if screens else nullcontext(asked) as asked:
        outcome = import_files(asked, sources, options, by=None)
    for line in (*outcome.notes, outcome.summary):
        say(line)


@click.command()
@study_argument
@click.argument(
    "what",
    type=click.Choice(["queries", "results", "judgements", "remarks", "labels", "documents", "qrels", "run"]),
)
@click.option("--engine", default="", help="Only this engine's results.")
@consensus_option
@question_option
@click.option("-o", "--output", default="-", metavar="FILE", help="[default: standard output]")
def export(study: str, what: str, engine: str, consensus: str, question: str, output: str) -> None:
    """Write part of a study as CSV, or as TREC files."""
    asked = open_question(study, question)
    from judging.files import exports

    pieces = exports.export(asked, what, engine=engine, consensus=consensus)
    with click.open_file(output, "wb") as file:
        file.writelines(piece.encode() for piece in pieces)
    sys.stdout.flush()


COMMANDS = [create, studies, import_, export]
