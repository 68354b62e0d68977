"""What the endpoints' requests and replies have in common."""

from typing import Annotated, Any, Generic, TypeVar

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field

from engines.refusal import Refusal

Item = TypeVar("Item")
Text = Annotated[str, Field(max_length=50_000, pattern=r"^[^\x00]*$")]


class Given(BaseModel):
    """A request's body. A misspelt field is refused, and one that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class Window(BaseModel):
    page: int = Field(1, ge=1, le=10**6, description="Which page of the list.")
    page_size: int = Field(100, ge=1, le=1000, description="Items to a page.")

    def of(self, rows: QuerySet[Any]) -> dict[str, Any]:
        end, count = self.page * self.page_size, rows.count()
        return {"count": count, "more": end < count, "items": list(rows[end - self.page_size : end])}


class Paged(Schema, Generic[Item]):
    count: int = Field(description="How many there are on all pages.")
    more: bool = Field(description="Whether another page follows.")
    items: list[Item]


class Problem(Schema):
    detail: str = Field(description="The cause, for people.")


def check(form: forms.Form) -> None:
    """A page's form decides what is allowed, so that the API allows the same."""
    for name, errors in form.errors.items():
        raise Refusal(f"{name}: {errors[0]}")


def download(*content_types: str) -> dict[str, Any]:
    """For `openapi_extra`, where the reply is or can be a file."""
    file = {"schema": {"type": "string", "format": "binary"}}
    content = {each.partition(";")[0]: file for each in content_types}
    return {"responses": {200: {"description": "OK", "content": content}}}


def refuse_strays(
    request: HttpRequest, known: type[BaseModel], *, in_form: bool = False, prefix: str = ""
) -> None:
    """A misspelt option would otherwise give other figures, or import under another name, without a word."""
    if in_form and request.GET:
        raise Refusal(f"Send “{min(request.GET)}” as a field of the form, not in the address.")
    strays = (request.POST if in_form else request.GET).keys() - known.model_fields.keys()
    if strays := {name for name in strays if not (prefix and name.startswith(prefix))}:
        names = [*known.model_fields, *[f"{prefix}NAME"] * bool(prefix)]
        raise Refusal(f"There is no option “{min(strays)}”. There are: {', '.join(names)}.")
