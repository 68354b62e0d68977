"""Repeats within lists, and overlap between engines."""

from dataclasses import asdict, replace

from analytics.findings import Column, Sheet
from analytics.repeats import list_repeats, lists_in, pooling
from analytics.selection import Selection
from analytics.wording import study_notes
from engines.refusal import Refusal
from judging.fetching.status import fetch_status


def _caveats(selection: Selection) -> list[str]:
    study = selection.labels.question.study
    if study.only_measures:
        raise Refusal("Only counts were published for this study, so its repeats cannot be known.")
    caveats, status = list(study_notes(study)), fetch_status(study)
    if unseen := status.total - status.ok:
        caveats.append(f"{unseen:,} of the pictures are not in the archive, so their copies cannot be known.")
    return caveats


def repeats_sheet(selection: Selection) -> Sheet:
    caveats, header = _caveats(selection), ["query", "engine", "results", "repeats", "pattern"]
    rows = (
        (each.query.text, each.engine.name, each.length, each.repeats, each.pattern)
        for each in list_repeats(selection, lists_in(selection).nonzero()[0])
    )
    lines = [dict(zip(header, row, strict=True)) for row in rows]
    note = "1x4 + 5x2 means one result four times and five results twice."
    return replace(Sheet.plain("repeats", "Repeats in each list", header, lines), note=note, caveats=caveats)


def pooling_sheet(selection: Selection) -> Sheet:
    caveats, pooled = _caveats(selection), pooling(selection)
    header = ["results", "repeats", "shared", "items", "judges_each", "judgements_saved"]
    note = "Results, less repeats within a list and those shared with another engine, are the items to judge."
    note += " Only a sample gets several judges, so the saving is an expected one." * pooled.sampled
    sheet = Sheet.plain("pooling", "What pooling saved", header, [asdict(pooled)])
    return replace(sheet, note=note, caveats=caveats)


def overlap_sheet(selection: Selection) -> Sheet:
    caveats, lines = _caveats(selection), list(map(asdict, pooling(selection).overlaps))
    columns = [
        *(Column(side, side.upper()) for side in "ab"),
        *(Column(label.lower(), label, is_number=True) for label in ("Queries", "Jaccard", "RBO")),
    ]
    note = "0 is nothing in common and 1 is the same. Jaccard ignores order; RBO weighs the top most."
    return Sheet("overlap", "Overlap between engines", columns, lines, note, caveats)
