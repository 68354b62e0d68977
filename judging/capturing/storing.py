"""From a run's answers to captures."""

from collections.abc import Sequence
from typing import Any

from engines.listing import SearchFailed
from engines.refusal import Refusal
from judging.capturing.rounds import Answer
from judging.files.batches import Overtaken, latest_batch
from judging.files.listings import plan_listing
from judging.files.plan import Plan, PlannedList, PlannedQuery
from judging.files.write import write_plan
from judging.models import Errand, Run
from judging.studies import find_question

ATTEMPTS = 3  # a write is refused if an engine or a query goes in the middle of it


def store(run: Run, answers: Sequence[Answer]) -> None:
    """Leaves out what the run already has, and answers whose engine or query is gone."""
    refusals = 0
    while True:
        # Read before the plan is made: if anyone stores after this, the plan is made again.
        planned_after = latest_batch(run.study)
        errands = list(run.errands.select_related("engine__connection").defer("query_ids"))
        if not errands:
            return
        try:
            plan = _plan(run, errands, answers)
            if plan.lists:
                write_plan(plan, planned_after=planned_after, by=None)
        except Overtaken:
            continue
        except Refusal:
            if (refusals := refusals + 1) == ATTEMPTS:
                raise
        else:
            return


def _plan(run: Run, errands: list[Errand], answers: Sequence[Answer]) -> Plan:
    plan = Plan(find_question(run.study))
    by_engine = {errand.engine_id: errand for errand in errands}
    queries = {query.row.pk: query for query in plan.queries}
    asked = run.captures.filter(query__in={answer.query_id for answer in answers})
    stored = set(asked.values_list("query", "engine"))
    for answer in answers:
        query, errand = queries.get(answer.query_id), by_engine.get(answer.engine_id)
        # A query that was reworded meanwhile is asked again.
        if (
            query
            and errand
            and query.row.text == answer.text
            and (query.row.pk, errand.engine_id) not in stored
        ):
            plan.lists.append(_planned(plan, query, errand, answer))
    return plan


def _planned(plan: Plan, query: PlannedQuery, errand: Errand, answer: Answer) -> PlannedList:
    engine, outcome = errand.engine, answer.outcome
    settings = {"service": engine.connection.adapter, "depth": str(errand.depth), "query_text": answer.text}
    facts: dict[str, Any] = {"run_id": errand.run_id, "captured_at": answer.at}
    if isinstance(outcome, SearchFailed):
        error = str(outcome) or "It failed."
    else:
        facts["captured_at"] = outcome.captured_at or answer.at
        try:
            return plan_listing(plan, query, engine, outcome, settings=settings | outcome.settings, **facts)
        except Refusal as refusal:
            error = str(refusal)
    settings |= {name: value for name, value in errand.settings.items() if value}
    return plan.new_list(query, engine, [], error=error, settings=settings, replies=outcome.replies, **facts)
