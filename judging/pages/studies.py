from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify

from judging.access import member_of, researcher_of, visible_studies
from judging.members import add_owner, counted_machines
from judging.models import Member, Study
from judging.pages.rendering import showing_refusal, study_page, unchanged
from judging.remarks import MAX_REASON, MAX_REASONS
from judging.scales import parse_scale
from judging.studies import MAX_OVERLAP, change_study, create_study, find_question, saves_since_finishing
from judging.text import count, tidy
from judging.versions import study_stamp
from judging.workload import Work, total, workloads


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
    scale = forms.ChoiceField(
        choices=[
            ("binary", "Binary: relevant or not"),
            ("0,1,2", "Three grades: 0, 1, 2"),
            ("graded", "Graded: not relevant, only a link to it, partly relevant, relevant"),
        ],
        initial="binary",
        widget=forms.RadioSelect,
    )
    field_order = ["title", "scale", "overlap"]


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


def _free_slug(title: str) -> str:
    stem = slugify(title)[:56].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(slug for slug in slugs if slug not in taken)


def new(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not user.is_authenticated:
        return redirect("account")
    form = NewStudyForm(request.POST or None)
    if form.is_valid():
        fields = {**form.cleaned_data, "scale": parse_scale(form.cleaned_data["scale"])}
        with showing_refusal(request), transaction.atomic():
            study = create_study(slug=_free_slug(fields["title"]), **fields)
            add_owner(study, user)
            return redirect("study", study.slug)
    return render(request, "judging/new_study.html", {"form": form})


def settings(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    form = SettingsForm(request.POST or None, initial=vars(member.study))
    if form.is_valid():
        change_study(member.study, by=member, **form.cleaned_data)
        messages.success(request, "Settings saved.")
        return redirect("study", slug)
    scale = find_question(member.study).scale
    return study_page(request, member, "judging/settings.html", "settings", form=form, scale=scale)


@dataclass(frozen=True)
class Step:
    title: str
    done: bool
    state: str
    action: str
    view: str


def _steps(study: Study, queries: int, work: Work, judges: int) -> list[Step]:
    listed = f"{count(work.results, 'result')} from {count(study.engines.count(), 'engine')}"
    pictures = f"{count(work.pictures, 'image')} to judge, counting each once per query"
    pictures += f", {work.pending:,} still arriving" if work.pending else ""
    pictures += f", {work.unviewable:,} could not be downloaded" if work.unviewable else ""
    judged = f"{work.labelled:,} of {count(work.items, 'image')} labelled"
    judged += f", {count(work.wanted, 'judgement')} to go" if work.wanted and not study.finished else ""
    started = bool(work.labelled)
    return [
        Step(
            "Queries",
            queries > 0,
            count(queries, "query", "queries")
            if queries
            else "What you searched for, by topic and popularity",
            "Add queries",
            "queries",
        ),
        Step(
            "Results",
            work.lists > 0,
            listed if work.lists else "Each engine's ranked list for each query",
            "Upload results",
            "results",
        ),
        Step(
            "Images",
            work.items > 0 and not work.arriving and (started or work.pictures > 0),
            pictures
            if work.pictures or work.pending or work.unviewable
            else "Archived, so that links can die",
            "Watch them arrive" if work.arriving else "See the images",
            "results",
        ),
        Step(
            "Guidelines",
            bool(study.guidelines) or started,
            "Judges have them at hand" if study.guidelines else "Tell judges what counts as relevant",
            "Write guidelines",
            "settings",
        ),
        Step(
            "Judges",
            judges > 0 or started,
            count(judges, "judge") if judges else "Each gets a link, and needs no account",
            "Invite judges",
            "judges",
        ),
        Step(
            "Judging",
            study.finished or (started and not work.wanted and not work.arriving),
            judged if work.items else "Blind, shuffled grids, pooled over the engines",
            "Judge a grid",
            "judge",
        ),
    ]


def home(request: HttpRequest, slug: str) -> HttpResponse:
    member = member_of(request, slug)
    if not member.researches:
        return redirect("judge", slug)
    study = member.study
    judges = study.members.filter(role=Member.Role.JUDGE, removed=False).count()
    stamp = f"{study_stamp(study)}.{judges}"
    if response := unchanged(request, stamp):
        return response
    works = workloads(find_question(study))
    work = total(works.values())
    steps = _steps(study, len(works), work, judges)
    upcoming = next((step for step in steps if not step.done and not study.finished), None)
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
        late_saves=saves_since_finishing(study),
        simulated=counted_machines(study),
    )
