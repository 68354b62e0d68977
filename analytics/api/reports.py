"""Agreement, the dashboard's other tables, and the HTML report."""

from typing import Literal

from django.http import HttpResponse, JsonResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from analytics.agreement.report import Agreement
from analytics.analyses.scope import Scope
from analytics.api.replies import OR_A_FILE, Formatted, Table, file_reply, json_reply, table_of
from analytics.pages.downloads import attachment
from analytics.pages.tables import OF_WHOLE_STUDY, TABLES
from analytics.pages.view import FACET, View
from engines.refusal import Refusal
from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import download, refuse_strays
from judging.studies import find_question

router = Router(tags=["figures"], auth=researchers)


class TableOptions(Formatted):
    question: str = Field("relevance", description="What was asked.")
    measure: str = Field("", description="Such as P@10, for the tables that show one.")
    by: str = Field("", description="The facets that agreement is split by.")
    common: Literal["on", "1", "true"] | None = Field(None, description="Only queries that every engine has.")
    consensus: Literal["median", "dawid-skene"] = Field("median", description="How grades become labels.")


class AgreementOptions(BaseModel):
    question: str = Field("relevance", description="What was asked.")
    by: str = Field("", description="The facets to split by, as in topic,popularity.")


class LoneTable(Table):
    caveats: list[str]


@router.get("/studies/{slug}/agreement")
def agreement(request: ResearchersRequest, slug: str, options: Query[AgreementOptions]) -> HttpResponse:
    """The object that `evalsite agreement --format json` prints."""
    refuse_strays(request, AgreementOptions)
    return JsonResponse(Agreement.of(find_question(request.auth.study, options.question), options.by).data())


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
    refuse_strays(request, TableOptions, prefix=FACET)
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
    html = html_report(request.auth.study, scope, reader=request.auth)
    return attachment(html, "text/html; charset=utf-8", f"{slug}-report.html")
