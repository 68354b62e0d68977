from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from judging.access import researcher_of
from judging.design.cells import READY, STATES, Cell, cells_of
from judging.design.filters import filter_string
from judging.design.screen import read_screen
from judging.pages.rendering import page_of, study_page
from judging.studies import change_study


class TargetForm(forms.Form):
    cell_target = forms.IntegerField(label="Queries wanted in each cell", min_value=1, max_value=100_000)
    query_target = forms.IntegerField(
        label="Queries wanted in all",
        min_value=0,
        max_value=10_000_000,
        help_text="For a study that does not cross topics with popularity. With 0 there is no such target.",
    )


def _shown(cell: Cell, target: int) -> dict[str, Any]:
    facets = {"topic": cell.topic, "popularity": cell.popularity}
    return {
        "cell": cell,
        "ready": cell.states[READY],
        "total": cell.states.total(),
        "lacking": max(target - cell.states[READY], 0) if cell.has_target else 0,
        "link": filter_string(facets),
        "apart": [
            (cell.states[state], words, filter_string(facets, state))
            for state, words in STATES.items()
            if state != READY and cell.states[state]
        ],
    }


def cells(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    form = TargetForm(request.POST or None, initial=vars(study))
    if form.is_valid():
        change_study(study, by=member, **form.cleaned_data)
        messages.success(request, "Targets saved.")
        return redirect("cells", slug)
    screen = read_screen(study)
    rows = cells_of(study, screen)
    aimed = [cell.states[READY] for row in rows for cell in row if cell.has_target]
    page = page_of(request, rows)
    return study_page(
        request,
        member,
        "judging/design/cells.html",
        "queries",
        section="cells",
        form=form,
        screened=screen is not None,
        page=page,
        rows=[[_shown(cell, study.cell_target) for cell in row] for row in page],
        cell_count=len(aimed),
        full=sum(ready >= study.cell_target for ready in aimed),
        ready=sum(cell.states[READY] for row in rows for cell in row),
    )
