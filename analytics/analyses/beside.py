"""Image search beside document search: precision for the same queries."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from django.http import HttpRequest
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.beside_sheets import chart, pairs_sheet, queries_sheet
from analytics.comparing.wording import queries as queries_text
from analytics.contrasts import paired
from analytics.findings import Chart, Findings, Line
from analytics.matching import Match, Side
from analytics.measures import Measure
from analytics.measures.precision import Precision
from analytics.other_studies import researched_studies
from analytics.report import parse_measures, query_scores
from analytics.row_columns import mean_cells
from analytics.selection import Selection
from analytics.wording import caveats
from engines.refusal import Refusal
from judging.models import Member, Question, Study
from judging.pool import SCREEN_DEPTH
from judging.studies import find_study

Key = Question.Key
MOST_SENTENCES = 6
SCREENED = (
    "The documents are the screening engines’, judged on whether they are about what the query means. "
    "Queries that failed the screen are excluded, which raises the documents’ precision."
)


class Options(Scope):
    other: str = Field(
        "",
        max_length=64,
        description="A study of the other kind, in which you research too; a script sends its token for that "
        "study in the header Evalsite-Other-Token. Default: this study's own screening engines.",
    )
    measure: str = Field("P@10", max_length=50, description="Precision at any cutoff.")


def check_access(request: HttpRequest, options: Options) -> None:
    """A study that is missing and one that is not theirs get the same answer."""
    if options.other and options.other not in {study.slug for study in researched_studies(request)}:
        raise Refusal(f"You are not a researcher in a study called “{options.other}”.")


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    others = [study for study in researched_studies(request) if study.kind != member.study.kind]
    return {"others": others, "screens": _screens(member.study)}


def find(study: Study, options: Options) -> Findings:
    if options.question not in (Key.RELEVANCE, Key.SNIPPET):
        raise Refusal("This sets the study’s own results beside another kind. Ask about their relevance.")
    measure = _precision(study, options)
    match = Match.of(options.selection(study), _other(study, options, measure))
    of_images = study.kind == Study.Kind.IMAGES
    images, documents = (match.own, match.other) if of_images else (match.other, match.own)
    if not len(images.indexes):
        raise Refusal(
            "None of the chosen queries has a match, by id or by text, among the documents and images."
        )
    lines = _lines(images, documents, measure)
    if not any(line["queries"] for line in lines):
        raise Refusal("No query has both judged images and judged documents yet. Judge some on both sides.")
    for line in lines:
        line["unmatched_images"], line["unmatched_documents"] = (match.own_unmatched, match.other_unmatched)[
            :: 1 if of_images else -1
        ]
    sentences = [
        line["CONTRAST"].sentence(
            f"On the same {queries_text(line['queries'])}, {measure.name}",
            f"for {line['image_engine']}’s images",
            f"for {line['document_engine']}’s documents",
            corrected=len(lines) > 1,
        )
        for line in lines[:MOST_SENTENCES]
    ]
    if len(lines) > MOST_SENTENCES:
        sentences.append(f"The table has all {len(lines):,} pairs of engines.")
    return Findings(
        sentences,
        [pairs_sheet(lines), queries_sheet(images, documents, measure)],
        [Chart("beside", f"{measure.name} for the same queries", partial(chart, lines))],
        list(_caveats(match, measure)),
    )


def _screens(study: Study) -> bool:
    return study.kind == Study.Kind.IMAGES and study.engines.filter(screens=True).exists()


def _precision(study: Study, options: Options) -> Measure:
    measure, *more = parse_measures(options.measure, study)
    if more or not isinstance(measure, Precision):
        raise Refusal("The two sides have their own scales and pools, so give one precision, such as P@10.")
    return measure


def _other(study: Study, options: Options, measure: Measure) -> Selection:
    """All its queries: the conditions are about this study's facets."""
    scope = options.model_copy(
        update={"where": [], "question": Key.RELEVANCE if options.other else Key.SCREEN}
    )
    if options.other:
        other = find_study(options.other)
        if other.kind == study.kind:
            raise Refusal(f"“{other.slug}” is a study of {other.kind} too. Choose one of the other kind.")
        parse_measures(measure.name, other)  # which may have published only some
        return scope.selection(other)
    if not _screens(study):
        wanted = "documents" if study.kind == Study.Kind.IMAGES else "images"
        raise Refusal(f"Choose another study, one of {wanted} with the same queries, to set beside this one.")
    if (measure.cutoff or 0) > SCREEN_DEPTH:
        raise Refusal(
            f"The screen judges only the top {SCREEN_DEPTH} documents. Choose P@{SCREEN_DEPTH} or less."
        )
    return scope.selection(study)


def _lines(images: Side, documents: Side, measure: Measure) -> list[Line]:
    sides = (images, documents)
    scores = [query_scores(side.selection, measure)[side.indexes] for side in sides]
    pairs = list(product(*(range(len(side.selection.labels.engines)) for side in sides)))
    means = []
    for a, b in pairs:
        shared = images.scored(a) & documents.scored(b)
        coming = (images.scored(a) | images.waiting(a)) & (documents.scored(b) | documents.waiting(b))
        rows = []
        for side, engine in ((images, a), (documents, b)):
            row, waiting = side.rows(measure, shared)[engine], int(np.sum(coming & side.waiting(engine)))
            provisional = row.provisional or bool(waiting and not side.study.finished)
            rows.append(replace(row, queries_unjudged=waiting, provisional=provisional))
        means.append((rows[0], rows[1]))
    # A query's random signs go by its place, so p must not depend on which study is asked.
    order = np.argsort(images.indexes)
    of_a, of_b = (table[order][:, [pair[side] for pair in pairs]] for side, table in enumerate(scores))
    found = paired(means, of_a, of_b, (0, 1))
    return [
        {"image_engine": contrast.a.by["engine"], "document_engine": contrast.b.by["engine"]}
        | {"measure": measure.name, "queries": contrast.a.queries}
        | {"queries_left_out": len(images.indexes) - contrast.a.queries}
        | mean_cells("images", contrast.a)
        | mean_cells("documents", contrast.b)
        | contrast.cells("p_randomisation")
        | cells
        for contrast, cells in found
    ]


def _caveats(match: Match, measure: Measure) -> Iterator[str]:
    yield from match.notes()
    own = list(caveats(match.own.selection, [measure]))
    others = [each for each in caveats(match.other.selection, [measure]) if each not in own]
    if match.own.study == match.other.study:
        yield from (SCREENED, *own, *(f"In the screen: {each}" for each in others))
    else:
        yield from (*own, *(f"In {match.other.study.slug}: {each}" for each in others))
