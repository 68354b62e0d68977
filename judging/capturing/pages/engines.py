from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from engines import services
from judging.access import researcher_of
from judging.capturing.connections import fitting_adapters
from judging.capturing.coverage import coverage_of
from judging.capturing.pages.forms import PlanForm
from judging.capturing.progress import progress_of, runs_stamp
from judging.capturing.runs import set_depth
from judging.capturing.schedule import describe, in_units, set_schedule
from judging.capturing.starter import create_starter
from judging.models import Schedule
from judging.pages.rendering import page_of, showing_refusal, study_page, unchanged


def engines(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    stamp = runs_stamp(study)
    if response := unchanged(request, stamp):
        return response
    schedule = Schedule.objects.filter(study=study).first()
    every, unit = in_units(schedule.hours) if schedule else (None, "days")
    form = PlanForm(request.POST or None, initial={"depth": study.depth, "every": every, "unit": unit})
    if form.is_valid():
        with showing_refusal(request), transaction.atomic():
            set_schedule(study, form.hours(), by=member)
            set_depth(study, form.cleaned_data["depth"], by=member)
            messages.success(request, "Saved. It applies from the next run.")
            return redirect("engines", slug)
    coverage, installed = coverage_of(study), services.adapters()
    page = page_of(request, study.runs.order_by("-id"), 15)
    queries = study.queries.filter(excluded="").count()
    under_way = progress_of(list(study.runs.filter(ended_at=None).order_by("id")))
    busy = {part.errand.engine_id for each in under_way for part in each.parts}
    free = [each for each in coverage if each.engine.id not in busy]
    return study_page(
        request,
        member,
        "judging/capturing/engines.html",
        "results",
        section="engines",
        stamp=stamp,
        form=form,
        schedule=schedule,
        repeat=schedule and describe(schedule),
        rows=[(each, installed.get(each.engine.connection.adapter)) for each in coverage],
        unconnected=study.engines.filter(connection=None),
        adapters=fitting_adapters(study),
        query_count=queries,
        free=free,
        missing=sum(len(each.missing) for each in free),
        everything=queries * len(free),
        under_way=under_way,
        page=page,
        runs=progress_of(list(page)),
    )


@require_POST
def starter(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect("account")
    with showing_refusal(request):
        run = create_starter(owner=request.user)
        return redirect("run", run.study.slug, run.id)
    return redirect("studies")
