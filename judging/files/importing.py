"""Importing files: all of them or none."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from judging import bulk
from judging.files.batches import Overtaken, kept_alive, latest_batch, new_batch
from judging.files.columns import find_column
from judging.files.formats import fitted
from judging.files.options import Options as Options
from judging.files.plan import Plan, Vote
from judging.files.read_judgements import read_judgements
from judging.files.read_queries import read_queries
from judging.files.read_results import read_results
from judging.files.reading import Read, read_files
from judging.files.sources import Source
from judging.files.tables import Table
from judging.files.write import write_into, write_plan
from judging.models import RULINGS, Capture, Judgement, Member, Question
from judging.rescaling import check_current
from judging.saved.arrivals import Arrival
from judging.saved.planning import plan_arrivals
from judging.scales import CANNOT
from judging.studies import ask_screen
from judging.text import count

MAX_NOTES = 8
NOTES_PER_PAGE = 4  # more, since each saved page's warnings are its own
NOTHING_NEW = "Nothing new to import."


@dataclass(frozen=True)
class Outcome:
    summary: str
    notes: list[str]


def import_files(
    question: Question, files: Sequence[Sequence[Source]], options: Options, *, by: Member | None
) -> Outcome:
    """Each of `files` is one file's content: a zip may hold several, and its queries go first."""
    return import_read(question, read_files(files, options, question.scale), by=by)


def foresee_import(question: Question, read: Sequence[Read]) -> Outcome:
    """What importing would say, or refuse. Nothing is written."""
    return _outcome(plan_import(question, read), read, "Would import")


def import_read(question: Question, read: Sequence[Read], *, by: Member | None) -> Outcome:
    study = question.study
    planned_after = latest_batch(study)
    plan = plan_import(question, read)
    outcome = _outcome(plan, read)
    try:
        if _has_news(plan):
            write_plan(plan, planned_after=planned_after, by=by)
    except Overtaken:
        # This time it holds the turn while it plans, or a capture run could overtake it for hours.
        with new_batch(study) as batch:
            with kept_alive(batch):
                plan = plan_import(question, read)
            outcome = _outcome(plan, read)
            if _has_news(plan):
                write_into(batch, plan, by=by)
    if any(planned.engine.screens for planned in plan.lists):
        ask_screen(study)
    return outcome


def _has_news(plan: Plan) -> bool:
    return bool(plan.files) or any(draft.changed for draft in plan.drafts.by_name.values())


def _outcome(plan: Plan, read: Sequence[Read], verb: str = "Imported") -> Outcome:
    most = MAX_NOTES + sum(
        NOTES_PER_PAGE if isinstance(each, Arrival) else len(each.table.notes) for each in read
    )
    notes = plan.notes[:most]
    if len(plan.notes) > most:
        notes.append(f"And {count(len(plan.notes) - most, 'more note')}.")
    return Outcome(_summary(plan, verb) if _has_news(plan) else NOTHING_NEW, notes)


def plan_import(question: Question, read: Sequence[Read]) -> Plan:
    check_current(question)
    plan = Plan(question)
    batches = plan.study.batches.filter(ready=True).values_list("files", flat=True)
    imported = {file["digest"] for files in batches for file in files}

    def is_new(table: Table, kind: str, content: object, engines: Sequence[str] = ()) -> bool:
        digest = hashlib.sha256(repr((kind, content)).encode()).hexdigest()
        if digest in imported:
            plan.notes.append(f"{table.name} was imported before, so its {kind} change nothing.")
            return False
        imported.add(digest)
        plan.files.append({"name": table.name, "kind": kind, "digest": digest, "engines": sorted(engines)})
        return True

    of_snippets = question.subject == Question.Key.SNIPPET
    how_read: list[str] = []
    saved: list[Arrival] = []  # pages that are given in a row may be parts of one list
    for file in read:
        if isinstance(file, Arrival):
            saved.append(file)
            continue
        plan_arrivals(plan, saved, imported)
        saved = []
        source, table, options, content = file.source, file.table, file.options, file.content
        whose = [options.engine] if of_snippets and options.engine else []
        how_read += table.notes
        if not (kinds := list(file.kinds)):
            continue
        table = fitted(replace(table, notes=()), plan)
        if next(table.rows(), None) is None:
            plan.notes.append(f"{table.name} has no rows below its header.")
            continue
        names_engines = find_column(table.header, "engine") is not None and not of_snippets
        if kinds == ["judgements"] and not options.kind and names_engines:
            plan.notes.append(
                f"{table.name} was read as judgements only. For its ranked lists, import it as results too."
            )
        for kind in kinds:
            if kind == "queries":
                if is_new(table, kind, content):
                    read_queries(plan, table)
            elif kind == "results":
                # Its lists identify it, not its bytes: the same table may come with other pictures.
                lists = read_results(plan, table, source, engine=options.engine)
                listed = [(each.query.position, each.engine.name, each.digest) for each in lists]
                if is_new(table, kind, listed, list({each.engine.name for each in lists})):
                    plan.lists += lists
            elif is_new(table, kind, (content, question.key, options.query, options.judge, *whose)):
                plan.add_answers(read_judgements(plan, table, source, options))
    plan_arrivals(plan, saved, imported)
    # What alters the study's figures is said first, since only so many notes are shown.
    about_files, plan.notes = plan.notes, how_read
    _drop_known_lists(plan)
    _drop_known_answers(plan)
    _note_unlisted(plan)
    for path, draft in plan.drafts.renamed.items():
        plan.notes.append(
            f"“{path}” is another picture than before, so it is now the document “{draft.name}”."
        )
    plan.notes += about_files
    return plan


