"""Starting and ending runs. Starting one only writes down what is to be asked."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from engines.refusal import Refusal
from judging.capturing.connections import connected_engines
from judging.capturing.coverage import coverage_of, depth_for
from judging.jobs import wake_on_commit
from judging.log import log
from judging.members import lock_members
from judging.models import Capture, Engine, Errand, Member, Run, Study
from judging.studies import change_study

MAX_DEPTH = 1000
FINISHED = "Judging is finished, and new lists would change its figures. Reopen it in the study's settings."


class NothingToAsk(Refusal):
    pass


@transaction.atomic
def start_run(
    study: Study,
    *,
    engines: Sequence[Engine] | None = None,
    scope: str = Run.Scope.EVERYTHING,
    by: Member | None,
) -> Run:
    """Without `engines`, all that are connected."""
    chosen = _free_engines(study, engines)
    query_ids = set(study.queries.filter(excluded="").values_list("id", flat=True))
    if not query_ids:
        raise Refusal("There is no query to ask. Add some first.")
    if scope != Run.Scope.MISSING:
        return _create(study, scope, dict.fromkeys(chosen, query_ids), by)
    wanted = {each.engine: each.missing for each in coverage_of(study, chosen) if each.missing}
    if not wanted:
        raise NothingToAsk("Nothing is missing: every query has its lists.")
    return _create(study, scope, wanted, by)


@transaction.atomic
def resume_or_start(
    study: Study, *, engines: Sequence[Engine] | None, scope: str, by: Member | None
) -> tuple[list[Run], bool]:
    """The runs that ask these engines, and whether any had begun before. None if nothing is missing."""
    lock_members(study.id)
    chosen = connected_engines(study) if engines is None else engines
    unfinished = Errand.objects.filter(engine__in=chosen, run__ended_at=None).select_related("run")
    busy = {errand.engine_id: errand.run for errand in unfinished.defer("query_ids")}
    runs = list(dict.fromkeys(busy.values()))
    # Unless they are named, the others were left out of that run on purpose.
    others = [engine for engine in engines or () if engine.id not in busy]
    if others or not busy:
        with suppress(NothingToAsk):
            runs.append(start_run(study, engines=others or engines, scope=scope, by=by))
    return runs, bool(busy)


@transaction.atomic
def retry_run(run: Run, *, by: Member | None) -> Run:
    """Asks for what this run failed at or never reached, unless a later one has got it."""
    errands = {errand.engine_id: errand for errand in run.errands.all()}
    wanted = {}
    live = set(run.study.queries.filter(excluded="").values_list("id", flat=True))
    for engine in connected_engines(run.study):
        if errand := errands.get(engine.id):
            got = Capture.objects.filter(engine=engine, run__gte=run.id, error="")
            if left := live.intersection(errand.query_ids).difference(got.values_list("query", flat=True)):
                wanted[engine] = left
    if not wanted:
        raise NothingToAsk("Nothing is left to try: every list of this run has been captured since.")
    chosen = _free_engines(run.study, list(wanted))
    return _create(run.study, Run.Scope.FAILED, {engine: wanted[engine] for engine in chosen}, by)


@transaction.atomic
def end_run(run: Run, stopped: str = "", *, by: Member | None) -> None:
    """`stopped` says why it ends early. What it has captured stays."""
    if Run.objects.filter(id=run.id, ended_at=None).update(ended_at=timezone.now(), stopped=stopped):
        log(run.study_id, by, "run ended", run=run.id, stopped=stopped)


def stop_run(run: Run, *, by: Member | None) -> None:
    end_run(run, f"{by.name} stopped it." if by else "It was stopped from the command line.", by=by)


def set_depth(study: Study, depth: int, *, by: Member | None) -> None:
    """A run that is under way keeps the depth that it began with."""
    if not 1 <= depth <= MAX_DEPTH:
        raise Refusal(f"The depth is the number of results to ask for, from 1 to {MAX_DEPTH:,}.")
    if depth != study.depth:
        change_study(study, by=by, depth=depth)


def _free_engines(study: Study, engines: Sequence[Engine] | None) -> list[Engine]:
    """Read again under the study's lock, so that a double click or a second sweep pays for nothing twice."""
    lock_members(study.id)
    study.refresh_from_db(fields=["finished", "depth"])
    if study.finished:
        raise Refusal(FINISHED)
    connected = connected_engines(study)
    for engine in engines or ():
        if engine not in connected:
            raise Refusal(f"“{engine.name}” is not connected, so it cannot be asked.")
    chosen = [engine for engine in connected if engines is None or engine in engines]
    if not chosen:
        raise Refusal("There is no engine to ask. Connect one first.")
    if busy := Errand.objects.filter(engine__in=chosen, run__ended_at=None).first():
        raise Refusal(f"A run is already asking “{busy.engine.name}”. Let it finish, or stop it.")
    return chosen


def _create(study: Study, scope: str, wanted: dict[Engine, set[int]], by: Member | None) -> Run:
    run = study.runs.create(scope=scope)
    for engine, query_ids in wanted.items():
        run.errands.create(
            engine=engine,
            settings=engine.connection.settings,
            depth=depth_for(study, engine),
            query_ids=sorted(query_ids),
            total=len(query_ids),
        )
    lists = {engine.name: len(query_ids) for engine, query_ids in wanted.items()}
    log(study.id, by, "run started", run=run.id, scope=scope, lists=lists)
    wake_on_commit("capture")
    return run
