from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.debug import sensitive_post_parameters

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.capturing.connections import WouldMix, connect, reconnect, would_screen
from judging.capturing.pages.forms import EngineForm
from judging.capturing.trying import try_engine
from judging.capturing.values import checked_values, find_adapter
from judging.models import Connection, Member
from judging.pages.rendering import showing_refusal, study_page


@sensitive_post_parameters()
def add(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study, adapter = member.study, None
    with showing_refusal(request):
        adapter = find_adapter(request.GET.get("service", ""))
    if adapter is None:
        return redirect("engines", slug)
    form = EngineForm(request.POST or None, adapter)
    if "try" not in request.POST and form.is_valid():
        with showing_refusal(request):
            values = checked_values(adapter, form.values())
            engine = connect(
                study,
                name=form.cleaned_data["name"],
                adapter=adapter.name,
                values=values,
                screens=would_screen(study, adapter, values),
                by=member,
            )
            role = " as a screening engine, since it finds web pages" if engine.screens else ""
            messages.success(request, f"Connected {engine.name}{role}. Nothing has been captured yet.")
            return redirect("engines", slug)
    return _page(request, member, form, None, may_screen=study.kind == "images" and adapter.kind != "images")


@sensitive_post_parameters()
def edit(request: HttpRequest, slug: str, engine_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    engine = get_object_or_404(member.study.engines, id=engine_id)
    stored, adapter = Connection.objects.filter(engine=engine).first(), None
    if stored:
        with showing_refusal(request):
            adapter = find_adapter(stored.adapter)
    if adapter is None:
        return redirect("engine-captures", slug, engine.id)
    form = EngineForm(request.POST or None, adapter, stored)
    if "try" not in request.POST and form.is_valid():
        with showing_refusal(request):
            forget_keys, mix = form.cleaned_data.get("forget_keys", False), "mix" in request.POST
            try:
                reconnect(engine, form.values(), forget_keys=forget_keys, mix=mix, by=member)
            except WouldMix as refusal:
                raise Refusal(f"{refusal} To go ahead, tick the box at the end of the form.") from None
            messages.success(request, f"Saved the settings of {engine.name}.")
            return redirect("engines", slug)
    captured = engine.captures.filter(error="", run__isnull=False).exists()
    return _page(request, member, form, stored, engine=engine, captured=captured, may_screen=engine.screens)


def _page(
    request: HttpRequest, member: Member, form: EngineForm, stored: Connection | None, **context: Any
) -> HttpResponse:
    if "try" in request.POST:
        # A failure is what was asked to be shown, so it is no error of this page's.
        try:
            if not form.is_valid():
                name, errors = next(iter(form.errors.items()))
                raise Refusal(f"{form.fields[name].label}: {errors[0]}")
            forget_keys = form.cleaned_data.get("forget_keys", False)
            values = checked_values(form.adapter, form.values(), stored, forget_keys=forget_keys)
            query = request.POST.get("query", "")
            context["trial"] = try_engine(form.adapter, values, query, thumbnails=True, by=member)
        except Refusal as failure:
            context["failure"] = str(failure)
    return study_page(request, member, "judging/capturing/connect.html", "results", form=form, **context)
