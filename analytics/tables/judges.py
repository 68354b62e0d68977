"""Agreement, pairs of judges and each judge's quality."""

from collections.abc import Callable, Sequence
from functools import partial

from analytics.agreement.quality import Quality, Share
from analytics.agreement.report import Agreement
from analytics.agreement.summary import TITLES, summarise_by, usual_level
from analytics.findings import Column, Line, Sheet
from analytics.selection import NONE
from analytics.tables.headers import own_names
from analytics.wording import study_notes, waiting_note

SOURCE = "SOURCE"  # what a line was made from; no facet's name is in capitals
ALL = "(all)"


def _columns(names: Sequence[str], read: Sequence[Column]) -> list[Column]:
    """Files for programs get every value, and people some of them."""
    by_name = {column.name: column for column in read}
    return [by_name.get(name) or Column(name) for name in names if name != SOURCE]


def figure_text(name: str, line: Line) -> str:
    if line[name] is None:
        return "–"
    low, high = line.get(f"{name}_ci_low"), line.get(f"{name}_ci_high")
    return f"{line[name]:.3f}" + ("" if low is None else f" ({low:.3f} to {high:.3f})")


def _group(name: str, line: Line) -> str:
    return line[name] or NONE


def statistics_sheet(found: Agreement, *, crossed: bool = True) -> Sheet:
    """Unless they are `crossed`, the queries are split by one facet after another."""
    overall, alpha = found.overall.data(), f"alpha_{usual_level(found.question.scale)}"
    facets = own_names(found.by, list(overall), "facet")
    one_by_one = (group for name in found.by for group in summarise_by(found.selection, found.votes, [name]))
    groups = found.groups.copy() if crossed else list(one_by_one)
    groups.append(({}, found.overall))
    lines = [
        {column: by.get(name, ALL) for column, name in zip(facets, found.by, strict=True)} | summary.data()
        for by, summary in groups
    ]
    read = [
        *(Column(name, name.capitalize(), partial(_group, name)) for name in facets),
        Column("items", "Shared items", is_number=True),
        Column("judges", "Judges", is_number=True),
        *(
            Column(name, title, partial(figure_text, name) if name == alpha else None, is_number=True)
            for name, title in TITLES.items()
            if name == alpha or not name.startswith("alpha") or alpha != "alpha_nominal"
        ),
    ]
    if any(line["reason"] or line["caveat"] for line in lines):
        read.append(Column("reason", "Note", lambda line: line["reason"] or line["caveat"] or ""))
    note = "1 is full agreement. For alpha and kappa, 0 is chance. In brackets: a 95% bootstrap interval."
    columns = _columns([*facets, *overall], read)
    return Sheet("agreement", "Agreement between judges", columns, lines, note, found.notes)


def pairs_sheet(found: Agreement) -> Sheet:
    lines = [pair.data() | {SOURCE: pair} for pair in found.pairs]
    read = [
        Column("a", "A", lambda line: line[SOURCE].a.marked_name),
        Column("b", "B", lambda line: line[SOURCE].b.marked_name),
        Column("items", "Shared items", is_number=True),
        Column("raw_agreement", "Raw agreement", is_number=True),
        Column("kappa", "Kappa", is_number=True),
        Column("weighted_kappa", "Quadratic kappa", is_number=True),
        Column("reason", "Note", lambda line: line["reason"] or ""),
    ]
    columns = _columns(list(lines[0]), read) if lines else read
    return Sheet("pairs", "Judge by judge", columns, lines, caveats=found.notes)


def _share(share: Share) -> str:
    return f"{share.percent} of {share.whole:,}" if share.whole else "–"


def _remarks(quality: Quality) -> str:
    flags = [f"{flag.name.capitalize()}: {flag.evidence}" for flag in quality.flags]
    return " ".join([*flags, quality.others_reason if quality.others.whole else ""]).strip()


def quality_sheet(found: Agreement) -> Sheet:
    def column(name: str, label: str, show: Callable[[Quality], str], *, is_number: bool = True) -> Column:
        return Column(name, label, lambda line: show(line[SOURCE]), is_number=is_number)

    lines = [quality.data() | {SOURCE: quality} for quality in found.judges]
    read = [
        column(
            "judge",
            "Judge",
            lambda each: each.judge.marked_name + ("" if each.judge.counted else ", left out"),
            is_number=False,
        ),
        Column("answers", "Answers", is_number=True),
        column("gold_accuracy", "Gold", lambda each: _share(each.gold)),
        column("practice_score", "Practice", lambda each: _share(each.practice)),
        column(
            "others_agreement",
            "With others",
            lambda each: "–" if each.others_agreement is None else _share(each.others),
        ),
        column("cannot_share", "Cannot", lambda each: each.cannot.percent),
        Column("seconds_per_grid", "s/grid", is_number=True),
        Column("seconds_per_item", "s/item", is_number=True),
        column("flags", "Flags", _remarks, is_number=False),
    ]
    caveats = [*study_notes(found.question.study), waiting_note(sum(each.waiting for each in found.judges))]
    columns = _columns(list(lines[0]), read) if lines else read
    return Sheet("judges", "Judges’ quality", columns, lines, "Times are medians.", [*filter(None, caveats)])
