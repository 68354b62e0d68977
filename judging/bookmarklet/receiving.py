"""The page that the bookmarklet hands a snapshot to.

The snapshot stays in the browser, which posts it once to be previewed and again to be stored.
"""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode

from engines.listing import Listing
from engines.refusal import Refusal
from engines.saved import MAX_BYTES
from judging.access import researcher_of
from judging.bookmarklet.checklist import Walk
from judging.bookmarklet.sites import SEARCH_ADDRESS, Site, choose_site, chosen_site, sites_of
from judging.models import Member, Study
from judging.pages.rendering import study_page
from judging.pages.uploads import report
from judging.saved.storing import Arrival, foresee, previews, store
from judging.text import fold, tidy


def receive(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    response = _answer(request, member) if request.method == "POST" else _page(request, member)
    # Django's default would cut this page off from the search page that opened it.
    response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


def _page(request: HttpRequest, member: Member) -> HttpResponse:
    saved = request.GET.get("saved", "")
    site = next((each for each in _sites(request, member.study) if fold(each.name) == fold(saved)), None)
    walk = Walk(member.study, site) if site else None
    template = "judging/bookmarklet/receive.html"
    return study_page(request, member, template, "results", section="browser", saved=saved, walk=walk)


def _sites(request: HttpRequest, study: Study) -> list[Site]:
    return [site for site in (chosen_site(request, study), *sites_of(study)) if site]


def _answer(request: HttpRequest, member: Member) -> HttpResponse:
    from engines.saved.snapshot_grid import NoGrid

    study = member.study
    context: dict[str, Any] = {"study": study, "engines": study.engines.all()}
    try:
        arrival, site = _arrival(request, study)
        # Any page can open this one and have a snapshot shown. That must not even mark a member unblinded.
        (preview,) = previews(member, [arrival], unblind="unasked" not in request.POST)
        context["preview"] = preview
        if not preview.refusal and request.POST.get("do") == "save":
            report(request, store(study, [arrival], by=member))
            if site:
                choose_site(request, study, replace(site, name=preview.engine))
            saved = f"{reverse('receive-snapshot', args=[study.slug])}?{urlencode({'saved': preview.engine})}"
            return HttpResponse(headers={"HX-Redirect": saved})
        context["notes"] = [] if preview.refusal else foresee(study, [preview])
        context["queries"] = study.queries.values_list("text", flat=True)[:2000]
    except Refusal as refusal:
        context |= {"refusal": str(refusal), "no_grid": isinstance(refusal, NoGrid)}
    return render(request, "judging/bookmarklet/check.html", context)


def _arrival(request: HttpRequest, study: Study) -> tuple[Arrival, Site | None]:
    from engines.saved.snapshot import listing_of, nothing_found
    from engines.saved.snapshot_format import parse_snapshot

    form, file = request.POST, request.FILES.get("snapshot")
    snapshot = parse_snapshot(file.read(MAX_BYTES + 1)) if file else None
    if snapshot is None:
        raise Refusal("This is not a file that the bookmarklet made. Upload others under “Saved pages”.")
    listing = nothing_found(snapshot) if "nothing" in form else listing_of(snapshot)
    if snapshot.depth < study.depth:
        listing.warnings.append(
            f"This bookmarklet stops at {snapshot.depth} results, but the study’s depth is now "
            f"{study.depth}. Install it again."
        )
    site = next(
        (each for each in _sites(request, study) if _is_from(each, snapshot.url, listing, study)), None
    )
    if site and site.serves(snapshot.url):
        listing.query = tidy(site.query_in(snapshot.url)) or listing.query
    name = listing.settings["site"] or "The page"
    if "engine" in form:
        arrival = Arrival(name, listing, form["engine"], form.get("query", ""), "screens" in form)
    else:
        arrival = Arrival(name, listing, site.name if site else "", screens=bool(site and site.screens))
    if site:
        listing.settings[SEARCH_ADDRESS] = site.address
    return arrival, site


def _is_from(site: Site, url: str, listing: Listing, study: Study) -> bool:
    """Google's images and its web results differ only by a parameter."""
    of_pages = site.screens or study.kind == Study.Kind.DOCUMENTS
    return of_pages == (listing.kind == "documents") and (site.serves(url) or site.name == listing.engine)
