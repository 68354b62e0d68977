"""Checking uploaded tables, and choosing how they are read, before anything is imported."""

from collections.abc import Collection
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.files import previews
from judging.files.choices import LEFT_OUT, Choices, TableChoices
from judging.files.encodings import ENCODINGS
from judging.files.mapping import FIELDS
from judging.files.options import KINDS, for_page
from judging.files.tables import HEADER_WITHIN
from judging.files.waiting_tables import choose
from judging.models import Member, Question, Upload
from judging.pages.rendering import study_page
from judging.pages.uploads import preview_url, report
from judging.saved.waiting import GONE, drop, waiting_for
from judging.scales import Scale
from judging.studies import asked_questions
from judging.text import tidy

MOST_FIELDS = 900  # Django refuses a form of over 1,000


def preview(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    uploads = {str(upload.id): upload for upload in waiting_for(member, tables=True)}
    try:
        if (upload := uploads.get(request.GET.get("upload", ""))) is None:
            raise Refusal(GONE)
        return _answer(request, member, upload)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("files", slug)


def _answer(request: HttpRequest, member: Member, upload: Upload) -> HttpResponse:
    choices = Choices.model_validate(upload.choices)
    questions = {question.key: question for question in asked_questions(member.study)}
    action = request.GET.get("do") if request.method == "POST" else None
    if action == "drop":
        drop(member, [upload])
        messages.info(request, "Dropped. Nothing was imported.")
        return redirect(choices.origin, member.study.slug)
    if request.method == "POST":
        _edit(choices, request.POST, questions)
        choose(upload, choices)
        if action not in ("import", "check"):
            return redirect(preview_url(member, upload))
    question = questions.get(choices.question, questions[Question.Key.RELEVANCE])
    refusal = ""
    if action == "import":
        try:
            report(request, previews.commit(member, upload, choices, question))
            only = "" if question.key == Question.Key.RELEVANCE else f"?question={question.key}"
            return redirect(reverse(choices.origin, args=[member.study.slug]) + only)
        except Refusal as cause:
            request.refused = True  # type: ignore[attr-defined]
            refusal = for_page(cause)
    shown = previews.preview(member, upload, choices, question, whole=action is not None)
    forms = [_form(card, question.scale) for card in shown.cards]
    room, keys = MOST_FIELDS, set()
    for form in forms:
        form["first"] = form["card"].key not in keys  # tables that share their choices show them once
        keys.add(form["card"].key)
        room -= 7 + len(form["columns"]) + 2 * len(form["words"])
        form["editable"] = room >= 0
    return study_page(
        request,
        member,
        "judging/preview.html",
        choices.origin,
        address=preview_url(member, upload),
        shown=shown,
        refusal=refusal or shown.refusal,
        forms=forms,
        question=question,
        fields=FIELDS,
        kinds={**{kind: kind.capitalize() for kind in KINDS}, LEFT_OUT: "Nothing: leave it out"},
        encodings=ENCODINGS,
        header_rows=range(1, HEADER_WITHIN + 1),
        engines=member.study.engines.all(),
    )


def _form(card: previews.Card, scale: Scale) -> dict[str, Any]:
    chosen, table = card.chosen, card.table
    columns = [
        (index, table.title(index), chosen.columns.get(index, ""), FIELDS[field])
        for index, field in enumerate(card.fields)
        if table
    ]
    width = len(columns)
    return {
        "card": card,
        "columns": columns,
        "rows": [(number, [*cells, *[""] * width][:width]) for number, cells in card.rows],
        "words": [
            (word, chosen.grades.get(word, ""), previews.meaning_of(word, scale)) for word in card.words
        ],
    }


def _edit(choices: Choices, form: QueryDict, questions: Collection[str]) -> None:
    """What no select offered is taken as no choice."""

    def text(name: str) -> str:
        return tidy(form.get(name, "").replace("\0", ""))

    def one_of(name: str, offered: Collection[str]) -> str:
        return text(name) if text(name) in offered else ""

    choices.question = one_of("question", questions) or choices.question
    for key in form.getlist("table"):
        if not key.replace("-", "").isdecimal():
            continue
        header_row = one_of(f"header-{key}", [str(row) for row in range(HEADER_WITHIN + 1)])
        words = [tidy(word.replace("\0", "")) for word in form.getlist(f"word-{key}")]
        choices.tables[key] = TableChoices(
            kind=one_of(f"kind-{key}", [*KINDS, LEFT_OUT]),
            engine=text(f"engine-{key}"),
            query=text(f"query-{key}"),
            judge=text(f"judge-{key}"),
            encoding=one_of(f"encoding-{key}", ENCODINGS),
            header_row=int(header_row) if header_row else None,
            columns={i: each for i, each in enumerate(form.getlist(f"column-{key}")) if each in FIELDS},
            grades={word: text(f"grade-{key}-{number}") for number, word in enumerate(words)},
        )
