"""What scripts may send to the capturing endpoints."""

from typing import Any, Literal, Self

from django.http import HttpRequest
from pydantic import BaseModel, ConfigDict, ValidationError

from engines.refusal import Refusal


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt `engines` would otherwise pay for them all

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        """Read after the access check, so that outsiders get the same 404 whatever they send."""
        try:
            return cls.model_validate_json(request.body or "{}")
        except ValidationError as error:
            first = error.errors()[0]
            # Unchained, since pydantic's own message quotes the input, which may hold a key.
            raise Refusal(f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}") from None

    @classmethod
    def described(cls) -> dict[str, Any]:
        """For the OpenAPI document."""
        return {"requestBody": {"content": {"application/json": {"schema": cls.model_json_schema()}}}}


class NewEngine(Body):
    name: str
    service: str
    settings: dict[str, str] = {}
    screens: bool = False


class EngineChange(Body):
    settings: dict[str, str] = {}
    forget_keys: bool = False
    mix: bool = False


class Attempt(Body):
    query: str
    engine: str = ""
    service: str = ""
    settings: dict[str, str] = {}


class NewRun(Body):
    engines: list[str] | None = None
    scope: Literal["everything", "missing"] = "everything"


class PlanChange(Body):
    depth: int | None = None
    every_hours: int | None = None
