"""A study as one HTML file, which loads nothing and runs no script."""

from dataclasses import dataclass
from importlib.metadata import version

from django.template.loader import render_to_string
from django.utils import timezone

from analytics.analyses.scope import Scope
from analytics.findings import narrowing
from analytics.reporting.judging_methods import judging_methods
from analytics.reporting.list_methods import engine_methods, query_methods
from analytics.reporting.looks import Table, style
from analytics.reporting.score_methods import score_methods
from analytics.reporting.sections import Section, sections_of
from analytics.tables.design import features_sheet
from analytics.usual_measures import main_measure
from analytics.wording import caveats, study_notes
from judging.models import Member, Question, Study
from judging.queries import mark_unblinded
from judging.studies import asked_questions

Key = Question.Key


@dataclass(frozen=True)
class Part:
    """What a report says about one question."""

    title: str
    caveats: list[str]
    methods: list[str]  # paragraphs
    sections: list[Section]


def html_report(study: Study, scope: Scope, *, reader: Member | None = None) -> str:
    """Of every question, whichever one the scope names."""
    # The images of source pages are in no ranked list. An analysis of relevance reports on them.
    questions = [each for each in asked_questions(study) if each.key != Key.PAGE_IMAGE]
    # Every study of documents can ask about snippets, and many never do.
    questions = [each for each in questions if each.key != Key.SNIPPET or each.judgements.exists()]
    questions.sort(key=lambda question: (question.key != Key.RELEVANCE, question.key == Key.SCREEN))
    notes = [*study_notes(study), *narrowing(scope.where, common=scope.common)]
    features = features_sheet(study, for_paper=True)
    parts = [_part(study, scope.model_copy(update={"question": each.key}), notes) for each in questions]
    if reader:
        mark_unblinded(reader, [id_ for part in parts for each in part.sections for id_ in each.unblinds])
    context = {
        "study": study,
        "made": timezone.now(),
        "version": version("evalsite"),
        "style": style(),
        "notes": notes,
        "parts": parts,
        "features": Table.of(features) if features.lines and study.engines.exists() else None,
    }
    return render_to_string("analytics/report/report.html", context)


def _part(study: Study, scope: Scope, notes: list[str]) -> Part:
    selection = scope.selection(study)
    own = [each for each in caveats(selection, [main_measure(selection.labels)]) if each not in notes]
    sections = sections_of(selection, scope, said={*notes, *own})
    if any(section.provisional for section in sections):
        own.insert(0, "These figures are provisional and may still change. Each states its coverage.")
    paragraphs = [
        [*query_methods(selection), *engine_methods(selection)],
        list(judging_methods(selection)),
        list(score_methods(selection, sections)),
    ]
    titles = {Key.SNIPPET.value: "Snippets", Key.SCREEN.value: "Ambiguity screen"}
    title = titles.get(scope.question, "Images" if study.kind == Study.Kind.IMAGES else "Pages")
    return Part(title, own, [" ".join(each) for each in paragraphs if each], sections)
