"""Who may call an endpoint. This is settled before its input is read, so outsiders learn nothing from it."""

from django.http import HttpRequest
from ninja.security import HttpBearer
from ninja.utils import check_csrf

from judging.access import SignInNeeded, bearer_token, researcher_of
from judging.models import Member


class Forged(Exception):
    pass


class ResearchersRequest(HttpRequest):
    auth: Member


class Bearer(HttpBearer):
    """The endpoint checks membership itself. A browser's cookie alone must not be enough to write."""

    openapi_description = "A token from a study's API tokens page, or from `evalsite token create`."

    def __call__(self, request: HttpRequest) -> object:
        token = bearer_token(request)
        if token is None:
            if request.session.is_empty():
                raise SignInNeeded
            if check_csrf(request):
                raise Forged
        return self.authenticate(request, token or "")

    def authenticate(self, request: HttpRequest, token: str) -> object:
        return True


class ResearcherBearer(Bearer):
    """Lets in the researchers of the study in the path, as `request.auth`."""

    openapi_description = "The same, of a researcher or an owner."

    def authenticate(self, request: HttpRequest, token: str) -> Member:
        assert request.resolver_match is not None
        return researcher_of(request, request.resolver_match.kwargs["slug"])


researchers = ResearcherBearer()
