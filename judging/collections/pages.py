from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from engines.refusal import Refusal
from judging.access import researcher_of
from judging.collections.adding import add_collection
from judging.collections.files import zipped_files
from judging.pages.rendering import showing_refusal, study_page


def add(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    if request.method == "POST":
        with showing_refusal(request):
            upload = request.FILES.get("zip")
            if upload is None:
                raise Refusal("There is nothing to add yet. Choose a zip file first.")
            files = zipped_files(upload.name or "The file", upload)
            added = add_collection(member.study, files, name=request.POST.get("name", ""), by=member)
            messages.success(request, f"{added.summary} Next, capture its results.")
            for note in added.notes:
                messages.warning(request, note)
            return redirect("engines", slug)
    return study_page(request, member, "judging/collections/add.html", "results", section="engines")
