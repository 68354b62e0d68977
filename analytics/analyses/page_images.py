"""Whether a relevant image was on the page of an irrelevant one, and what share of the page's images were."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from django.http import HttpRequest
from pydantic import Field

from analytics.diagnostics.behind import findings_of, opened
from analytics.diagnostics.page_classes import OPEN, UNKNOWN, UNSEEN, Counts, PageCount, page_counts
from analytics.diagnostics.results import Diagnosis, Results, image_results
from analytics.diagnostics.source_pages import State, addresses_of, distinct_pairs, source_pages
from analytics.diagnostics.tallies import Group, Tally, coverage_caveats
from analytics.findings import Findings
from engines.refusal import Refusal
from judging.diagnostics.page_images import SMALLEST, ask_about, page_image_question
from judging.models import AskedPage, Member, Study
from judging.text import count

HOLDS = {"yes": "A relevant image", "no": "None relevant"}
SHARES = {"all": "100%", "most": "From 50%", "some": "Above 0", "none": "0"}
UNASKED, ARRIVING = "unasked", "arriving"
GAPS = {OPEN: "Open", UNKNOWN: "Cannot tell", UNASKED: "Not asked yet", ARRIVING: "Being archived"}
NOTE = (
    "A page is open until no grade of its remaining images could change its class. “Cannot tell” turns on "
    f"images that could not be archived. Images under {SMALLEST} pixels on a side are left out."
)


class Options(Diagnosis):
    share_top: int = Field(10, ge=1, le=1000, description="The share is given for results down to this rank.")
    share_of: Literal["irrelevant", "all"] = Field("irrelevant", description="Which of those results.")
    lost: Literal["unknown", "ignore"] = Field(
        "unknown", description="What a page's images that could not be archived count as."
    )


@dataclass(frozen=True)
class Classed:
    tallies: list[Tally]
    counts: dict[int, Counts]
    judged: int  # images, once for each query and page that has them
    unjudged: int
    unasked: int  # results
    arriving: int


def _subjects(study: Study, options: Options) -> tuple[Results, Results, Results]:
    """All results in scope, those of them at the top, and those of the top whose share is given."""
    listed = image_results(study, options)
    top = listed[listed.ranks <= options.share_top]
    return listed, top, top.irrelevant if options.share_of == "irrelevant" else top


def _classify(study: Study, options: Options) -> Classed:
    listed, top, shared = _subjects(study, options)
    counts = page_counts(study, options.consensus)
    on_the_way = set(
        AskedPage.objects.filter(query__study=study, gathered=False).values_list("query", "page")
    )
    queries = listed.selection.labels.queries
    seen: dict[tuple[int, int], PageCount] = {}
    unasked, arriving = set(), set()

    def groups(results: Results, name: str, labels: dict[str, str]) -> list[Group]:
        pages = source_pages(results)
        alive = np.flatnonzero(pages.are(State.ARCHIVED, State.ARRIVING, State.UNREQUESTED))
        pairs, pair_of = distinct_pairs(results[alive], pages.ids[alive])
        classes = []
        for pair in ((queries[query].id, page) for query, page in pairs):
            if (own := counts.get(pair[0], {}).get(pair[1])) is None:
                classes.append(ARRIVING if pair in on_the_way else UNASKED)
            else:
                seen[pair] = own
                classes.append(getattr(own._replace(lost=0) if options.lost == "ignore" else own, name))
        classed = np.array(classes, dtype=str)[pair_of]
        unasked.update(results.positions[alive[classed == UNASKED]].tolist())
        arriving.update(results.positions[alive[classed == ARRIVING]].tolist())
        failed, nameless = pages.are(State.GONE, State.UNREADABLE), pages.are(State.NO_ADDRESS)
        return [
            *(Group(f"{name}_{key}", label, alive[classed == key]) for key, label in labels.items()),
            Group(f"{name}_not_retrieved", "Not retrieved", np.flatnonzero(failed)),
            *(
                Group(f"{name}_{key}", label, alive[classed == key], True, key != UNKNOWN)
                for key, label in GAPS.items()
            ),
            Group(f"{name}_no_address", "No page address", np.flatnonzero(nameless), True),
        ]

    holds, shares = groups(listed.irrelevant, "holds", HOLDS), groups(shared, "share", SHARES)
    of_all = options.share_of == "all"
    which = f"{'all' if of_all else 'irrelevant'} images in the top {options.share_top}"
    titles = (
        "What else was on the pages of irrelevant images",
        f"Relevant share on the pages of {which}",
    )
    tallies = [
        Tally("page-images", "holds", titles[0], options, listed, listed.irrelevant, holds, NOTE),
        Tally(
            *("page-images", "share", titles[1], options, top, shared, shares),
            note="A page without images counts as 0.",
            counted="Results" if of_all else "Irrelevant",
            needs_labels=not of_all,
        ),
    ]
    judged = sum(own.relevant + own.irrelevant for own in seen.values())
    return Classed(
        tallies, counts, judged, sum(own.open for own in seen.values()), len(unasked), len(arriving)
    )


def find(study: Study, options: Options) -> Findings:
    classed = _classify(study, options)
    holds = classed.tallies[0]
    known, total = holds.size("holds_yes", "holds_no"), len(holds.results)
    sentences = ["No image is labelled irrelevant yet."]
    if total:
        sentences = [f"The pages of {known:,} of {count(total, 'irrelevant image')} are settled."]
        sentences[0] += f" For {holds.size('holds_yes'):,} the page holds a relevant image." if known else ""
    if images := classed.judged + classed.unjudged:
        sentences.append(f"{classed.judged:,} of {count(images, 'image')} on the pages have a label.")
    caveats = coverage_caveats(holds.listed)
    if classed.unjudged:
        caveats.append(
            f"{classed.unjudged:,} of the pages’ {count(images, 'image')} are unjudged or disputed. "
            "One relevant image settles a page, so the settled pages are no fair sample."
        )
        if study.finished:
            caveats.append("Judging is declared finished. Reopen it in the settings, for judges to get them.")
    if classed.unasked:
        caveats.append(
            f"Judges have not been asked about the pages of {count(classed.unasked, 'image')}. "
            f"`evalsite page-images {study.slug} --start` asks them."
        )
    return findings_of(classed.tallies, sentences, caveats)


def start(study: Study, options: Options, *, by: Member | None) -> int:
    """Has the images of the pages in scope judged, and returns how many pages are new."""
    listed, _, shared = _subjects(study, options)
    pages = addresses_of(listed.irrelevant) | addresses_of(shared)
    if not pages:
        raise Refusal("No irrelevant image names its page yet. Judge some results that have a page_url.")
    return ask_about(study, pages, by=by)


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    classed = _classify(member.study, options)
    context = opened(request, member, classed.tallies)
    for line in context.get("behind", ()):
        if line["page"] and (own := classed.counts.get(line["query_id"], {}).get(line["page"].id)):
            line["count"], (line["cut"], line["lost"]) = own, divmod(own.lost, UNSEEN)
    context |= {"stamp": "arriving"} if classed.arriving else {}
    return context | {
        "needed": classed.unasked,
        "arriving": classed.arriving,
        "unjudged": classed.unjudged,
        "started": page_image_question(member.study) is not None,
    }
