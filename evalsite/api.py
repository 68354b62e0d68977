"""The HTTP API: its routes, and how it says no."""

from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.views.defaults import page_not_found
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.openapi.schema import OpenAPISchema

from analytics.api import analyses, reports, sharing
from engines.refusal import Refusal
from evalsite.api_reference import Reference
from judging.access import SignInNeeded
from judging.api import fetching, files, invitations, people, queries, studies, targets, tokens
from judging.api.doors import Bearer, Forged
from judging.api.shapes import Problem
from judging.capturing import api as capturing
from judging.grids import api as grids

ABOUT = (
    "Send a token as “Authorization: Bearer TOKEN”. It acts as one member of one study; a researcher makes "
    "one under Settings, API tokens. A request that is refused changes nothing, and is answered with "
    '{"detail": "the cause"}.'
)
PROBLEMS = {
    400: "Refused, for the reason given.",
    401: "No valid token or session.",
    403: "A session without its CSRF token, or someone who may not create a study.",
    404: "It does not exist, or is not yours.",
    422: "A field is missing, unknown or of the wrong type.",
}


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        document = super().get_openapi_schema(**options)
        document["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        problem = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
        refusals = {status: {"description": why, "content": problem} for status, why in PROBLEMS.items()}
        for methods in document["paths"].values():
            for operation in methods.values():
                operation["responses"] |= refusals
        return document


api = Api(
    title="Evalsite", version="1", description=ABOUT, auth=Bearer(), docs=Reference(), urls_namespace="api"
)
for routes in (
    *(studies, queries, people, invitations, tokens, files, capturing, fetching, grids),
    *(analyses, reports, targets, sharing),
):
    api.add_router("", routes.router)


def _refuse(kind: type[Exception], status: int, message: str = "") -> None:
    @api.exception_handler(kind)
    def answer(request: HttpRequest, error: Exception) -> HttpResponse:
        return JsonResponse({"detail": message or str(error)}, status=status)


_refuse(Refusal, 400)
_refuse(MultiPartParserError, 400, "The body is not valid multipart/form-data.")
_refuse(SuspiciousOperation, 400, "The request is too large, or has too many fields or files.")
_refuse(SignInNeeded, 401, "Open your sign-in link, or send a valid token as `Authorization: Bearer TOKEN`.")
_refuse(Forged, 403, "The request lacks this site's CSRF token. Reload the page.")
_refuse(Http404, 404, "There is no such thing, or it is not yours.")


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    first = error.errors[0]
    field = ".".join(map(str, first["loc"][2:4])) or first["loc"][-1]
    return JsonResponse({"detail": f"{field}: {first['msg']}"}, status=422)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """A script gets JSON for an address that matches no route too."""
    if request.path.startswith("/api/"):
        return api.on_exception(request, Http404())
    return page_not_found(request, exception)
