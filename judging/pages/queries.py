import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judging.access import researcher_of
from judging.design.cells import STATES
from judging.design.filters import FACET, NONE, filtered
from judging.design.popularity import POPULARITY, given_facets
from judging.files.columns import column_name, is_query_column
from judging.files.sources import Source
from judging.files.tables import Table, csv_lines, read_table
from judging.models import Query
from judging.pages.rendering import page_of, showing_refusal, study_page
from judging.pages.uploads import import_uploads
from judging.queries import USUAL_FACETS, change_query, study_facets
from judging.references import MAX_REFERENCES
from judging.studies import find_question
from judging.text import fold, tidy
from judging.workload import workloads

PASTED = "The pasted text"


def _pasted(text: str, facets: dict[str, str]) -> list[Source]:
    """A table with its header, or else one query to a line; cells from a spreadsheet add the usual facets."""
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines:
        return []
    if not any(is_query_column(column_name(cell).strip('"')) for cell in re.split(r"[,;\t]", lines[0])):
        defaults = [facets[name] for name in USUAL_FACETS]
        rows = [[*cells, *defaults[len(cells) - 1 :]] for cells in (line.split("\t") for line in lines)]
        text = "".join(csv_lines(["query", *USUAL_FACETS], rows))
    elif any(facets.values()):
        text = _with_columns(read_table(PASTED, text.encode("utf-8-sig")), facets)
    return [Source(PASTED, text.encode("utf-8-sig"))]


def _with_columns(table: Table, facets: dict[str, str]) -> str:
    """Adds those that it has no column for. Rows keep their numbers, for the sake of refusals."""
    added = {name: value for name, value in facets.items() if value and name not in table.header}
    rows = {number: [*cells[: len(table.header)], *added.values()] for number, cells in table.rows()}
    numbers = range(2, max(rows, default=0) + 1)
    return "".join(csv_lines([*table.header, *added], (rows.get(number, ()) for number in numbers)))


def _choices(request: HttpRequest, facets: dict[str, list[str]]) -> list[tuple[str, str, list[str]]]:
    """For each facet to filter by: its name, the chosen value, and all that can be chosen."""
    asked = {
        name.removeprefix(FACET): request.GET.get(name, "") for name in request.GET if name.startswith(FACET)
    }
    return [
        (
            name,
            chosen := asked.get(name, ""),
            list(dict.fromkeys([*facets.get(name, ()), NONE, chosen or NONE])),
        )
        for name in dict.fromkeys([*(name for name in USUAL_FACETS if name in facets), *asked])
    ]


def queries(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    if request.method == "POST":
        with showing_refusal(request):
            facets = {name: request.POST.get(name, "") for name in USUAL_FACETS}
            pasted = _pasted(request.POST.get("text", ""), facets)
            return import_uploads(request, member, kind="queries", pasted=pasted) or redirect("queries", slug)
    search = request.GET.get("search", "").strip()
    found = study.queries.filter(Q(text__icontains=search) | Q(key=search))
    found = found.annotate(reference_count=Count("references")).order_by("id")
    filters = any(value for name, value in request.GET.items() if name.startswith(FACET) or name == "state")
    page = page_of(request, filtered(study, found, request.GET) if filters else found)
    facet_values, works = study_facets(study), workloads(find_question(study))
    rows = [
        (query, [query.facets.get(name, "") for name in facet_values], works.get(query.id)) for query in page
    ]
    return study_page(
        request,
        member,
        "judging/queries.html",
        "queries",
        section="list",
        page=page,
        narrowed=bool(filters or search),
        choices=_choices(request, facet_values),
        states=STATES,
        counted=any(query.hits is not None or query.captured_hits is not None for query in page),
        rows=rows,
        facets=facet_values,
        search=search,
        most_references=MAX_REFERENCES,
        most_files=settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    )


class QueryForm(forms.Form):
    text = forms.CharField(label="Query", max_length=1000, help_text="As it was sent to the engines.")
    description = forms.CharField(
        label="What counts as relevant",
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 3}),
        help_text="Judges see this above the grid.",
    )
    key = forms.CharField(label="Id", required=False, max_length=200)
    hits = forms.IntegerField(label="Hit count", required=False, min_value=0, max_value=10**18)
    excluded = forms.CharField(
        label="Exclude it, because",
        required=False,
        max_length=1000,
        help_text="With a reason, it leaves every figure and is no longer judged. Its judgements stay.",
    )
    practice = forms.BooleanField(
        label="Practice query",
        required=False,
        help_text="Its gold images make up the practice round instead of hidden checks.",
    )

    def __init__(self, data: Any, query: Query) -> None:
        super().__init__(data, initial=vars(query))
        self.known: dict[str, list[str]] = {name: [] for name in USUAL_FACETS} | study_facets(query.study)
        given = given_facets(query)
        for name in self.known:
            self.fields[f"f.{name}"] = forms.CharField(
                label=name.capitalize(), required=False, max_length=1000, initial=given.get(name)
            )
        now = f" That makes it {query.facets.get(POPULARITY)}." if query.popularity_derived else ""
        self.fields[f"f.{POPULARITY}"].help_text = f"Left empty, it follows from the hit count.{now}"
        if query.captured_hits is not None:
            counted = f"{query.captured_hits:,}, from {query.counted_by}"
            self.fields["hits"].help_text = f"Left empty, the captured count is used: {counted}."
        self.order_fields(["text", "description", *(f"f.{name}" for name in self.known)])

    def changes(self) -> dict[str, Any]:
        fields, facets = dict(self.cleaned_data), {}
        for name, values in self.known.items():
            if typed := tidy(fields.pop(f"f.{name}")):
                facets[name] = next((value for value in values if fold(value) == fold(typed)), typed)
        return {**fields, "text": tidy(fields["text"]), "key": tidy(fields["key"]), "facets": facets}


def edit(request: HttpRequest, slug: str, query_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    query = get_object_or_404(member.study.queries, id=query_id)
    form = QueryForm(request.POST or None, query)
    if form.is_valid():
        with showing_refusal(request):
            change_query(query, by=member, **form.changes())
            messages.success(request, "Query saved.")
            return redirect("queries", slug)
    return study_page(
        request,
        member,
        "judging/edit_query.html",
        "queries",
        form=form,
        query=query,
        references=query.references.all(),
        most_references=MAX_REFERENCES,
    )
