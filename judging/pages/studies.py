from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from judging.access import member_of, researcher_of, visible_studies
from judging.design.popularity import waiting_shifts
from judging.design.protocols import TEMPLATES, create_from_template
from judging.design.screen import read_screen
from judging.members import add_owner, counted_machines
from judging.models import Member, Question, Study
from judging.pages.rendering import showing_refusal, study_page, unchanged
from judging.pages.steps import (
    Step,
    archive_step,
    judging_steps,
    noun_of,
    queries_step,
    results_step,
    screen_step,
)
from judging.remarks import MAX_REASON, MAX_REASONS
from judging.scales import parse_scale
from judging.studies import (
    MAX_OVERLAP,
    asked_questions,
    change_study,
    create_study,
    free_slug,
    saves_since_finishing,
)
from judging.text import tidy
from judging.versions import study_stamp
from judging.workload import total, workloads

RELEVANCE = Question.Key.RELEVANCE.value


def studies(request: HttpRequest) -> HttpResponse:
    visible = visible_studies(request)
    may_create = request.user.is_authenticated or any(researches for _, researches in visible)
    return render(request, "judging/studies.html", {"studies": visible, "may_create": may_create})


class StudyForm(forms.Form):
    title = forms.CharField(max_length=200)
    guidelines = forms.CharField(
        label="Guidelines for judges",
        required=False,
        max_length=50_000,
        widget=forms.Textarea({"rows": 8}),
        help_text="What counts as relevant, and how to treat doubtful cases. Judges always have it at hand.",
    )
    overlap = forms.IntegerField(
        label="Judges per image",
        min_value=1,
        max_value=MAX_OVERLAP,
        initial=1,
        help_text="Two or more let you measure agreement. An image that splits them goes to one more judge.",
    )


class NewStudyForm(StudyForm):
    start = forms.ChoiceField(
        label="Start from",
        required=False,
        choices=[
            (Study.Kind.IMAGES.value, "A plain study of image results"),
            (Study.Kind.DOCUMENTS.value, "A plain study of web results, judged by snippet and then by page"),
            *((name, template.label) for name, template in TEMPLATES.items()),
        ],
        initial=Study.Kind.IMAGES.value,
        widget=forms.RadioSelect,
    )
    scale = forms.ChoiceField(
        choices=[
            ("binary", "Binary: relevant or not"),
            ("0,1,2", "Three grades: 0, 1, 2"),
            ("graded", "Graded: not relevant, only a link to it, partly relevant, relevant"),
        ],
        initial="binary",
        widget=forms.RadioSelect,
    )
    field_order = ["title", "start", "scale", "overlap"]

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["scale"].required = self.data.get("start") not in TEMPLATES
        self.fields["overlap"].label = "Judges per image or page"
        self.fields["guidelines"].help_text += " Left empty, a protocol brings its own."

    def create(self) -> Study:
        fields = {name: value for name, value in self.cleaned_data.items() if value}
        start, scale = fields.pop("start", Study.Kind.IMAGES), fields.pop("scale", "")
        fields["slug"] = free_slug(fields["title"])
        if start in TEMPLATES:
            return create_from_template(start, **fields)
        return create_study(kind=start, scale=parse_scale(scale), **fields)


class ReasonsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        reasons = list(dict.fromkeys(filter(None, map(tidy, super().clean(value).splitlines()))))
        if len(reasons) > MAX_REASONS or any(len(reason) > MAX_REASON for reason in reasons):
            raise forms.ValidationError(f"Give up to {MAX_REASONS} tags of up to {MAX_REASON} characters.")
        return reasons


class SettingsForm(StudyForm):
    overlap_percent = forms.IntegerField(
        label="Percent of the images that get that many judges",
        min_value=1,
        max_value=100,
        help_text="A random sample is enough to measure agreement. The other images get one judge.",
    )
    grid_size = forms.IntegerField(label="Most images in a grid", min_value=1, max_value=500)
    top_first = forms.TypedChoiceField(
        label="Judge first",
        coerce=int,
        choices=[(0, "One query after another")]
        + [(depth, f"The top {depth} of every list") for depth in (5, 10, 20, 30, 50, 100)],
        help_text="With the top ranks first, figures at that cutoff are ready early. Grids stay shuffled.",
    )
    look_alike = forms.BooleanField(
        label="Put look-alike images together",
        required=False,
        help_text="By colour and layout, from another starting point for each judge.",
    )
    reasons = ReasonsField(
        label="Reason tags, one to a line",
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="Judges can give these to an image, to say why it is not relevant.",
    )
    finished = forms.BooleanField(
        label="Judging is finished",
        required=False,
        help_text="No more grids are handed out, and figures stop being provisional. You can undo this.",
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, initial=vars(study))
        if study.kind == Study.Kind.DOCUMENTS:
            del self.fields["look_alike"]
            for field in self.fields.values():
                field.label = field.label and _of_pages(str(field.label))
                field.help_text = _of_pages(str(field.help_text))


def _of_pages(text: str) -> str:
    return text.replace("An image", "A page").replace("an image", "a page").replace("image", "page")


def new(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not user.is_authenticated:
        return redirect("account")
    form = NewStudyForm(request.POST or None)
    if form.is_valid():
        with showing_refusal(request), transaction.atomic():
            study = form.create()
            add_owner(study, user)
            return redirect("study", study.slug)
    return render(request, "judging/new_study.html", {"form": form})


def settings(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    form = SettingsForm(request.POST or None, member.study)
    if form.is_valid():
        change_study(member.study, by=member, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect("study", slug)
    scales = [
        (question.key, noun_of(member.study, question.key), question.scale)
        for question in asked_questions(member.study)
        if question.key != Question.Key.SCREEN
    ]
    return study_page(request, member, "judging/settings.html", "settings", form=form, scales=scales)


def home(request: HttpRequest, slug: str) -> HttpResponse:
    member = member_of(request, slug)
    if not member.researches:
        return redirect("judge", slug)
    study = member.study
    judges = study.members.filter(role=Member.Role.JUDGE, removed=False).count()
    stamp = f"{study_stamp(study)}.{judges}"
    if response := unchanged(request, stamp):
        return response
    by_query = {question.key: workloads(question) for question in asked_questions(study)}
    works = {key: total(each.values()) for key, each in by_query.items()}
    listed, work, screen = works[RELEVANCE], total(works.values()), read_screen(study)
    steps = [
        queries_step(study, len(by_query[RELEVANCE]), listed),
        *([screen_step(study, screen, listed)] if screen else []),
        results_step(study, listed),
        archive_step(study, listed),
        *judging_steps(study, works, work, judges),
    ]
    upcoming = next((step for step in steps if not (step.done or step.passed_over or study.finished)), None)
    if upcoming and upcoming.view == "judge" and not work.left_for(member.id):
        upcoming = Step("Judging", False, "The rest needs other judges", "Invite judges", "judges")
    return study_page(
        request,
        member,
        "judging/home.html",
        "home",
        stamp=stamp,
        steps=steps,
        work=work,
        upcoming=upcoming,
        next_url=reverse(upcoming.view if upcoming else "dashboard", args=[slug]),
        has_figures=any(each.labelled for key, each in works.items() if key != Question.Key.SCREEN),
        disputes=[(key, each.disputed, noun_of(study, key)) for key, each in works.items() if each.disputed],
        shifts=len(waiting_shifts(study)),
        late_saves=saves_since_finishing(study),
        simulated=counted_machines(study),
    )
