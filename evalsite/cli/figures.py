"""Commands that print figures."""

from typing import Any

import click

from evalsite.cli.options import open_question, say, study_argument
from evalsite.cli.printing import analysis_options, format_option, print_data, print_table, run_analysis


@click.command()
@study_argument
@click.option(
    "--by", default="engine", show_default=True, help="Any of engine, query, length and the facets."
)
@click.option("--measure", default="", help="Such as P@10,nDCG@10.  [default: P@10,P@30,P@100]")
@analysis_options
def report(by: str, **options: Any) -> None:
    """Print measures, with their intervals and coverage."""
    run_analysis("measures", by=by or ",", **options)  # an empty --by asks for one mean over everything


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
    from dataclasses import asdict, fields

    from analytics.labels import load_labels
    from analytics.repeats import Overlap, list_repeats, lists_in, pooling
    from analytics.selection import Selection
    from engines.refusal import Refusal
    from judging.fetching.status import fetch_status

    if asked.study.only_measures:
        raise Refusal("Only counts were published for this study, so its repeats cannot be known.")
    selection = Selection(load_labels(asked))
    pooled = pooling(selection)
    if overlap:
        header, rows = [field.name for field in fields(Overlap)], list(map(asdict, pooled.overlaps))
    else:
        header = ["query", "engine", "results", "repeats", "pattern"]
        rows = [
            dict(
                zip(
                    header,
                    (each.query.text, each.engine.name, each.length, each.repeats, each.pattern),
                    strict=True,
                )
            )
            for each in list_repeats(selection, lists_in(selection).nonzero()[0])
        ]
    if form == "table":
        cells = [
            [
                f"{cell:.3f}" if isinstance(cell, float) else "–" if cell is None else str(cell)
                for cell in row.values()
            ]
            for row in rows
        ]
        print_table(header, cells)
    else:
        print_data(form, header, rows)
    about = "about " * pooled.sampled
    say(f"Pooling {pooled.results:,} results saved {about}{pooled.judgements_saved:,} judgements.")
    if unseen := (status := fetch_status(asked.study)).total - status.ok:
        say(f"{unseen:,} of the pictures are not in the archive, so their copies cannot be known.")


COMMANDS = [report, facets, beside, over_time, repeats]
