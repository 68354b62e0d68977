"""The endpoints behind the judging page."""

from dataclasses import asdict
from typing import Annotated, Literal

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import Query, Router
from pydantic import BaseModel, Field, StrictBool, StrictInt

from judging.access import SignInNeeded, member_of, named_query, own_grid
from judging.grids import practice, rulings
from judging.grids.agenda import agenda_of
from judging.grids.claim import next_grid
from judging.grids.describe import describe, own_grids
from judging.grids.progress import progress_of
from judging.grids.save import save_judgements, shown_answer
from judging.models import RULINGS, Member
from judging.remarks import Said

router = Router(tags=["judging"])

MAX_REVISION = 2**53  # the largest whole number that JavaScript holds exactly

Work = Literal["judging", "adjudication", "gold"]


class Save(BaseModel):
    revision: Annotated[StrictInt, Field(ge=0, le=MAX_REVISION)]
    grades: dict[str, StrictInt | Literal["cannot"] | None] = {}
    remarks: dict[str, Said] = {}
    unmarked: StrictInt | None = None
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    done: StrictBool = False


def _judge(request: HttpRequest, slug: str, expected: int | None, purpose: str) -> Member:
    """A page says whom it was made for, since someone else may have signed in to that browser since."""
    judge = member_of(request, slug)
    if expected not in (None, judge.id):
        raise SignInNeeded
    if purpose in RULINGS and not judge.researches:
        raise Http404
    return judge


@router.post(
    "/studies/{slug}/grids/next", openapi_extra={"responses": {204: {"description": "Nothing is left."}}}
)
def claim(
    request: HttpRequest,
    slug: str,
    skip: str = "",
    ahead: bool = False,
    purpose: Work = "judging",
    query: str = "",
    question: str = "",
    member: int | None = None,
) -> HttpResponse:
    """Your unfinished grid, else a new one; 204 when there is none.

    `skip` lists grids that you hold. `question` keeps to screen, snippet, relevance or page-image.
    """
    judge = _judge(request, slug, member, purpose)
    agenda, held = agenda_of(judge.study, purpose, question), skip.split(",")
    if purpose in RULINGS:
        (ruled_on,) = agenda.chosen
        grid = rulings.next_grid(judge, ruled_on, purpose, query_id=named_query(judge, query), skip=held)
    else:
        grid = next_grid(judge, agenda, skip=held, ahead=ahead)
    return JsonResponse(describe(grid)) if grid else HttpResponse(status=204)


@router.get("/studies/{slug}/grids")
def history(
    request: HttpRequest,
    slug: str,
    page: Annotated[int, Query(ge=1, le=10**6)] = 1,
    purpose: Work = "judging",
    question: str = "",
    member: int | None = None,
) -> HttpResponse:
    judge = _judge(request, slug, member, purpose)
    return JsonResponse(own_grids(judge, agenda_of(judge.study, purpose, question).chosen, purpose, page))


@router.get("/grids/{key}")
def revisit(request: HttpRequest, key: str) -> HttpResponse:
    grid = own_grid(request, key)
    return JsonResponse(describe(grid))


@router.put("/grids/{key}/judgements")
def save(request: HttpRequest, key: str, body: Save) -> HttpResponse:
    """Answers 200 only once the change is committed."""
    grid = own_grid(request, key)
    stale = save_judgements(grid, **dict(body))
    return JsonResponse({"revision": max(grid.revision, body.revision), "stale": stale})


@router.post("/grids/{key}/feedback")
def feedback(request: HttpRequest, key: str) -> HttpResponse:
    found = practice.feedback(own_grid(request, key))
    items = {item: asdict(each) | {"answer": shown_answer(each.answer)} for item, each in found.items.items()}
    right = sum(each.answer == each.correct for each in found.items.values())
    return JsonResponse({"items": items, "right": right, "total": len(items), "outcome": found.outcome})


@router.get("/studies/{slug}/progress")
def progress(
    request: HttpRequest, slug: str, purpose: Work = "judging", question: str = "", member: int | None = None
) -> HttpResponse:
    judge = _judge(request, slug, member, purpose)
    agenda = agenda_of(judge.study, purpose, question)
    questions = {each.key: each.id for each in agenda.asked}
    return JsonResponse(asdict(progress_of(judge, agenda, purpose)) | {"questions": questions})
