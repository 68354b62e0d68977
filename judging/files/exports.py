"""What can be taken out of a study, and in which formats."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from engines.refusal import Refusal
from judging.crowd import MEDIAN, checked_consensus
from judging.files.formats import study_tables
from judging.files.formats.quepid_ratings import rating_lines
from judging.files.formats.writing import WRITERS
from judging.files.tables import csv_lines
from judging.files.trec import qrels_lines, run_lines, trec_eval_advice
from judging.models import Engine, Question
from judging.studies import engines_of, find_engine

# Each takes the question, and then the consensus if it is OF_LABELS, or else the engines.
TABLES: dict[str, Callable[[Question, Any], study_tables.Headed]] = {
    "queries": study_tables.queries_table,
    "results": study_tables.results_table,
    "judgements": study_tables.judgements_table,
    "remarks": study_tables.remarks_table,
    "labels": study_tables.labels_table,
    "documents": study_tables.documents_table,
}
FOR_OTHER_TOOLS: dict[str, Callable[[Question, Any], Iterator[str]]] = {
    "qrels": qrels_lines,
    "run": run_lines,
    "quepid": rating_lines,
}
OF_LABELS = ("labels", "qrels", "quepid")
TREC = ("qrels", "run")
EXPORTS = [*TABLES, *FOR_OTHER_TOOLS]
FORMATS = list(WRITERS)


class ExportedFile(NamedTuple):
    pieces: Iterator[bytes]
    suffix: str  # without its dot
    media_type: str
    advice: str = ""  # on using it


def export(question: Question, what: str, *, engine: str = "", consensus: str = MEDIAN) -> Iterator[str]:
    """As text, which for a table is CSV."""
    choice = _choice(question, what, engine, consensus)
    return (
        csv_lines(*TABLES[what](question, choice))
        if what in TABLES
        else FOR_OTHER_TOOLS[what](question, choice)
    )


def export_file(
    question: Question, what: str, *, format: str = "", engine: str = "", consensus: str = MEDIAN
) -> ExportedFile:
    """Whatever it refuses, it refuses before the first piece is asked for."""
    if format and format not in WRITERS:
        raise Refusal(f"“{format}” is not a format. Use {', '.join(FORMATS)}.")
    if what in TABLES:
        media_type, write = WRITERS[format or "csv"]
        table = TABLES[what](question, _choice(question, what, engine, consensus))
        return ExportedFile(write(*table), format or "csv", media_type)
    if format and (format != "csv" or what in TREC):
        raise Refusal(f"The {what} export has a format of its own, so it cannot be {format}.")
    pieces = map(str.encode, export(question, what, engine=engine, consensus=consensus))
    if what in TREC:
        return ExportedFile(pieces, "txt", "text/plain; charset=utf-8", trec_eval_advice(question))
    return ExportedFile(pieces, "csv", WRITERS["csv"].media_type)


def _choice(question: Question, what: str, engine: str, consensus: str) -> str | list[Engine]:
    if question.study.only_measures and what != "queries":
        raise Refusal("Only counts were published for this study, so it has no single results to export.")
    engines = engines_of(question)
    chosen = [find_engine(engines, engine)] if engine else engines
    if what == "run" and len(chosen) != 1:
        known = ", ".join(each.name for each in engines) or "none"
        raise Refusal(f"A run holds one engine's lists. Choose it with --engine. This study has: {known}.")
    checked_consensus(consensus, question)
    return consensus if what in OF_LABELS else chosen
