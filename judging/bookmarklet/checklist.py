"""Installing the bookmarklet, and walking through the queries that an engine has no list for."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from judging.access import researcher_of
from judging.bookmarklet.script import bookmarklet_url
from judging.bookmarklet.sites import Site, checked_site, choose_site, chosen_site, engine_named, sites_of
from judging.models import Study
from judging.pages.addresses import link_to
from judging.pages.rendering import showing_refusal, study_page, unchanged
from judging.versions import study_stamp

PAGE_SIZE = 50


@dataclass(frozen=True)
class Step:
    id: int
    text: str
    search: str
    length: int | None  # of its latest list


class Walk:
    def __init__(self, study: Study, site: Site) -> None:
        self.site = site
        self.queries = list(study.queries.filter(excluded="").values_list("id", "text"))
        engine = engine_named(study, site.name)
        captures = engine.captures.filter(error="").order_by("id") if engine else None
        lists = [] if captures is None else list(captures.values_list("query", "length"))
        self.lengths = dict(lists)
        to_do = [at for at, (query_id, _) in enumerate(self.queries) if query_id not in self.lengths]
        self.total, self.done = len(self.queries), len(self.queries) - len(to_do)
        # It goes on from the latest capture, so that a query which was passed over does not block the rest.
        onward = [at for at in to_do if lists and self.queries[at][0] > lists[-1][0]]
        self.position = next(iter(onward or to_do), None)

    def step(self, query_id: int, text: str) -> Step:
        return Step(query_id, text, self.site.search(text), self.lengths.get(query_id))

    @property
    def next(self) -> Step | None:
        return None if self.position is None else self.step(*self.queries[self.position])


def checklist(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    study = member.study
    stamp = study_stamp(study)
    if response := unchanged(request, stamp):
        return response
    site = None if "engine" in request.GET else chosen_site(request, study)
    if "engine" in request.GET:
        with showing_refusal(request):
            site = checked_site(study, request.GET["engine"], request.GET.get("address", ""))
            if "HX-Request" not in request.headers:  # another tab may have chosen since
                choose_site(request, study, site)
    walk = Walk(study, site) if site else None
    pages = Paginator(walk.queries if walk else [], PAGE_SIZE)
    page = pages.get_page(request.GET.get("page") or ((walk and walk.position) or 0) // PAGE_SIZE + 1)
    return study_page(
        request,
        member,
        "judging/bookmarklet/checklist.html",
        "results",
        section="browser",
        stamp=stamp,
        bookmarklet=bookmarklet_url(study, link_to(request, "receive-snapshot", slug)),
        sites=sites_of(study),
        walk=walk,
        page=page,
        steps=[walk.step(*query) for query in page] if walk else [],
    )
