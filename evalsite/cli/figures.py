"""Commands that print figures."""

from typing import Any

import click

from evalsite.cli.options import open_question, say, study_argument
from evalsite.cli.printing import analysis_options, format_option, print_sheet, run_analysis


@click.command()
@study_argument
@click.option(
    "--by", default="engine", show_default=True, help="Any of engine, query, length and the facets."
)
@click.option("--measure", default="", help="Such as P@10,nDCG@10.  [default: P@10,P@30,P@100]")
@analysis_options
def report(
    study: str,
    by: str,
    measure: str,
    question: str,
    where: tuple[str, ...],
    common: bool,
    missing: str,
    consensus: str,
    table: str,
    form: str,
) -> None:
    """Print measures, with their intervals and coverage."""
    # Not through `run_analysis`: loading pydantic for its options would add a sixth to this command's time.
    asked = open_question(study, question)
    from analytics.consensus import labelled_by
    from analytics.labels import load_labels
    from analytics.measured import measured
    from analytics.selection import Selection

    labels = labelled_by(consensus, load_labels(asked))
    selection = Selection(labels, missing_as_zero=missing == "zero", common=common).where(where)
    findings = measured(selection, by, measure)
    print_sheet(form, findings.sheet(table).narrowed(where, common=common))
    for caveat in findings.caveats:
        say(caveat)


@click.command()
@study_argument
@click.option("--facet", default="", help="A facet, or length.  [default: popularity, else the first]")
@click.option("--values", default="", help="Those to compare, with commas.  [default: the six commonest]")
@click.option("--measure", default="P@10", show_default=True, help="Such as P@10,nDCG@10.")
@analysis_options
def facets(**options: Any) -> None:
    """Compare the values of a facet, such as popular and less popular."""
    run_analysis("facets", **options)


@click.command()
@study_argument
@click.option("--other", default="", help="A study of the other kind.  [default: its own screening engines]")
@click.option("--measure", default="P@10", show_default=True, help="Precision at any cutoff.")
@analysis_options
def beside(**options: Any) -> None:
    """Set image search beside document search, on the same queries."""
    run_analysis("beside", **options)


@click.command("over-time")
@study_argument
@click.option("--engine", default="", help="[default: the first that has two rounds]")
@click.option("--measure", default="P@10", show_default=True, help="One measure.")
@click.option("--first", type=int, help="The round to start at.  [default: up to 30 are shown]")
@click.option("--last", type=int, help="The round to end at.  [default: the latest]")
@analysis_options
def over_time(**options: Any) -> None:
    """Follow one engine over its rounds of captures."""
    run_analysis("over-time", **options)


@click.command()
@study_argument
@click.option("--overlap", is_flag=True, help="Print the overlap between engines instead.")
@format_option
def repeats(study: str, overlap: bool, form: str) -> None:
    """Print each list's repeats, and what pooling saved."""
    asked = open_question(study)
    from analytics.labels import load_labels
    from analytics.repeats import pooling
    from analytics.selection import Selection
    from analytics.tables.repeats import overlap_sheet, repeats_sheet

    selection = Selection(load_labels(asked))
    sheet = overlap_sheet(selection) if overlap else repeats_sheet(selection)
    print_sheet(form, sheet)
    pooled = pooling(selection)
    about = "about " * pooled.sampled
    say(f"Pooling {pooled.results:,} results saved {about}{pooled.judgements_saved:,} judgements.")
    for caveat in sheet.caveats:
        say(caveat)


COMMANDS = [report, facets, beside, over_time, repeats]
