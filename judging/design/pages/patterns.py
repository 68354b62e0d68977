from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.design.parts import MAX_BYTES
from judging.design.patterns import Pattern, add_queries, change_patterns, make_queries, preview
from judging.files.sources import Source
from judging.pages.rendering import showing_refusal, study_page
from judging.text import fold

SHOWN = 200


def _parts(request: HttpRequest) -> Source:
    if upload := request.FILES.get("file"):
        return Source(upload.name or "The file", upload.read(MAX_BYTES + 1))
    if not (text := request.POST.get("text", "")).strip():
        raise Refusal("Paste a table of parts, or choose a file.")
    return Source(request.POST.get("name") or "The pasted text", text.encode("utf-8-sig"))


def patterns(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study, posted = member.study, request.POST
    topic = (posted or request.GET).get("topic", "")
    known = next((text for name, text in study.patterns if fold(name) == fold(topic)), "")
    context: dict[str, Any] = {"topic": topic, "pattern": posted.get("pattern", known)}
    context["text"] = posted.get(
        "text", ",".join(dict.fromkeys(Pattern(known).parts)) + "\n" if known else ""
    )
    if request.method == "POST":
        with showing_refusal(request):
            if "forget" in posted:
                change_patterns(study, {posted.get("forget", ""): ""}, by=member)
                return redirect("patterns", slug)
            made = make_queries(study, _parts(request), topic=topic, pattern=posted.get("pattern", ""))
            if "add" in posted:
                outcome = add_queries(study, made, by=member)
                messages.success(request, outcome.summary)
                for note in outcome.notes:
                    messages.warning(request, note)
                return redirect("queries", slug)
            rows = preview(study, made)
            effects = dict(Counter(row.effect for row in rows))
            context |= {"made": made, "rows": rows[:SHOWN], "more": len(rows[SHOWN:]), "effects": effects}
            context["text"] = made.text
    return study_page(
        request, member, "judging/design/patterns.html", "queries", section="patterns", **context
    )
