"""One route for each analysis, with the parameters of its `Options`."""

from typing import Annotated, Any

from django.http import HttpResponse
from ninja import Query, Router, Schema
from pydantic import Field, create_model

from analytics.analyses import ANALYSES, check_access, load, page_images, source_words
from analytics.api.replies import OR_A_FILE, Formatted, Table, file_reply, json_reply, table_of
from analytics.findings import Findings
from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import refuse_strays
from judging.queries import mark_unblinded

router = Router(tags=["figures"], auth=researchers)


class Chosen(Formatted):
    table: str = Field("", description="Only this table. Default: all of them, or in a file the first.")


class Found(Schema):
    sentences: list[str] = Field(description="What the data supports.")
    caveats: list[str] = Field(description="What a reader of the figures should also know.")
    tables: dict[str, Table] = Field(description="By name, each with `title`, `note` and `rows`.")


def _add_route(name: str, title: str) -> None:
    module = load(name)
    parameters = create_model(f"{name.title().replace('-', '')}Options", __base__=(Chosen, module.Options))

    def analysis(request: ResearchersRequest, slug: str, asked: Any) -> HttpResponse:
        refuse_strays(request, parameters)
        options = module.Options.of(asked.model_dump(include=set(request.GET)))
        check_access(request, options)
        findings: Findings = module.find(request.auth.study, options)
        sheets = [findings.sheet(asked.table)] if asked.table else findings.sheets
        mark_unblinded(request.auth, findings.unblinds)
        if asked.format != "json":
            sheet = findings.sheet(asked.table).narrowed(options.where, common=options.common)
            return file_reply(sheet, asked.format, slug, name, sheet.name)
        tables = {sheet.name: table_of(sheet) for sheet in sheets}
        return json_reply({"sentences": findings.sentences, "caveats": findings.caveats, "tables": tables})

    analysis.__annotations__["asked"] = Annotated[parameters, Query()]
    router.get(
        f"/studies/{{slug}}/analyses/{name}",
        response=Found,
        summary=title,
        description=(module.__doc__ or "").partition("\n\n")[0],
        operation_id=f"analyse_{name.replace('-', '_')}",
        url_name=name,
        openapi_extra=OR_A_FILE,
    )(analysis)


for analysis_name, analysis_title in ANALYSES.items():
    _add_route(analysis_name, analysis_title)


class Asked(Schema):
    pages: int = Field(description="How many pages judges had not been asked about before.")


@router.post("/studies/{slug}/analyses/page-images/start", response=Asked, tags=["diagnostics"])
def start_page_images(request: ResearchersRequest, slug: str, options: Query[page_images.Options]) -> Asked:
    """Archives the source pages that the analysis needs, and has judges grade their images."""
    refuse_strays(request, page_images.Options)
    return Asked(pages=page_images.start(request.auth.study, options, by=request.auth))


class Requested(Schema):
    pages: int = Field(description="How many pages had not been sent for before.")


@router.post("/studies/{slug}/analyses/source-words/archive", response=Requested, tags=["diagnostics"])
def archive_irrelevant_sources(
    request: ResearchersRequest, slug: str, options: Query[source_words.Options]
) -> Requested:
    """Archives the source pages of the irrelevant images."""
    refuse_strays(request, source_words.Options)
    return Requested(pages=source_words.request_needed(request.auth.study, options, by=request.auth))
