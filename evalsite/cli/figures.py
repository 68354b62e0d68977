"""Commands that print figures."""

import click

from evalsite.cli.options import open_question, question_option, say, study_argument
from evalsite.cli.printing import consensus_option, format_option, print_data, print_table


@click.command()
@study_argument
@click.option("--by", default="engine", show_default=True, help="Any of engine, query and the facets.")
@click.option("--measure", default="", help="Such as P@10,nDCG@10.  [default: P@10,P@30,P@100]")
@click.option(
    "--missing",
    type=click.Choice(["skip", "zero"]),
    default="skip",
    show_default=True,
    help="What to do where an engine has no list for a query.",
)
@click.option("--common", is_flag=True, help="Only the queries for which every engine has a list.")
@consensus_option
@format_option
@question_option
def report(
    study: str, by: str, measure: str, missing: str, common: bool, consensus: str, form: str, question: str
) -> None:
    """Print measures, with their intervals and coverage."""
    asked = open_question(study, question)
    from analytics import report as reports
    from analytics.consensus import labelled_by
    from analytics.labels import load_labels
    from analytics.selection import Selection
    from analytics.wording import caveats, worded

    measures = reports.parse_measures(measure, asked.study)
    labels = labelled_by(consensus, load_labels(asked))
    selection = Selection(labels, missing_as_zero=missing == "zero", common=common)
    names = selection.checked_by([name for name in by.split(",") if name.strip()])
    rows = reports.report(selection, names, measures)
    if form == "table":
        lines = []
        for row in rows:
            words = worded(row)
            status = ["provisional" if row.provisional else "", words.coverage, words.outlook]
            coverage = ", ".join(filter(None, status)) or "complete" * bool(row.queries)
            lines.append(
                [
                    *row.by.values(),
                    row.measure,
                    words.value,
                    words.interval,
                    str(row.queries),
                    coverage,
                    words.left_out,
                ]
            )
        print_table([*names, "measure", "value", "95% interval", "queries", "coverage", "left out"], lines)
    else:
        print_data(form, [*names, *reports.FIELDS], [row.flat() for row in rows])
    for caveat in caveats(selection, measures):
        say(caveat)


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


COMMANDS = [report, repeats]
