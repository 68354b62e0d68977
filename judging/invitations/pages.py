"""Where a researcher manages the links that admit many judges."""

from typing import Any

from django import forms
from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.invitations.links import (
    change_link,
    counted_links,
    create_link,
    replace_link,
    revoke_link,
    state_of,
)
from judging.invitations.participants import participants_csv
from judging.invitations.terms import DEFAULT_PLACES, MAX_CONSENT, MAX_PLACES, MAX_QUOTA, MAX_URL, TERMS
from judging.members import LINK_DAYS, MAX_DAYS
from judging.models import Invitation, Member
from judging.pages.addresses import link_to, only_local
from judging.pages.rendering import showing_refusal, study_page
from judging.pages.roster import roster


class TermsForm(forms.Form):
    name = forms.CharField(label="Name of the link", max_length=100, help_text="Only researchers see it.")
    places = forms.IntegerField(
        min_value=1, max_value=MAX_PLACES, initial=DEFAULT_PLACES, help_text="The most judges it admits."
    )
    days = forms.IntegerField(
        label="Days from now until it expires",
        required=False,
        min_value=1,
        max_value=MAX_DAYS,
        help_text="Empty keeps the present date.",
    )
    quota = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_QUOTA,
        help_text="Images, snippets and pages per judge. Empty sets no limit.",
    )
    consent = forms.CharField(
        label="Consent text",
        required=False,
        max_length=MAX_CONSENT,
        widget=forms.Textarea({"rows": 4}),
        help_text="If there is one, visitors must agree to it before anything about them is stored.",
    )
    completion_code = forms.CharField(
        required=False, max_length=100, help_text="Shown to a judge who has done their share."
    )
    screen_out_code = forms.CharField(
        label="Screen-out code",
        required=False,
        max_length=100,
        help_text="Shown to a judge who fails the practice round.",
    )
    completion_url = forms.CharField(
        label="Completion URL",
        required=False,
        max_length=MAX_URL,
        help_text="Where they go next. For Prolific: https://app.prolific.com/submissions/complete?cc={code}",
    )


class NewLinkForm(TermsForm):
    kind = forms.ChoiceField(
        choices=[
            (Invitation.Kind.OPEN, "Open link: each visitor gives a name"),
            (Invitation.Kind.CROWD, "Crowd link: each comes with a participant id, as from Prolific"),
        ],
        initial=Invitation.Kind.OPEN,
        widget=forms.RadioSelect,
    )
    days = forms.IntegerField(
        label="Days until it expires", min_value=1, max_value=MAX_DAYS, initial=LINK_DAYS
    )
    field_order = ["kind"]


def _page(request: HttpRequest, member: Member, template: str, secret: str, **context: Any) -> HttpResponse:
    context |= {"address": secret and link_to(request, "enter", secret), "local": only_local(request)}
    return study_page(
        request, member, f"judging/invitations/{template}.html", "judges", section="links", **context
    )


def _valid(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal("Nothing was saved. The form below says what is wrong.")
    return form.cleaned_data


def links(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    form, invitation, secret = NewLinkForm(), None, ""
    if request.method == "POST":
        form = NewLinkForm(request.POST)
        with showing_refusal(request):
            invitation, secret = create_link(member.study, by=member, **_valid(form))
            form = NewLinkForm()
    listed = [(each, state_of(each)) for each in counted_links(member.study)]
    return _page(request, member, "links", secret, form=form, invitation=invitation, listed=listed)


def link(request: HttpRequest, slug: str, invitation_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    invitation = get_object_or_404(member.study.invitations, id=invitation_id)
    form, secret = TermsForm(initial=model_to_dict(invitation, TERMS)), ""
    with showing_refusal(request):
        match request.POST.get("action"):
            case "change":
                form = TermsForm(request.POST)
                change_link(invitation, by=member, **_valid(form))
                messages.success(request, "Saved. The address is the same.")
                return redirect("open-link", slug, invitation.id)
            case "replace":
                secret = replace_link(invitation, by=member)
            case "revoke" | "sign-out" as action:
                revoke_link(invitation, sign_out=action == "sign-out", by=member)
                those_in = "are signed out" if action == "sign-out" else "can go on"
                messages.success(request, f"The link admits nobody now. Its judges {those_in}.")
                return redirect("open-link", slug, invitation.id)
    invitation = counted_links(member.study).get(id=invitation_id)
    context = {"invitation": invitation, "link_state": state_of(invitation), "form": form}
    return _page(
        request, member, "link", secret, **context, **roster(request, member, invitation.members.all())
    )


def participants(request: HttpRequest, slug: str, invitation_id: int | None = None) -> HttpResponse:
    study = researcher_of(request, slug).study
    only = None if invitation_id is None else get_object_or_404(study.invitations, id=invitation_id)
    return HttpResponse(
        participants_csv(study, only),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{slug}-participants.csv") or ""},
    )
