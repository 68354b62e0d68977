"""Agreement, the dashboard's other tables, and the HTML report."""

from django.http import HttpResponse, JsonResponse
from ninja import Query, Router
from pydantic import Field

from analytics.agreement.report import Agreement
from analytics.analyses.scope import Scope
from analytics.api.replies import OR_A_FILE, Formatted, Table, file_reply, json_reply, table_of
from analytics.pages.downloads import attachment
from analytics.pages.tables import OF_WHOLE_STUDY, TABLES
from analytics.pages.view import View
from engines.refusal import Refusal
from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import download, refuse_strays
from judging.studies import find_question

router = Router(tags=["figures"], auth=researchers)


class TableOptions(Formatted):
    question: str = Field("relevance", description="What was asked.")
    measure: str = Field("", description="Such as P@10, for the tables that show one.")
    by: str = Field("", description="The facets that agreement is split by.")


class LoneTable(Table):
    caveats: list[str]


@router.get("/studies/{slug}/agreement")
def agreement(
    request: ResearchersRequest, slug: str, by: str = "", question: str = "relevance"
) -> HttpResponse:
    """The object that `evalsite agreement --format json` prints."""
    return JsonResponse(Agreement.of(find_question(request.auth.study, question), by).data())


@router.get(
    "/studies/{slug}/tables/{table}",
    response=LoneTable,
    description=f"A page's table: {', '.join(TABLES)}. It takes that page's filters, such as f.topic=plants.",
    openapi_extra=OR_A_FILE,
)
def read_table(
    request: ResearchersRequest, slug: str, table: str, options: Query[TableOptions]
) -> HttpResponse:
    if table not in TABLES:
        raise Refusal(f"There is no table “{table}”. There are: {', '.join(TABLES)}.")
    find_question(request.auth.study, options.question)
    view = View(request, request.auth.study, strict=True)
    sheet = TABLES[table][1](view, request)
    if table not in OF_WHOLE_STUDY:
        sheet = sheet.narrowed(view.conditions, common=view.selection.common)
    if options.format == "json":
        return json_reply(table_of(sheet) | {"caveats": list(sheet.caveats)})
    return file_reply(sheet, options.format, slug, table)


@router.get("/studies/{slug}/report", openapi_extra=download("text/html"))
def report(request: ResearchersRequest, slug: str, scope: Query[Scope]) -> HttpResponse:
    """One HTML file that needs nothing else, with the figures and a methods paragraph."""
    from analytics.reporting import html_report

    refuse_strays(request, Scope)
    return attachment(
        html_report(request.auth.study, scope), "text/html; charset=utf-8", f"{slug}-report.html"
    )
