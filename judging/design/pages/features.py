from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from pydantic import TypeAdapter, ValidationError

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.design import features as matrix
from judging.design.features import Edit, Entry, Place
from judging.models import Finding, Member
from judging.pages.rendering import page_of, showing_refusal, study_page
from judging.text import fold, tidy

ENGINES_PER_PAGE = 8  # with the most features, that keeps the form within Django's 1,000 fields
SEEN = TypeAdapter(list[tuple[Place, Entry]])


def _edits(posted: QueryDict) -> dict[Place, Edit]:
    try:
        seen = SEEN.validate_json(posted.get("seen", ""))
    except ValidationError:
        raise Refusal("The form was incomplete. Nothing was saved; please try again.") from None
    edits = {}
    for (feature, engine), entry in seen:
        answer = posted.get(f"answer.{feature}.{engine}", entry.answer)
        note = posted.get(f"note.{feature}.{engine}", entry.note)
        edits[feature, engine] = Edit(entry, Entry(answer, tidy(note)))
    return edits


def _save(request: HttpRequest, member: Member) -> None:
    """One form holds everything, so that adding a feature loses nothing that was typed in the cells."""
    study, posted = member.study, request.POST
    clashes = matrix.save_edits(study, _edits(posted), by=member)
    for clash in clashes:
        messages.warning(request, clash)
    matrix.add_features(study, filter(str.strip, posted.getlist("add")), by=member)
    for feature_id in study.features.values_list("id", flat=True):
        if str(feature_id) in posted.getlist("remove"):
            matrix.remove_feature(study, feature_id, by=member)
    messages.success(request, "The rest is saved." if clashes else "Features saved.")


def features(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    if request.method == "POST":
        with showing_refusal(request):
            _save(request, member)
            return redirect(request.get_full_path())
    page, entries = page_of(request, study.engines.all(), ENGINES_PER_PAGE), matrix.entries_of(study)
    rows = [
        (feature, [(engine, entries.get((feature.id, engine.id), Entry())) for engine in page])
        for feature in study.features.all()
    ]
    seen = [((feature.id, engine.id), entry) for feature, cells in rows for engine, entry in cells]
    names = {fold(feature.name) for feature, _ in rows}
    return study_page(
        request,
        member,
        "judging/design/features.html",
        "results",
        section="features",
        page=page,
        rows=rows,
        seen=SEEN.dump_json(seen).decode(),
        answered={feature_id for feature_id, _ in entries},
        answers=Finding.Answer.values,
        offered=[name for name in matrix.USUAL_FEATURES if fold(name) not in names],
        longest_note=matrix.MAX_NOTE,
    )
