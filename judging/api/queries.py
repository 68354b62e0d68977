from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Query as InAddress
from ninja import Router, Schema
from pydantic import Field

from engines.refusal import Refusal
from judging.api.doors import ResearchersRequest, researchers
from judging.api.shapes import Given, Paged, Text, Window, check
from judging.models import Query
from judging.pages.queries import QueryForm
from judging.queries import change_query
from judging.text import fold

router = Router(tags=["queries"], auth=researchers)


class QueryFields(Given):
    text: Text = Field("", description="As it was sent to the engines.")
    key: Text = Field("", description="Its id in files.")
    description: Text = Field("", description="What counts as relevant.")
    hits: int | None = Field(None, description="A typed hit count.")
    excluded: Text = Field("", description="With a reason, it leaves every figure.")
    practice: bool = Field(False, description="Its gold images make up the practice round.")
    facets: dict[Text, Text] = Field({}, description="Only those named change. An empty value clears one.")


class StoredQuery(Schema):
    id: int = Field(description="Its number in paths.")
    text: str
    key: str = Field(description="Its id in files.")
    description: str
    hits: int | None
    excluded: str = Field(description="The reason, if it is.")
    practice: bool
    facets: dict[str, str]


class Search(Window):
    search: str = Field("", description="Only the queries whose text holds this.")


@router.get("/studies/{slug}/queries", response=Paged[StoredQuery])
def list_queries(request: ResearchersRequest, slug: str, window: InAddress[Search]) -> dict[str, Any]:
    """To add queries, import a file of them."""
    return window.of(request.auth.study.queries.filter(text__icontains=window.search).order_by("id"))


@router.patch("/studies/{slug}/queries/{int:query_id}", response=StoredQuery)
def edit_query(request: ResearchersRequest, slug: str, query_id: int, body: QueryFields) -> Query:
    """Fields that are left out stay as they are."""
    query = get_object_or_404(request.auth.study.queries, id=query_id)
    stored = {field.name: field.initial for field in QueryForm(None, query)}
    facets = {f"f.{fold(name)}": value for name, value in body.facets.items()}
    if stray := facets.keys() - stored.keys():
        raise Refusal(
            f"This study has no facet “{min(stray)[2:]}”. Import a file of queries with that column."
        )
    given = body.given()
    form = QueryForm(stored | given | facets, query)
    check(form)
    if changes := {name: value for name, value in form.changes().items() if name in given}:
        change_query(query, by=request.auth, **changes)
    query.refresh_from_db()
    return query
