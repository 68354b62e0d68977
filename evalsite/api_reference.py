"""The API's reference page, written from its OpenAPI document. It needs no script."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = dict[str, Any]


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        document = api.get_openapi_schema()
        reader, sections = _Reader(document), dict[str, list[Json]]()
        for path, methods in document["paths"].items():
            for method, operation in methods.items():
                described = {"method": method.upper(), "path": path, **operation}
                described["description"] = _with_code(operation.get("description", "").replace("\n", " "))
                described["parts"] = list(reader.parts(operation))
                sections.setdefault(operation["tags"][0], []).append(described)
        return render(request, "api/reference.html", {"info": document["info"], "sections": sections})


def _with_code(text: str) -> SafeString:
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


class _Reader:
    def __init__(self, document: Json) -> None:
        self.named = document["components"]["schemas"]

    def parts(self, operation: Json) -> Iterator[tuple[str, list[Json]]]:
        """Each heading of an endpoint, with its fields."""
        given = [each for each in operation["parameters"] if each["in"] == "query"]
        if given:
            yield (
                "In the address",
                [self.field(each["name"], each["schema"], each["required"]) for each in given],
            )
        for kind, body in operation.get("requestBody", {}).get("content", {}).items():
            yield f"Send {kind}", list(self.fields(body["schema"], sent=True))
        for status, reply in operation["responses"].items():
            if str(status).startswith("2"):
                content = reply.get("content", {})
                fields = self.fields(content.get("application/json", {}).get("schema", {}), sent=False)
                yield f"Answers {status} {', '.join(content)}", list(fields)

    def resolved(self, schema: Json) -> Json:
        return self.named[schema["$ref"].rpartition("/")[2]] | schema if "$ref" in schema else schema

    def fields(self, schema: Json, *, sent: bool, prefix: str = "") -> Iterator[Json]:
        schema = self.resolved(schema)
        if "items" in schema:
            yield from self.fields(schema["items"], sent=sent, prefix=f"{prefix.removesuffix('.')}[].")
        for name, inner in schema.get("properties", {}).items():
            field = self.field(prefix + name, inner, sent and name in schema.get("required", ()))
            yield field if sent else field | {"default": ""}
            yield from self.fields(inner, sent=sent, prefix=f"{prefix}{name}.")

    def field(self, name: str, schema: Json, required: bool) -> Json:
        default = schema.get("default")
        return {
            "name": name,
            "type": self.type_of(schema),
            "required": required,
            "default": "" if default in (None, "", [], {}) else json.dumps(default),
            "description": _with_code(schema.get("description", "")),
        }

    def type_of(self, schema: Json) -> str:
        schema = self.resolved(schema)
        if "anyOf" in schema:
            return " or ".join(map(self.type_of, schema["anyOf"]))
        if values := schema.get("enum") or ([schema["const"]] if "const" in schema else []):
            return " or ".join(map(json.dumps, values))
        if "items" in schema:
            return f"list of {self.type_of(schema['items'])}"
        if "minimum" in schema and "maximum" in schema:
            return f"{schema['type']}, {schema['minimum']:,} to {schema['maximum']:,}"
        kind: str = schema.get("type", "any")
        return {"binary": "file", "date-time": "time"}.get(schema.get("format", ""), kind)
