"""Any measures, split by engine, facet, query length or query."""

from itertools import combinations
from typing import Any

from django.http import HttpRequest
from pydantic import Field

from analytics.analyses.scope import Scope
from analytics.findings import Findings
from analytics.measured import measured
from judging.models import Member, Study

MOST_CROSSED = 5


class Options(Scope):
    by: str = Field(
        "engine", max_length=500, description="Any of engine, query, length and the facets, with commas."
    )
    measure: str = Field("", max_length=500, description="Such as P@10,nDCG@10. Default: P@10,P@30,P@100.")


def find(study: Study, options: Options) -> Findings:
    return measured(options.selection(study), options.by, options.measure)


def page_context(request: HttpRequest, member: Member, options: Options) -> dict[str, Any]:
    """The form offers a few ways to split, and keeps any other that the address asks for."""
    facets = options.selection(member.study).all_facets
    splits = [*combinations(facets, 1), *combinations(facets[:MOST_CROSSED], 2)]
    ways = [["engine"], *(["engine", *split] for split in splits), ["engine", "query"], *splits]
    return {"ways": [(by, by.replace(",", ", ")) for by in dict.fromkeys([*map(",".join, ways), options.by])]}
