from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.members import LINK_DAYS, admit, issue_credential, remove_member, set_counted, withdraw_links
from judging.models import Credential, Member
from judging.pages.rendering import showing_refusal, study_page
from judging.studies import find_question
from judging.workload import total, workloads


def _invite(request: HttpRequest, by: Member) -> list[tuple[Member, str]]:
    names = [name for name in request.POST.get("names", "").splitlines() if name.strip()]
    role = request.POST.get("role") or None
    if not 1 <= len(names) <= 200 or role not in (None, Member.Role.JUDGE, Member.Role.RESEARCHER):
        raise Refusal("Give from 1 to 200 names, one to a line.")
    base = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    promotion = role if role == Member.Role.RESEARCHER else None
    with transaction.atomic():
        invited = [admit(by.study, name=name, role=promotion, by=by) for name in names]
        # Their link opens more than a judge's, so it is never made in answer to a request for one.
        if role == Member.Role.JUDGE and (
            senior := next((each for each in invited if each.researches), None)
        ):
            raise Refusal(f"{senior.name} is already in this study, as {senior.role}. Choose another name.")
        for member in invited:
            if member != by:
                withdraw_links(member, by=by)
        secrets = [issue_credential(member, Credential.Kind.LINK, by=by) for member in invited]
    return [
        (member, base + reverse("join", args=[secret]))
        for member, secret in zip(invited, secrets, strict=True)
    ]


def judges(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    links = []
    if request.method == "POST":
        with showing_refusal(request):
            links = _invite(request, member)
    work = total(workloads(find_question(member.study)).values())
    rows = [
        (each, work.answered.get(str(each.id), 0), work.left_for(each.id))
        for each in member.study.members.all()
    ]
    local = not settings.PUBLIC_URL and request.get_host().startswith(("127.", "localhost", "[::1]"))
    return study_page(
        request,
        member,
        "judging/judges.html",
        "judges",
        rows=rows,
        links=links,
        link_days=LINK_DAYS,
        local=local,
    )


@require_POST
def change(request: HttpRequest, slug: str, member_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    subject = get_object_or_404(member.study.members, id=member_id)
    with showing_refusal(request):
        match request.POST.get("action"):
            case "remove":
                remove_member(subject, by=member)
                messages.success(request, f"{subject.name} can no longer sign in. Their judgements are kept.")
            case "count":
                set_counted(subject, True, by=member)
                messages.success(request, f"{subject.marked_name} now counts in labels and agreement.")
            case "leave-out":
                set_counted(subject, False, by=member)
                messages.success(request, f"{subject.marked_name} is left out of labels and agreement.")
    return redirect("judges", slug)
