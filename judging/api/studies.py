from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.errors import HttpError
from pydantic import Field

from engines.refusal import Refusal
from judging.access import SignInNeeded, bearer_token, visible_studies
from judging.api.doors import Bearer, ResearchersRequest, researchers
from judging.api.shapes import Given, Text, check
from judging.design.protocols import create_from_template
from judging.members import find_credential
from judging.models import Credential, Study
from judging.pages.studies import SettingsForm
from judging.scales import parse_scale
from judging.studies import change_study, create_study
from judging.tokens.founding import Founder

router = Router(tags=["studies"], auth=researchers)


class FounderBearer(Bearer):
    openapi_description = "The same, of a researcher in any study."

    def authenticate(self, request: HttpRequest, token: str) -> Founder:
        if bearer_token(request) is None:
            if request.user.is_authenticated:
                return Founder(request.user)
        elif (credential := find_credential(token, Credential.Kind.TOKEN)) is None:
            raise SignInNeeded
        elif credential.member.researches:
            return Founder(credential.member.user, credential)
        raise HttpError(403, "Only a researcher's token, or an account, can create a study.")


class FoundersRequest(HttpRequest):
    auth: Founder


class Listed(Schema):
    slug: str = Field(description="Its name in paths and commands.")
    title: str
    researches: bool = Field(description="False where you only judge.")


class Settings(Given):
    title: Text = ""
    guidelines: Text = Field("", description="For judges.")
    overlap: int = Field(1, description="Judges per item, up to 50.")
    overlap_percent: int = Field(100, description="The share of the items that get that many judges.")
    grid_size: int = Field(100, description="The most items in a grid, up to 500.")
    top_first: int = Field(0, description="Ranks judged before the rest: 0, 5, 10, 20, 30, 50 or 100.")
    look_alike: bool = Field(False, description="Put look-alike images together.")
    reasons: list[Text] = Field([], description="Tags that say why an image is not relevant.")
    finished: bool = Field(False, description="Judging is over, and figures are no longer provisional.")


class Details(Schema):
    slug: str
    kind: str = Field(description="`images` or `documents`.")
    depth: int = Field(description="How many results a capture asks for.")
    created_at: datetime
    settings: Settings
    scales: dict[str, Any] = Field(description="By question: its `grades` and `relevant_from`.")

    @staticmethod
    def resolve_settings(study: Study) -> Settings:
        return Settings.model_construct(**{name: getattr(study, name) for name in Settings.model_fields})

    @staticmethod
    def resolve_scales(study: Study) -> dict[str, Any]:
        return {each.key: each.scale.to_json() for each in study.questions.all() if each.key == each.subject}


class NewStudy(Given):
    slug: Text = Field(description="Up to 64 letters, digits, hyphens and underscores.")
    title: Text = Field("", max_length=200, description="Default: the slug.")
    scale: Text = Field("binary", description="binary, graded, snippet, or grades such as 0,1,2.")
    kind: Literal["images", "documents"] = "images"
    overlap: int = Field(1, description="Judges per item, up to 50.")
    template: Literal["thesis", "graded-web"] | None = Field(
        None, description="A published protocol, which brings its own scale and kind."
    )


class Created(Schema):
    study: Details
    token: str | None = Field(description="Opens the new study, until yours expires. Shown only now.")


@router.get("/studies", auth=Bearer(), response=list[Listed])
def list_studies(request: HttpRequest) -> list[dict[str, Any]]:
    """The studies that you are in. A token is in one."""
    return [
        {"slug": study.slug, "title": study.title, "researches": researches}
        for study, researches in visible_studies(request)
    ]


@router.post("/studies", auth=FounderBearer(), response={201: Created})
def add_study(request: FoundersRequest, body: NewStudy) -> Status[Any]:
    """Your token does not open the new study: the reply holds one that does."""
    fields = body.model_dump(exclude={"template", "scale", "kind"})
    if body.template and body.model_fields_set & {"scale", "kind"}:
        raise Refusal("A template brings its own scale and kind. Leave out those, or the template.")
    with transaction.atomic():
        if body.template:
            study = create_from_template(body.template, **fields)
        else:
            study = create_study(scale=parse_scale(body.scale), kind=body.kind, **fields)
        return Status(201, {"study": study, "token": request.auth.enter(study)})


@router.get("/studies/{slug}", response=Details)
def read_study(request: ResearchersRequest, slug: str) -> Study:
    return request.auth.study


@router.patch("/studies/{slug}", response=Details)
def change_settings(request: ResearchersRequest, slug: str, body: Settings) -> Study:
    """Settings that are left out stay as they are."""
    study, given = request.auth.study, body.given()
    form = SettingsForm(given | {"reasons": "\n".join(body.reasons)}, study)
    if stray := given.keys() - form.fields.keys():
        raise Refusal(f"{min(stray)}: A study of {study.kind} has no such setting.")
    form.fields = {name: form.fields[name] for name in given}
    check(form)
    if given:
        change_study(study, by=request.auth, **form.cleaned_data)
    return study