def _note_unlisted(plan: Plan) -> None:
    """Judgements and results that spell their ids differently would otherwise miss each other unnoticed."""
    unknown = {vote.draft for vote in plan.answers if vote.draft.id is None}
    unknown.difference_update(entry.draft for planned in plan.lists for entry in planned.entries)
    if unknown and plan.engines:
        example = min(draft.name for draft in unknown)[:80]
        plan.notes.append(f"No list holds {count(len(unknown), 'judged document')}, such as “{example}”.")


def _drop_known_lists(plan: Plan) -> None:
    captures = Capture.objects.filter(query__study=plan.study, error="").order_by("id")
    position = {query.row.pk: query.position for query in plan.queries}
    latest = {
        (position.get(query_id), engine): digest
        for query_id, engine, digest in captures.values_list("query", "engine__name", "digest")
    }
    fresh, replaced = [], 0
    for planned in plan.lists:
        key = (planned.query.position, planned.engine.name)
        if latest.get(key) != planned.digest:
            replaced += key in latest
            latest[key] = planned.digest
            fresh.append(planned)
    plan.lists = fresh
    if replaced:
        plan.notes.append(
            f"{count(replaced, 'list')} took the place of an earlier one of that engine and query."
        )


def _drop_known_answers(plan: Plan) -> None:
    queries = {vote.query.row.pk: vote.query for vote in plan.answers if vote.query.row.pk and vote.draft.id}
    drafts = {draft.id: draft for draft in plan.drafts.by_name.values()} if queries else {}
    judges = {member.pk: key for key, member in plan.members.items()}
    replaced = plan.replaced_answers
    for ids in bulk.chunks(queries, 100):
        known = Judgement.objects.filter(question=plan.question, query__in=ids, answer__isnull=False)
        known = known.exclude(purpose__in=RULINGS, answer=CANNOT)  # it does not undo a ruling
        rows = known.order_by("judged_at", "id").values_list(
            "query", "document", "member", "purpose", "answer"
        )
        latest = {
            Vote(queries[query_id], drafts[document_id], judges[member_id], purpose): answer
            for query_id, document_id, member_id, purpose, answer in rows
            if document_id in drafts and member_id in judges
        }
        for vote in latest.keys() & plan.answers.keys():
            if plan.answers[vote][0] == latest[vote]:
                del plan.answers[vote]
            else:
                replaced += 1
    if replaced:
        plan.notes.append(f"{count(replaced, 'grade')} took the place of an earlier one by the same judge.")


def _summary(plan: Plan, verb: str) -> str:
    numbers = [
        (sum(query.row.pk is None for query in plan.queries), "new query", "new queries"),
        (
            sum(bool(query.row.pk and query.changes) for query in plan.queries),
            "changed query",
            "changed queries",
        ),
        (len(plan.lists), "ranked list", ""),
        (sum(len(planned.entries) for planned in plan.lists), "result", ""),
        (sum(bool(draft.read_picture) for draft in plan.drafts.by_name.values()), "picture", ""),
        (len(plan.answers), "judgement", ""),
    ]
    parts = [count(*number) for number in numbers if number[0]]
    return f"{verb} {', '.join(parts)}." if parts else NOTHING_NEW
