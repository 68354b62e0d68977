from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from judging.access import researcher_of
from judging.capturing.connections import connected_engines
from judging.capturing.progress import progress_of, runs_stamp
from judging.capturing.runs import retry_run, start_run, stop_run
from judging.models import Run
from judging.pages.rendering import page_of, showing_refusal, study_page, unchanged


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    named = request.POST.getlist("engine")
    engines = [each for each in connected_engines(member.study) if str(each.id) in named] if named else None
    scope = Run.Scope.EVERYTHING if request.POST.get("scope") == "everything" else Run.Scope.MISSING
    with showing_refusal(request):
        return redirect("run", slug, start_run(member.study, engines=engines, scope=scope, by=member).id)
    return redirect("engines", slug)


def run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    stamp = runs_stamp(member.study)
    found = get_object_or_404(member.study.runs, id=run_id)
    if response := unchanged(request, stamp):
        return response
    captures = found.captures.select_related("query", "engine").order_by("id")
    only_failed = request.GET.get("only") == "failed"
    return study_page(
        request,
        member,
        "judging/capturing/run.html",
        "results",
        section="engines",
        stamp=stamp,
        progress=progress_of([found])[0],
        only_failed=only_failed,
        page=page_of(request, captures.exclude(error="") if only_failed else captures, 50),
    )


@require_POST
def stop(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    stop_run(get_object_or_404(member.study.runs, id=run_id), by=member)
    return redirect("run", slug, run_id)


@require_POST
def retry(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    earlier = get_object_or_404(member.study.runs, id=run_id)
    with showing_refusal(request):
        run_id = retry_run(earlier, by=member).id
    return redirect("run", slug, run_id)
