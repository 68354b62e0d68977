from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from engines.refusal import Refusal
from judging.access import bearer_token, researcher_of
from judging.members import (
    LINK_DAYS,
    MAX_DAYS,
    admit,
    change_role,
    issue_credential,
    let_judge,
    remove_member,
    set_counted,
    withdraw,
)
from judging.models import Credential, Member
from judging.pages.addresses import link_to, only_local, own_page
from judging.pages.rendering import showing_refusal, study_page
from judging.pages.roster import roster


def _days(request: HttpRequest) -> int:
    try:
        return int(request.POST.get("days") or LINK_DAYS)
    except ValueError:
        raise Refusal("Give the days as a whole number.") from None


def admit_invited(request: HttpRequest, name: str, role: str | None, *, by: Member) -> Member:
    """Call it in a transaction, which its refusals undo."""
    member = admit(by.study, name=name, role=role if role == Member.Role.RESEARCHER else None, by=by)
    # Their link opens more than a judge's, so it is never made in answer to a request for one.
    if role == Member.Role.JUDGE and member.researches:
        raise Refusal(f"{member.name} is already in this study, as {member.role}. Choose another name.")
    # The researcher may not know of this namesake, and two people would become one judge.
    if role and member.invitation:
        raise Refusal(
            f"Someone called {member.name} came by the link “{member.invitation.name}”. "
            "Choose another name, or use New link in their row."
        )
    if member == by and bearer_token(request) is not None:  # the new way in would outlast the token
        raise Refusal("A token cannot give its own member another way in. Sign in first.")
    return member


def _invite(request: HttpRequest, by: Member, days: int) -> list[tuple[Member, str]]:
    """Typed names come with a role; "New link" in a member's row comes without."""
    names = [name for name in request.POST.get("names", "").splitlines() if name.strip()]
    role = request.POST.get("role") or None
    if not 1 <= len(names) <= 200 or role not in (None, Member.Role.JUDGE, Member.Role.RESEARCHER):
        raise Refusal("Give from 1 to 200 names, one to a line.")
    with transaction.atomic():
        invited = [admit_invited(request, name, role, by=by) for name in names]
        for member in invited:
            if member != by:
                withdraw(member, Credential.Kind.LINK, by=by)
        return [
            (each, link_to(request, "join", issue_credential(each, Credential.Kind.LINK, by=by, days=days)))
            for each in invited
        ]


def judges(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    links, days = [], LINK_DAYS
    if request.method == "POST":
        with showing_refusal(request):
            days = _days(request)
            links = _invite(request, member, days)
    return study_page(
        request,
        member,
        "judging/judges.html",
        "judges",
        section="people",
        links=links,
        days=days,
        max_days=MAX_DAYS,
        local=only_local(request),
        **roster(request, member, member.study.members.all()),
    )


def _act(request: HttpRequest, subject: Member, by: Member) -> str:
    match request.POST.get("action"):
        case "remove":
            remove_member(subject, by=by)
            return f"{subject.name} can no longer sign in. Their judgements are kept."
        case "count":
            set_counted(subject, True, by=by)
            return f"{subject.marked_name} now counts in labels and agreement."
        case "leave-out":
            set_counted(subject, False, by=by)
            return f"{subject.marked_name} is left out of labels and agreement."
        case "let-judge":
            let_judge(subject, by=by)
            return f"{subject.name} can now judge."
        case "revoke-links":
            withdraw(subject, Credential.Kind.LINK, by=by)
            return f"{subject.name}’s links no longer work, and browsers that opened them are signed out."
        case "revoke-tokens":
            withdraw(subject, Credential.Kind.TOKEN, by=by)
            return f"{subject.name}’s API tokens no longer work."
        case "role":
            change_role(subject, request.POST.get("role", ""), by=by)
            way_in = "they sign in with their password" if subject.user_id else "send them a new link"
            return (
                f"{subject.name}’s role is now {subject.role}. Their links and tokens have ended: {way_in}."
            )
    raise Refusal("That is not something that can be done to a member.")


@require_POST
def change(request: HttpRequest, slug: str, member_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    subject = get_object_or_404(member.study.members, id=member_id)
    with showing_refusal(request):
        messages.success(request, _act(request, subject, member))
    return redirect(own_page(request.POST.get("next", "")) or reverse("judges", args=[slug]))
