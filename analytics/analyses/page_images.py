"""Whether a relevant image was on the page of an irrelevant one, and what share of the page's images were."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
from django.http import HttpRequest
from pydantic import Field

from analytics.diagnostics.behind import findings_of, opened
from analytics.diagnostics.counts import Classes, count_classes
from analytics.diagnostics.page_classes import OPEN, UNKNOWN, UNSEEN, PageCount, page_counts
from analytics.diagnostics.results import Diagnosis, Results, image_listing, queries_covering
from analytics.diagnostics.source_pages import (
    State,
    addresses_of,
    archive_stamp,
    distinct_pairs,
    source_pages,
)
from analytics.diagnostics.tallies import Group, Tally, coverage_caveats, totals_of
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


def _subjects(listed: Results, options: Options) -> tuple[Results, Results]:
    """The results at the top, and those of them whose share is given."""
    top = listed[listed.ranks <= options.share_top]
    return top, top.irrelevant if options.share_of == "irrelevant" else top


def _classify(options: Options, listed: Results) -> Classes:
    top, shared = _subjects(listed, options)
    counts = page_counts(listed.labels, options.consensus)
    asked = AskedPage.objects.filter(query__in=queries_covering(listed.labels), gathered=False)
    on_the_way = set(asked.values_list("query", "page"))
    seen: dict[tuple[int, int], tuple[int, PageCount]] = {}  # with the position of a result of that page

    def classes_of(results: Results, name: str, findings: dict[str, str]) -> Classes:
        pages = source_pages(results)
        is_alive = pages.are(State.ARCHIVED, State.ARRIVING, State.UNREQUESTED)
        alive = results[is_alive]
        pairs, pair_of = distinct_pairs(alive, pages.ids[is_alive])
        positions = np.empty(len(pairs), np.int64)
        positions[pair_of] = alive.positions
        classes = []
        for (query, page), position in zip(pairs, positions.tolist(), strict=True):
            pair = (listed.labels.queries[query].id, page)
            if (own := counts.get(pair[0], {}).get(page)) is None:
                classes.append(ARRIVING if pair in on_the_way else UNASKED)
            else:
                seen[pair] = (position, own)
                classes.append(getattr(own._replace(lost=0) if options.lost == "ignore" else own, name))
        classed = np.array(classes, dtype=str)[pair_of]
        return {
            **{f"{name}_{key}": alive[classed == key] for key in findings | GAPS},
            f"{name}_not_retrieved": results[pages.are(State.GONE, State.UNREADABLE)],
            f"{name}_no_address": results[pages.are(State.NO_ADDRESS)],
        }

    classes = totals_of("holds", listed, listed.irrelevant) | classes_of(listed.irrelevant, "holds", HOLDS)
    classes |= totals_of("share", top, shared) | classes_of(shared, "share", SHARES)
    for gap in (UNASKED, ARRIVING):
        either = np.union1d(classes[f"holds_{gap}"].positions, classes[f"share_{gap}"].positions)
        classes[gap] = replace(listed, positions=either)
    # To count a page's images once for each query, one of its results stands for each of them.
    rows = [(position, own.relevant + own.irrelevant, own.open) for position, own in sorted(seen.values())]
    positions, judged, unjudged = np.array(rows, np.int64).reshape(-1, 3).T
    classes["judged images"] = replace(listed, positions=positions.repeat(judged))
    classes["unjudged images"] = replace(listed, positions=positions.repeat(unjudged))
    return classes


def _groups(name: str, findings: dict[str, str]) -> list[Group]:
    return [
        *(Group(f"{name}_{key}", label) for key, label in findings.items()),
        Group(f"{name}_not_retrieved", "Not retrieved"),
        *(Group(f"{name}_{key}", label, True, key != UNKNOWN) for key, label in GAPS.items()),
        Group(f"{name}_no_address", "No page address", True),
    ]


def _tallies(study: Study, options: Options) -> list[Tally]:
    listing, stamp = image_listing(study, options), archive_stamp(study)
    key = None if stamp is None else ("page-images", stamp, options.share_top, options.share_of, options.lost)
    counts = count_classes(listing, partial(_classify, options), key)
    of_all = options.share_of == "all"
    which = f"{'all' if of_all else 'irrelevant'} images in the top {options.share_top}"
    titles = (
        "What else was on the pages of irrelevant images",
        f"Relevant share on the pages of {which}",
    )
    return [
        Tally("page-images", "holds", titles[0], options, counts, _groups("holds", HOLDS), NOTE),
        Tally(
            *("page-images", "share", titles[1], options, counts, _groups("share", SHARES)),
            note="A page without images counts as 0.",
            counted="Results" if of_all else "Irrelevant",
            needs_labels=not of_all,
        ),
    ]


def find(study: Study, options: Options) -> Findings:
    tallies = _tallies(study, options)
    holds = tallies[0]
    judged, unjudged, unasked = map(holds.size, ("judged images", "unjudged images", UNASKED))
    known, total = holds.size("holds_yes", "holds_no"), holds.total
    sentences = ["No image is labelled irrelevant yet."]
    if total:
        sentences = [f"The pages of {known:,} of {count(total, 'irrelevant image')} are settled."]
        sentences[0] += f" For {holds.size('holds_yes'):,} the page holds a relevant image." if known else ""
    if images := judged + unjudged:
        sentences.append(f"{judged:,} of {count(images, 'image')} on the pages have a label.")
    caveats = coverage_caveats(holds)
    if unjudged:
        caveats.append(
            f"{unjudged:,} of the pages’ {count(images, 'image')} are unjudged or disputed. "
            "One relevant image settles a page, so the settled pages are no fair sample."
        )
        if study.finished:
            caveats.append("Judging is declared finished. Reopen it in the settings, for judges to get them.")
    if unasked:
        caveats.append(
            f"Judges have not been asked about the pages of {count(unasked, 'image')}. "
            f"`evalsite page-images {study.slug} --start` asks them."
        )
    return findings_of(tallies, sentences, caveats)


def start(study: Study, options: Options, *, by: Member | None) -> int:
    """Has the images of the pages in scope judged, and returns how many pages are new."""
    listed = image_listing(study, options).results
    _, shared = _subjects(listed, options)
    pages = addresses_of(listed.irrelevant) | addresses_of(shared)
    if not pages:
        raise Refusal("No irrelevant image names its page yet. Judge some results that have a page_url.")
    return ask_about(study, pages, by=by)


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    tallies = _tallies(member.study, options)
    context, holds = opened(request, member, tallies), tallies[0]
    counts = page_counts(holds.selection.labels, options.consensus) if "behind" in context else {}
    for line in context.get("behind", ()):
        if line["page"] and (own := counts.get(line["query_id"], {}).get(line["page"].id)):
            line["count"], (line["cut"], line["lost"]) = own, divmod(own.lost, UNSEEN)
    context |= {"stamp": "arriving"} if holds.size(ARRIVING) else {}
    return context | {
        "needed": holds.size(UNASKED),
        "arriving": holds.size(ARRIVING),
        "unjudged": holds.size("unjudged images"),
        "started": page_image_question(member.study) is not None,
    }
