"""Creating and listing studies."""

import click
from click.core import ParameterSource

from engines.refusal import Refusal
from evalsite.cli.options import open_question, say, study_argument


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


@click.command()
@study_argument
@click.option("--undo", is_flag=True, help="Open it for judging again.")
def finish(study: str, undo: bool) -> None:
    """Declare judging finished, so that figures stop being provisional."""
    found = open_question(study).study
    from judging.studies import change_study

    change_study(found, by=None, finished=not undo)
    say(f"{study} is open for judging." if undo else "Finished. What is unjudged counts as not relevant.")


COMMANDS = [create, studies, finish]
