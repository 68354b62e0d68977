"""Who is asking, and what they may reach. Every view opens with one of these helpers.

A thing that is missing and a thing that is not yours give the same answer.
"""

import time
from functools import lru_cache

from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.deprecation import MiddlewareMixin

from judging.compiled import compiled
from judging.members import add_owner, find_credential, valid_credentials
from judging.models import RULINGS, Credential, Grid, Member, Study

# The session remembers which links were opened in this browser.
LINKS = "links"

_credentials = compiled(lambda ids: valid_credentials().filter(id__in=ids))
_grid = compiled(lambda key: Grid.objects.filter(key=key).select_related("question__study"))
# A subquery, since PostgreSQL takes longer to plan a join of these tables than to run it.
_linked_grid = compiled(
    lambda key, ids: (
        Grid.objects.select_related("question")
        .filter(key=key)
        .annotate(linked=Exists(valid_credentials().filter(id__in=ids, member=OuterRef("member"))))
    )
)


class SignInNeeded(Exception):
    pass


class SignInMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, SignInNeeded):
            return None
        if "HX-Request" in request.headers:
            return HttpResponse(headers={"HX-Refresh": "true"})
        return redirect_to_login(request.get_full_path())


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def linked_members(request: HttpRequest) -> list[Member]:
    """The memberships that this request's token, or this browser's links, open."""
    if (token := bearer_token(request)) is not None:
        credential = find_credential(token, Credential.Kind.TOKEN)
        if credential is None:
            raise SignInNeeded
        return [credential.member]
    return [credential.member for credential in _credentials(request.session.get(LINKS, []))]


def member_of(request: HttpRequest, slug: str) -> Member:
    linked = linked_members(request)
    for member in linked:
        if member.study.slug == slug:
            return member
    user = request.user
    if user.is_authenticated and bearer_token(request) is None:
        memberships = Member.objects.filter(user=user, study__slug=slug, removed=False)
        if own := memberships.select_related("study").first():
            return own
        if user.is_superuser and (study := Study.objects.filter(slug=slug).first()):
            return add_owner(study, user)
    elif not linked:
        raise SignInNeeded
    raise Http404


def researcher_of(request: HttpRequest, slug: str) -> Member:
    member = member_of(request, slug)
    if not member.researches:
        raise Http404
    return member


@lru_cache(maxsize=1024)
def _links_during(second: int, store: type[SessionBase], session_key: str) -> tuple[int, ...]:
    """A grid's hundred tiles read the session once. Whether its links still hold is asked every time."""
    return tuple(store(session_key).get(LINKS, ()))


def _grid_by_link(request: HttpRequest, key: str) -> Grid | None:
    """The usual case, in one query, since every save and every tile asks."""
    session = request.session
    if not session.session_key or bearer_token(request) is not None:
        return None
    session.accessed = True  # so that the reply varies by cookie
    links = _links_during(int(time.monotonic()), type(session), session.session_key)
    return next((grid for grid in _linked_grid(key, links) if grid.linked), None)


def own_grid(request: HttpRequest, key: str) -> Grid:
    grid = _grid_by_link(request, key)
    if grid is None:
        grid = next(iter(_grid(key)), None)
        member = member_of(request, grid.question.study.slug if grid else "")
        if grid is None or grid.member_id != member.id:
            raise Http404
        grid.member = member
    if grid.purpose in RULINGS and not grid.member.researches:
        raise Http404
    return grid


def named_query(member: Member, given: str) -> int | None:
    if given and not (given.isdecimal() and len(given) < 19):
        raise Http404
    return get_object_or_404(member.study.queries, id=given).id if given else None


def visible_studies(request: HttpRequest) -> list[tuple[Study, bool]]:
    """Each study that the visitor is in, newest first, and whether they research in it."""
    members = linked_members(request)
    user = request.user
    if not members and not user.is_authenticated:
        raise SignInNeeded
    researches = {}
    if user.is_authenticated:
        members = [*Member.objects.filter(user=user, removed=False).select_related("study"), *members]
        if user.is_superuser:
            researches = dict.fromkeys(Study.objects.all(), True)
    researches.update({member.study: member.researches for member in members})
    return sorted(researches.items(), key=lambda entry: -entry[0].id)
