from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.access import researcher_of
from judging.notes import find_remarks, lift_flag, read_notes, remarks_of
from judging.pages.rendering import page_of, study_page
from judging.queries import mark_unblinded


def notes(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    remarks = remarks_of(study)
    queries = list(study.queries.filter(id__in=remarks.values("grid__query")).only("text", "key", "study"))
    judges = list(study.members.filter(id__in=remarks.values("grid__member")))
    asked = {name: request.GET.get(name, "") for name in ("query", "judge", "kind", "reason")}
    query = next((each.id for each in queries if str(each.id) == asked["query"]), None)
    judge = next((each.id for each in judges if str(each.id) == asked["judge"]), None)
    found = find_remarks(study, query=query, judge=judge, kind=asked["kind"], reason=asked["reason"])
    page = page_of(request, found.ids, 48)
    shown = read_notes(list(page))
    # One's own remarks tell one nothing new.
    grids = [note.remark.grid for note in shown if note.remark.grid.member_id != member.id]
    mark_unblinded(member, list({grid.query_id for grid in grids}))
    return study_page(
        request,
        member,
        "judging/notes.html",
        "judges",
        section="notes",
        page=page,
        notes=shown,
        found=found,
        queries=queries,
        judges=judges,
        asked={**asked, "query": query, "judge": judge},
    )


@require_POST
def lift(request: HttpRequest, slug: str, document_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    lifted = lift_flag(get_object_or_404(member.study.documents, id=document_id), by=member)
    done = "Flag lifted. The picture is no longer blurred." if lifted else "That picture has no flag."
    messages.success(request, done)
    return redirect(reverse("notes", args=[slug], query=request.GET))
