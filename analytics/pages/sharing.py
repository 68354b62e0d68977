"""Making and revoking shared links, and the dashboard that they show."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from analytics import sharing
from analytics.chart_notes import machines_note
from analytics.pages.dashboard import figures
from analytics.pages.downloads import sheet_download
from analytics.pages.tables import summary_sheet
from analytics.pages.view import NONE, View
from analytics.wording import study_notes
from engines.refusal import Refusal
from judging.access import researcher_of
from judging.members import MAX_DAYS
from judging.pages.addresses import link_to, only_local
from judging.pages.asking import Asking
from judging.pages.rendering import showing_refusal, study_page, unchanged
from judging.versions import study_stamp


class LinkForm(forms.Form):
    name = forms.CharField(label="Who it is for", max_length=100, help_text="Only researchers see this.")
    days = forms.IntegerField(
        label="Days until it expires",
        required=False,
        min_value=1,
        max_value=MAX_DAYS,
        help_text="Left empty, it lasts until you revoke it.",
    )


def links(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    form, address = LinkForm(request.POST or None), ""
    if form.is_valid():
        with showing_refusal(request):
            secret = sharing.share(member.study, by=member, **form.cleaned_data)
            form, address = LinkForm(), link_to(request, "shared", secret)
    return study_page(
        request,
        member,
        "analytics/sharing.html",
        "dashboard",
        section="share",
        form=form,
        address=address,
        local=only_local(request),
        links=member.study.shared_links.order_by("revoked", "-id"),
        **View(request, member.study).context(),
    )


@require_POST
def revoke(request: HttpRequest, slug: str, link_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    try:
        sharing.revoke(member.study, link_id, by=member)
    except Refusal:
        raise Http404 from None
    messages.success(request, "Link revoked. Pages that are open with it go blank.")
    return redirect("share", slug)


def _unlisted(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The address is the secret, so neither a search engine nor another site may learn it."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except Http404:
            response = render(request, "analytics/shared_gone.html", status=404)
            response["HX-Refresh"] = "true"  # an open page must not go on showing the figures
        response["X-Robots-Tag"] = "noindex, nofollow"
        response["Referrer-Policy"] = "no-referrer"
        return response

    return guarded


def _check_filters(view: View) -> None:
    """Other facets may be private notes, and the usual refusals would list them and their values."""
    if any(
        (value or NONE) not in view.offered.get(name, ()) for name, value in view.selection.facets.items()
    ):
        raise Refusal("The dashboard has no such filter.")


@_unlisted
@require_safe
def shared(request: HttpRequest, secret: str) -> HttpResponse:
    if (study := sharing.shared_study(secret)) is None:
        raise Http404
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    study.refresh_from_db()  # no older than the stamp
    notes = list(filter(None, [machines_note(study), study.note]))  # the usual ones name judges
    context = {"study": study, "shared": True, "notes": notes}
    try:
        view = View(request, study, strict=True, linked=False)
        _check_filters(view)
        if ending := request.GET.get("download"):
            sheet, named = summary_sheet(view), set(study_notes(study))
            caveats = [*notes, *(each for each in sheet.caveats if each not in named)]
            sheet = replace(sheet, caveats=caveats).narrowed(view.conditions, common=view.selection.common)
            return sheet_download(sheet, ending, view.file_name("figures"))
    except Refusal as refusal:
        return render(request, "analytics/shared.html", context | {"refusal": refusal}, status=400)
    context |= {"stamp": stamp, "asking": Asking(request, study), **figures(view)}
    return render(request, "analytics/shared.html", context)
