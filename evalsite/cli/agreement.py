"""The command that prints how far judges agree."""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from evalsite.cli.options import open_question, question_option, say, study_argument
from evalsite.cli.printing import format_option, print_table

if TYPE_CHECKING:
    from analytics.agreement.quality import Share
    from analytics.agreement.report import Agreement

PARTS = ["summary", "pairs", "judges"]
SHORT_TABLE = 50  # rows; a longer one is printed only when it is asked for


def _number(value: float | None, form: str = ".3f") -> str:
    return "–" if value is None else format(value, form)


def _share(share: "Share") -> str:
    return f"{share.percent} of {share.whole:,}" if share.whole else "–"


def _interval(limits: tuple[float, float] | None) -> str:
    return f" ({limits[0]:.3f} to {limits[1]:.3f})" if limits else ""


def _header(facets: Sequence[str], columns: list[str]) -> list[str]:
    """A facet's name is the researcher's own, and may be that of a figure."""
    names: list[str] = []
    for facet in facets:
        name = facet
        while name in columns or name in names or (name != facet and name in facets):
            name = f"facet_{name}"
        names.append(name)
    return [*names, *columns]


def _summary_table(found: "Agreement") -> list[list[str]]:
    from analytics.agreement.summary import TITLES, usual_level

    overall = found.overall
    lines = [["statistic", "value (95% interval)"], ["Shared items", f"{overall.items:,}"]]
    lines.append(["Judges", f"{overall.judges:,}"])
    lines += [
        [TITLES[name], _number(figure.value) + _interval(overall.intervals.get(name))]
        for name, figure in overall.figures.items()
    ]
    if not found.by:
        return lines
    alpha = f"alpha_{usual_level(found.question.scale)}"
    lines = [_header(found.by, ["items", "judges", *TITLES, ""])]
    for by, summary in [*found.groups, (dict.fromkeys(found.by, "(all)"), overall)]:
        figures = [
            _number(figure.value) + _interval(summary.intervals[name] if name == alpha else None)
            for name, figure in summary.figures.items()
        ]
        names = [value or "(none)" for value in by.values()]
        lines.append(
            [*names, f"{summary.items:,}", f"{summary.judges:,}", *figures, summary.reason or summary.caveat]
        )
    return lines


def _pairs_table(found: "Agreement") -> list[list[str]]:
    return [["a", "b", "items", "raw agreement", "kappa", "quadratic kappa", ""]] + [
        [
            pair.a.marked_name,
            pair.b.marked_name,
            f"{pair.items:,}",
            *map(_number, (pair.raw_agreement, pair.kappa, pair.weighted_kappa)),
            pair.reason,
        ]
        for pair in found.pairs
    ]


def _judges_table(found: "Agreement") -> list[list[str]]:
    header = ["judge", "answers", "gold", "practice", "with others", "cannot", "s/grid", "s/item", "flags"]
    return [[*header, ""]] + [
        [
            each.judge.marked_name + ("" if each.judge.counted else ", left out"),
            f"{each.answers:,}",
            _share(each.gold),
            _share(each.practice),
            "–" if each.others_agreement is None else _share(each.others),
            each.cannot.percent,
            _number(each.seconds_per_grid, ".1f"),
            _number(each.seconds_per_item, ".2f"),
            " ".join(f"{flag.name.capitalize()}: {flag.evidence}" for flag in each.flags),
            each.others_reason if each.others.whole else "",
        ]
        for each in found.judges
    ]


def _print_tables(found: "Agreement", only: str | None) -> None:
    tables = {"summary": _summary_table, "pairs": _pairs_table, "judges": _judges_table}
    for part in [only] if only else PARTS:
        header, *rows = tables[part](found)
        if part == "summary" or only:
            print_table(header, rows)
        elif len(rows) > SHORT_TABLE:
            say(f"`--only {part}` lists the {len(rows):,} {part}.")
        elif rows:
            click.echo()
            print_table(header, rows)


def _print_csv(found: "Agreement", part: str) -> None:
    from judging.files.tables import csv_lines

    names: Sequence[str] = []
    rows: list[tuple[Sequence[str], dict[str, Any]]]
    if part == "summary":
        names = found.by
        rows = [([*by.values()], each.data()) for by, each in found.groups]
        rows.append((["(all)"] * len(names), found.overall.data()))
    else:
        rows = [([], each.data()) for each in (found.pairs if part == "pairs" else found.judges)]
    if not rows:
        say(f"There are no {part} to list yet.")
        return
    cells = (
        [*by, *(json.dumps(v, ensure_ascii=False) if isinstance(v, list | dict) else v for v in row.values())]
        for by, row in rows
    )
    sys.stdout.buffer.writelines(
        piece.encode() for piece in csv_lines(_header(names, list(rows[0][1])), cells)
    )


@click.command()
@study_argument
@click.option("--by", default="", help="Facets to split by, such as topic,popularity; or query.")
@click.option(
    "--only",
    type=click.Choice(PARTS),
    help="One table. CSV holds only one, by default the summary; JSON always holds all.",
)
@format_option
@question_option
def agreement(study: str, by: str, only: str | None, form: str, question: str) -> None:
    """Print how far the judges agree, and each judge's quality."""
    asked = open_question(study, question)
    from analytics.agreement.report import Agreement

    found = Agreement.of(asked, by)
    if form == "json":
        click.echo(json.dumps(found.data(), indent=1))
    elif form == "csv":
        _print_csv(found, only or "summary")
    else:
        _print_tables(found, only)
    for note in filter(None, [found.overall.reason, found.overall.caveat, *found.notes]):
        say(note)


COMMANDS = [agreement]
