"""The endpoints behind the judging page. Nothing they send may reveal engine, rank or another's grade."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from ninja import Router
from pydantic import BaseModel, Field, StrictBool, StrictInt

from judging.access import SignInNeeded, member_of, own_grid
from judging.grids.claim import next_grid
from judging.grids.progress import progress_of
from judging.grids.save import save_judgements, shown_answer
from judging.models import Grid, Member
from judging.studies import find_question

router = Router(tags=["judging"])

MAX_REVISION = 2**53  # the largest whole number that JavaScript holds exactly


class Save(BaseModel):
    revision: Annotated[StrictInt, Field(ge=0, le=MAX_REVISION)]
    grades: dict[str, StrictInt | Literal["cannot"] | None] = {}
    done: StrictBool = False


def _judge(request: HttpRequest, slug: str, expected: int | None) -> Member:
    """A page says whom it was made for, since someone else may have signed in to that browser since."""
    judge = member_of(request, slug)
    if expected not in (None, judge.id):
        raise SignInNeeded
    return judge


def describe(grid: Grid) -> dict[str, Any]:
    answers = dict(grid.judgements.values_list("document", "answer"))
    folder = reverse("grid-picture", args=[grid.key, 0, "thumbnail"]).removesuffix("0/thumbnail")
    return {
        "id": grid.key,
        "query": grid.query.text,
        "description": grid.query.description,
        "revision": grid.revision,
        "items": [
            {
                "id": grid.item_id(position),
                "thumbnail": f"{folder}{position}/thumbnail",
                "image": f"{folder}{position}/large",
                "grade": shown_answer(answers.get(document)),
            }
            for position, document in enumerate(grid.documents)
        ],
    }


@router.post("/studies/{slug}/grids/next")
def claim(request: HttpRequest, slug: str, skip: str = "", member: int | None = None) -> HttpResponse:
    """Your unfinished grid, else a new one; 204 when there is none. `skip` lists grids that you hold."""
    judge = _judge(request, slug, member)
    grid = next_grid(judge, find_question(judge.study), skip=skip.split(","))
    return JsonResponse(describe(grid)) if grid else HttpResponse(status=204)


@router.put("/grids/{key}/judgements")
def save(request: HttpRequest, key: str, body: Save) -> HttpResponse:
    """Answers 200 only once the change is committed."""
    grid = own_grid(request, key)
    stale = save_judgements(grid, revision=body.revision, grades=body.grades, done=body.done)
    return JsonResponse({"revision": max(grid.revision, body.revision), "stale": stale})


@router.get("/studies/{slug}/progress")
def progress(request: HttpRequest, slug: str, member: int | None = None) -> HttpResponse:
    judge = _judge(request, slug, member)
    return JsonResponse(asdict(progress_of(judge, find_question(judge.study))))
