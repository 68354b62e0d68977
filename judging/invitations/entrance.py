"""What a visitor sees at an open link or a crowd link. Only a POST admits anyone."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from engines.refusal import Refusal
from judging.invitations.admission import Visitor, admit_visitor, check_visitor, consent_mark
from judging.invitations.links import is_live, link_with_secret
from judging.invitations.platforms import participant_in, submission_in
from judging.models import Invitation, Member
from judging.pages.addresses import link_to
from judging.pages.signin import dead_link, displaces_researcher, hold_link, present_member
from judging.text import fold


def _page(
    request: HttpRequest, invitation: Invitation, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    # The invitation itself, which holds the codes, never reaches these templates.
    context |= {"study": invitation.study, "crowd": invitation.kind == Invitation.Kind.CROWD}
    return render(request, f"judging/invitations/{template}.html", context, status=status)


def _visitor(request: HttpRequest, invitation: Invitation) -> Visitor:
    agreed_to = request.POST.get("consent", "")
    if invitation.kind == Invitation.Kind.OPEN:
        return Visitor(name=request.POST.get("name", ""), agreed_to=agreed_to)
    query = {name: request.GET.get(name, "") for name in request.GET}
    return Visitor(participant=participant_in(query), submission=submission_in(query), agreed_to=agreed_to)


def _is_back(request: HttpRequest, invitation: Invitation, visitor: Visitor, judge: Member) -> bool:
    """Whether the visitor is the judge that this browser already is."""
    if invitation.kind == Invitation.Kind.CROWD:
        return bool(visitor.participant) and visitor.participant.lower() == judge.participant.lower()
    if request.method == "POST":
        return fold(visitor.name) == fold(judge.name)
    return "new" not in request.GET


def enter(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = link_with_secret(secret)
    if invitation is None:
        return dead_link(request)
    visitor, current = _visitor(request, invitation), present_member(request, invitation.study)
    if current and not current.researches and _is_back(request, invitation, visitor, current):
        if visitor.participant:
            return redirect("judge", invitation.study.slug)
        return _page(request, invitation, "back", judge=current, live=is_live(invitation))
    if not is_live(invitation):
        return dead_link(request)
    if "declined" in request.GET:
        return _page(request, invitation, "declined")
    if invitation.kind == Invitation.Kind.CROWD and not visitor.participant:
        typed = request.GET.get("participant", "") if "typed" in request.GET else ""
        return _page(request, invitation, "ask_id", typed=typed, submission=visitor.submission)
    return _offer(request, invitation, visitor, current)


def _offer(
    request: HttpRequest, invitation: Invitation, visitor: Visitor, current: Member | None
) -> HttpResponse:
    try:
        known = check_visitor(invitation, visitor.participant)
    except Refusal as refusal:
        return _page(request, invitation, "closed", 403, reason=str(refusal))
    researcher = current if displaces_researcher(current, None) else None
    problem = ""
    # The form may date from before the researcher signed in, and so have given no warning.
    if request.method == "POST" and (researcher is None or "switch" in request.POST):
        try:
            return _admit(request, invitation, visitor, current)
        except Refusal as refusal:
            problem = str(refusal)
    return _page(
        request,
        invitation,
        "enter",
        400 if problem else 200,
        problem=problem,
        visitor=visitor,
        researcher=researcher,
        returning=known is not None,
        consent="" if known else invitation.consent,
        consent_mark=consent_mark(invitation),
        quota=invitation.quota,
    )


def _admit(
    request: HttpRequest, invitation: Invitation, visitor: Visitor, current: Member | None
) -> HttpResponse:
    admission = admit_visitor(invitation, visitor)
    hold_link(request, admission.credential, current)
    if not admission.secret:
        return redirect("judge", invitation.study.slug)
    link = link_to(request, "join", admission.secret)
    return _page(request, invitation, "welcome", credential=admission.credential, link=link)
