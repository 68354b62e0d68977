"""From a count to the results behind it: as pictures on the page, or as a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.http import HttpRequest

from analytics.diagnostics.results import Results
from analytics.diagnostics.tallies import Group, Tally
from analytics.findings import Findings, Line, Sheet
from analytics.pages.judged_images import IMAGES_PER_PAGE
from engines.refusal import Refusal
from judging import bulk
from judging.access import named_query
from judging.models import Document, Member
from judging.pages.rendering import page_of
from judging.queries import USUAL_FACETS, mark_unblinded
from judging.studies import find_engine
from judging.webpages.sources import source_name

LISTED = ("query", "engine", "rank", "document", "image_url", "page_url")


def _behind(tallies: Sequence[Tally], name: str) -> tuple[Group, Results]:
    groups = {group.name: (tally, group) for tally in tallies for group in tally.groups}
    if name not in groups:
        raise Refusal(f"There is no column “{name}” to list. There are: {', '.join(groups)}.")
    tally, group = groups[name]
    results = tally.counts.members[name]
    if engine := tally.options.engine:
        engines = results.labels.engines
        results = results[results.engines == engines.index(find_engine(engines, engine))]
    return group, results


def _lines(results: Results) -> list[Line]:
    labels = results.labels
    fields = ("document", "document__name", "document__image_url", "page_url", "document__status")
    return [
        {
            "query": labels.queries[results.queries[index]].text,
            "query_id": int(results.query_ids[index]),
            "engine": labels.engines[results.engines[index]].name,
            "rank": int(results.ranks[index]),
            **dict(zip(("document_id", "document", "image_url", "page_url", "status"), row, strict=True)),
        }
        for index, row in sorted(results.rows(*fields))
    ]


def findings_of(tallies: Sequence[Tally], sentences: list[str], caveats: list[str]) -> Findings:
    """With `show`, the list comes first."""
    charts = [chart for tally in tallies for chart in tally.charts()]
    findings = Findings(sentences, [tally.sheet() for tally in tallies], charts, caveats)
    findings.only_gaps = all(tally.only_gaps for tally in tallies)
    if name := tallies[0].options.show:
        group, results = _behind(tallies, name)
        findings.sheets.insert(0, Sheet.plain("results", group.label, LISTED, _lines(results)))
        findings.unblinds = np.unique(results.query_ids).tolist()
    return findings


def opened(request: HttpRequest, member: Member, tallies: Sequence[Tally]) -> dict[str, Any]:
    """For the page: its choices, and the results behind the count that was clicked, with their pages."""
    facets = tallies[0].selection.all_facets
    crossed = ",".join(USUAL_FACETS) if set(USUAL_FACETS) <= set(facets) else ""
    splits = list(dict.fromkeys(filter(None, [*facets, crossed, "query", tallies[0].options.by])))
    if not (name := request.GET.get("open", "")):
        return {"splits": splits}
    group, results = _behind(tallies, name)
    if query_id := named_query(member, request.GET.get("query", "")):
        results = results[results.query_ids == query_id]
    page = page_of(request, range(len(results)), IMAGES_PER_PAGE)
    lines = _lines(results[np.array(page.object_list, np.int64)])
    mark_unblinded(member, list({line["query_id"] for line in lines}))
    documents = member.study.documents.defer("fingerprint")
    pages: dict[str, Document] = {
        document.name: document
        for names in bulk.chunks({source_name(line["page_url"]) for line in lines}, 500)
        for document in documents.filter(name__in=names)
    }
    subjects = documents.in_bulk([line["document_id"] for line in lines])
    for line in lines:
        line["page"], line["subject"] = (
            pages.get(source_name(line["page_url"])),
            subjects[line["document_id"]],
        )
    return {"splits": splits, "opened": group, "page": page, "behind": lines}
