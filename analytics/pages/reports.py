from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.analyses.scope import Scope
from analytics.pages.analyses import options_in
from analytics.pages.downloads import attachment
from judging.access import researcher_of
from judging.pages.rendering import showing_refusal


def report(request: HttpRequest, slug: str) -> HttpResponse:
    from analytics.reporting import html_report

    member = researcher_of(request, slug)
    with showing_refusal(request):
        html = html_report(member.study, options_in(request, Scope), reader=member)
        return attachment(html, "text/html; charset=utf-8", f"{slug}-report.html")
    return redirect("dashboard", slug)
