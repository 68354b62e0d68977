"""The HTTP API: who may call it, and how it says no."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.utils import check_csrf

from analytics.api import router as figures_router
from engines.refusal import Refusal
from judging.access import SignInNeeded, bearer_token
from judging.capturing.api import router as capturing_router
from judging.grids.api import router as judging_router


class Forged(Exception):
    pass


def not_forged(request: HttpRequest) -> bool:
    """Each endpoint checks membership itself. A browser's cookie alone must not be enough to write."""
    if bearer_token(request) is None:
        if request.session.is_empty():
            raise SignInNeeded
        if check_csrf(request):
            raise Forged
    return True


api = NinjaAPI(title="Evalsite", auth=not_forged, docs_url=None, openapi_url=None, urls_namespace="api")
api.add_router("", judging_router)
api.add_router("", figures_router)
api.add_router("", capturing_router)


def _refuse(kind: type[Exception], status: int, message: str = "") -> None:
    @api.exception_handler(kind)
    def answer(request: HttpRequest, error: Exception) -> HttpResponse:
        return JsonResponse({"detail": message or str(error)}, status=status)


_refuse(Refusal, 400)
_refuse(SignInNeeded, 401, "Open your sign-in link, or send a valid token as `Authorization: Bearer TOKEN`.")
_refuse(Forged, 403, "The request lacks this site's CSRF token. Reload the page.")
_refuse(Http404, 404, "There is no such thing, or it is not yours.")


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    first = error.errors[0]
    field = ".".join(map(str, first["loc"][2:4])) or first["loc"][-1]
    return JsonResponse({"detail": f"{field}: {first['msg']}"}, status=422)
