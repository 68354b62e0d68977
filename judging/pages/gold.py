from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judging.access import named_query, researcher_of
from judging.pages.asking import Asking
from judging.pages.rendering import page_of, study_page
from judging.queries import change_query
from judging.studies import change_study
from judging.workload import workloads


class GoldForm(forms.Form):
    gold_per_grid = forms.IntegerField(
        label="Most hidden gold images in a grid",
        min_value=0,
        max_value=100,
        help_text="They come from the grid's own query, and never make up more than half of its limit.",
    )
    pass_percent = forms.IntegerField(
        label="Pass mark of the practice round, in percent",
        min_value=0,
        max_value=100,
        help_text="Judges who score less get no grids. With 0 everyone goes on.",
    )


def gold(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    for field, practice in (("practise", True), ("hide", False)):
        if query_id := named_query(member, request.POST.get(field, "")):
            change_query(get_object_or_404(study.queries, id=query_id), by=member, practice=practice)
            return redirect(request.get_full_path())
    form = GoldForm(request.POST or None, initial=vars(study))
    if form.is_valid():
        change_study(study, by=member, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect(request.get_full_path())
    works = workloads(Asking(request, study).question, excluded_too=True)
    queries = [query for query in study.queries.all() if query.id in works]
    checked = [works[query.id].gold for query in queries if not query.practice and not query.excluded]
    page = page_of(request, queries)
    return study_page(
        request,
        member,
        "judging/gold.html",
        "judges",
        section="gold",
        form=form,
        page=page,
        rows=[(query, works[query.id]) for query in page],
        practice=sum(works[query.id].gold for query in queries if query.practice),
        hidden=sum(checked),
        unchecked=checked.count(0),
    )
