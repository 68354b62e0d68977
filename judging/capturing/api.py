"""The endpoints for engines, runs and captures, to researchers."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router

from judging.access import researcher_of
from judging.capturing import bodies, describing
from judging.capturing.connections import connect, find_connected, fitting_adapters, reconnect
from judging.capturing.coverage import coverage_of
from judging.capturing.describing import Data
from judging.capturing.history import captures_of, reply_download
from judging.capturing.progress import progress, progress_of
from judging.capturing.runs import retry_run, set_depth, start_run, stop_run
from judging.capturing.schedule import set_schedule
from judging.capturing.trying import try_engine
from judging.capturing.values import adapter_to_try, checked_values
from judging.models import Engine, Schedule, Study
from judging.pages.rendering import page_of
from judging.queries import mark_unblinded

router = Router(tags=["capturing"])


@router.get("/studies/{slug}/services")
def list_services(request: HttpRequest, slug: str) -> list[Data]:
    return list(map(describing.describe_adapter, fitting_adapters(researcher_of(request, slug).study)))


@router.get("/studies/{slug}/engines")
def list_engines(request: HttpRequest, slug: str) -> list[Data]:
    return list(map(describing.describe_engine, coverage_of(researcher_of(request, slug).study)))


@router.post("/studies/{slug}/engines", openapi_extra=bodies.NewEngine.described())
def add_engine(request: HttpRequest, slug: str) -> Data:
    by = researcher_of(request, slug)
    new = bodies.NewEngine.of(request)
    return _engine(
        connect(by.study, name=new.name, adapter=new.service, values=new.settings, screens=new.screens, by=by)
    )


@router.post("/studies/{slug}/engines/try", openapi_extra=bodies.Attempt.described())
def try_it(request: HttpRequest, slug: str) -> Data:
    by = researcher_of(request, slug)
    attempt = bodies.Attempt.of(request)
    stored = find_connected(by.study, attempt.engine).connection if attempt.engine else None
    adapter = adapter_to_try(attempt.service, stored)
    values = checked_values(adapter, attempt.settings, stored)
    return describing.describe_listing(try_engine(adapter, values, attempt.query, by=by).listing)


@router.put("/studies/{slug}/engines/{int:engine_id}", openapi_extra=bodies.EngineChange.described())
def change_engine(request: HttpRequest, slug: str, engine_id: int) -> Data:
    by = researcher_of(request, slug)
    engine = get_object_or_404(by.study.engines, id=engine_id)
    change = bodies.EngineChange.of(request)
    reconnect(engine, change.settings, forget_keys=change.forget_keys, mix=change.mix, by=by)
    return _engine(engine)


@router.get("/studies/{slug}/capture-plan")
def read_plan(request: HttpRequest, slug: str) -> Data:
    return _plan(researcher_of(request, slug).study)


@router.put("/studies/{slug}/capture-plan", openapi_extra=bodies.PlanChange.described())
def change_plan(request: HttpRequest, slug: str) -> Data:
    by = researcher_of(request, slug)
    change = bodies.PlanChange.of(request)
    with transaction.atomic():
        if "every_hours" in change.model_fields_set:
            set_schedule(by.study, change.every_hours, by=by)
        if change.depth is not None:
            set_depth(by.study, change.depth, by=by)
    return _plan(by.study)


@router.get("/studies/{slug}/runs")
def list_runs(request: HttpRequest, slug: str) -> Data:
    page = page_of(request, researcher_of(request, slug).study.runs.order_by("-id"), 25)
    return {"pages": page.paginator.num_pages, "runs": [each.data() for each in progress_of(list(page))]}


@router.post("/studies/{slug}/runs", openapi_extra=bodies.NewRun.described())
def add_run(request: HttpRequest, slug: str) -> Data:
    by = researcher_of(request, slug)
    new = bodies.NewRun.of(request)
    engines = None if new.engines is None else [find_connected(by.study, name) for name in new.engines]
    return progress(start_run(by.study, engines=engines, scope=new.scope, by=by)).data()


@router.get("/studies/{slug}/runs/{int:run_id}")
def read_run(request: HttpRequest, slug: str, run_id: int) -> Data:
    return progress(get_object_or_404(researcher_of(request, slug).study.runs, id=run_id)).data()


@router.post("/studies/{slug}/runs/{int:run_id}/stop")
def stop(request: HttpRequest, slug: str, run_id: int) -> Data:
    by = researcher_of(request, slug)
    run = get_object_or_404(by.study.runs, id=run_id)
    stop_run(run, by=by)
    return progress(run).data()


@router.post("/studies/{slug}/runs/{int:run_id}/retry")
def retry(request: HttpRequest, slug: str, run_id: int) -> Data:
    by = researcher_of(request, slug)
    return progress(retry_run(get_object_or_404(by.study.runs, id=run_id), by=by)).data()


@router.get("/studies/{slug}/captures")
def list_captures(
    request: HttpRequest, slug: str, run: int | None = None, engine: str = "", query: str = ""
) -> Data:
    study = researcher_of(request, slug).study
    captures = captures_of(study).order_by("-id")
    wanted = {
        "run": run and get_object_or_404(study.runs, id=run),
        "engine__name": engine,
        "query__text": query,
    }
    page = page_of(request, captures.filter(**{name: value for name, value in wanted.items() if value}))
    return {"pages": page.paginator.num_pages, "captures": list(map(describing.describe_capture, page))}


@router.get("/studies/{slug}/captures/{int:capture_id}")
def read_capture(request: HttpRequest, slug: str, capture_id: int) -> Data:
    by = researcher_of(request, slug)
    capture = get_object_or_404(captures_of(by.study), id=capture_id)
    if capture.length:
        mark_unblinded(by, [capture.query_id])
    return describing.describe_capture(capture) | {"results": describing.describe_results(capture)}


@router.get("/studies/{slug}/captures/{int:capture_id}/reply")
def read_reply(request: HttpRequest, slug: str, capture_id: int, part: str = "1") -> HttpResponse:
    by = researcher_of(request, slug)
    return reply_download(get_object_or_404(captures_of(by.study), id=capture_id), part, by=by)


def _engine(engine: Engine) -> Data:
    return describing.describe_engine(coverage_of(engine.study, [engine])[0])


def _plan(study: Study) -> Data:
    schedule = Schedule.objects.filter(study=study).values_list("hours", "next_at").first()
    hours, next_at = schedule or (None, None)
    return {"depth": study.depth, "every_hours": hours, "next_at": next_at}
