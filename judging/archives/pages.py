from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.queries import mark_unblinded
from judging.studies import free_slug


def download_archive(request: HttpRequest, slug: str) -> HttpResponseBase:
    from judging.archives.writing import archive_pieces

    member = researcher_of(request, slug)
    # Any other value counts as a yes: a mistyped one must not let the names out.
    anonymous = request.GET.get("anonymous", "0").lower() not in ("0", "false", "no")
    mark_unblinded(member, list(member.study.queries.values_list("id", flat=True)))
    name = f"{slug}{'-anonymous' * anonymous}.evalsite.zip"
    return StreamingHttpResponse(
        archive_pieces(member.study, anonymous=anonymous),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )


class ImportForm(forms.Form):
    file = forms.FileField(label="Study archive", widget=forms.FileInput({"accept": ".zip"}))
    name = forms.CharField(
        label="Short name for the new study",
        required=False,
        max_length=64,
        help_text="Letters (a-z), digits and hyphens. Left empty, the study is named after the file.",
    )


def import_page(request: HttpRequest) -> HttpResponseBase:
    from judging.archives.reading import arrival_notes, import_archive

    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        slug = form.cleaned_data["name"] or free_slug(file.name.partition(".")[0])
        try:
            study = import_archive(file, slug=slug, owner=request.user)
        except Refusal as refusal:
            form.add_error(None, f"{file.name} was not imported. {refusal}")
        else:
            messages.success(request, " ".join([f"Imported “{study.title}”.", *arrival_notes(study)]))
            return redirect("study", slug)
    return render(request, "judging/archives/import.html", {"form": form}, status=400 if form.errors else 200)
