"""Which queries a list shows. It is all in the URL, spelled as on the dashboard."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django.http import QueryDict

from judging.design.cells import STATES, state_of
from judging.design.screen import read_screen
from judging.models import Query, Study
from judging.text import fold

FACET, NONE = "f.", "(none)"


def filter_string(facets: dict[str, str], state: str = "") -> str:
    """An empty value asks for the queries that lack the facet."""
    parameters = {FACET + name: value or NONE for name, value in facets.items()}
    return "?" + urlencode(parameters | ({"state": state} if state else {}))


def filtered(study: Study, queries: Iterable[Query], parameters: QueryDict) -> list[Query]:
    facets = {
        name.removeprefix(FACET): fold(value)
        for name, value in parameters.dict().items()
        if name.startswith(FACET) and isinstance(value, str) and value
    }
    found = [
        query
        for query in queries
        if all(fold(query.facets.get(name, NONE)) == value for name, value in facets.items())
    ]
    if (state := parameters.get("state")) not in STATES:
        return found
    screen = read_screen(study)
    return [query for query in found if state_of(query, screen) == state]
