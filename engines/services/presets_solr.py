"""Solr's search request and reply."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from engines.listing import SearchFailed
from engines.refusal import Refusal
from engines.services.adapter import Setting, Values, address_of
from engines.services.answers import quoting
from engines.services.endpoint_pages import Page
from engines.services.endpoint_paths import texts
from engines.services.endpoint_requests import Request
from engines.services.endpoint_templates import Filling, fill_plain, placeholders
from engines.services.fields import at, count, rows_of

PARAMETERS = Setting(
    "parameters",
    "Your own parameters",
    long=True,
    help="name=value on each line, not encoded, such as fq=type:photo. They replace ours of the same name.",
)
SYNTAX = re.compile(r"""[+\-&|!(){}\[\]^"'~*?:\\/$]|(?<!\S)(?=(?:AND|OR|NOT)\b)""")


def literal(query: str) -> str:
    """Even edismax obeys operators, wildcards and field names, and Solr expands ${macros} before that."""
    return SYNTAX.sub(lambda found: f"\\{found[0]}", query)


def request(values: Values, filling: Filling) -> Request:
    filling = {**filling, "query": literal(str(filling["query"]))}
    usual = {"q": filling["query"], "defType": "edismax", "uf": "-*", "lowercaseOperators": "false"}
    if values["fields"]:
        usual["qf"] = " ".join(values["fields"].replace(",", " ").split())
    if values["highlight"]:
        usual |= {"hl": "true", "hl.fl": values["highlight"], "hl.snippets": 2}
    fixed = {"start": filling["offset"], "rows": filling["size"], "wt": "json", "omitHeader": "false"}
    own = _own_parameters(values["parameters"])
    pairs = [
        *((name, value) for name, value in usual.items() if name not in dict(own)),
        *((name, fill_plain(value, filling)) for name, value in own if name not in fixed),
        *fixed.items(),
    ]
    url = f"{address_of(values, '/solr')}/{quote(values['core'], safe=',')}/select"
    return Request("GET", f"{url}?{urlencode(pairs, quote_via=quote)}", {}, None)


def _own_parameters(lines: str) -> list[tuple[str, str]]:
    pairs = []
    for number, line in enumerate(lines.splitlines(), start=1):
        if found := re.fullmatch(r"\s*([\w.]+)\s*=(.*)", line):
            pairs.append((found[1], found[2].strip()))
        elif line.strip():
            raise Refusal(f"Line {number} of the parameters is not of the form name=value.")
    if "q" in dict(pairs) and "query" not in placeholders(lines):
        raise Refusal("With a q of your own, write {query} where the query goes.")
    return pairs


def refuse_partial(reply: Any) -> None:
    header = at(reply, "responseHeader")
    if at(header, "partialResults") or at(header, "segmentTerminatedEarly"):
        raise SearchFailed("Solr gave only part of its results: it ran out of time, or a shard is down.")


def page(reply: Any, id_path: str = "id") -> Page:
    header = at(reply, "responseHeader")
    if at(reply, "error") or at(header, "status"):
        raise SearchFailed(quoting("Solr’s search failed", at(reply, "error", "msg")))
    refuse_partial(reply)
    if at(reply, "grouped") and not at(reply, "response"):
        raise SearchFailed("Solr’s results are in groups. Add the parameter group.main=true.")
    rows = []
    for document in rows_of("Solr", at(reply, "response", "docs")):
        highlight = at(reply, "highlighting", next(iter(texts(document, id_path)), ""))
        rows.append({**document, "highlight": highlight} if highlight else document)
    estimated = at(reply, "response", "numFoundExact") is False
    grouped = at(header, "params", "group.main")  # the count is then of documents, and the rows are groups
    return Page(rows, None if estimated else count(at(reply, "response", "numFound")), exact=not grouped)
