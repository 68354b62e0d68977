"""Filling in placeholders: each value is encoded for its place, and never read as a template itself."""

import json
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote_plus

from engines.refusal import Refusal

Filling = Mapping[str, str | int]

PAGING = ("offset", "rank", "page", "page0")
NAMES = ("query", *PAGING, "size", "key", "key2")
PLACEHOLDER = re.compile(r"\{(" + "|".join(NAMES) + r")\}")
JSON_PIECE = re.compile(r'"(?:[^"\\]|\\.)*+"?|' + PLACEHOLDER.pattern, re.DOTALL)
JSON_START = re.compile(r'\s*[\[{]\s*["\[{]')
INNER_QUOTES = re.compile(r"""(?:\\"|')\{query\}""")


def filling(query: str, *, offset: int, page: int, size: int) -> Filling:
    paging = {"offset": offset, "rank": offset + 1, "page": page, "page0": page - 1}
    return {"query": query, **paging, "size": size}


def placeholders(*templates: str) -> set[str]:
    return {name for template in templates for name in PLACEHOLDER.findall(template)}


def fill_plain(template: str, values: Filling) -> str:
    return PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)


def fill_json(template: str, values: Filling) -> str:
    def filled(piece: re.Match[str]) -> str:
        if piece[1]:
            return json.dumps(values[piece[1]])
        if INNER_QUOTES.search(piece[0]):
            raise Refusal(
                "{query} stands in quotes inside a JSON string, where a query’s own quotes would end it. "
                "Give it a string of its own; in GraphQL, make it a variable."
            )
        return PLACEHOLDER.sub(lambda found: json.dumps(str(values[found[1]]))[1:-1], piece[0])

    text = JSON_PIECE.sub(filled, template)
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The request’s JSON is not valid: {getattr(error, 'msg', 'too deep')}.") from None
    return text


def _escaped(value: str | int) -> str:
    return quote(str(value), safe="")


def fill_pairs(template: str, values: Filling) -> str:
    """A query string or a form, whose pairs are parted by `&` or by lines."""
    pairs = []
    for pair in filter(None, map(str.strip, re.split(r"[&\r\n]", template))):
        name, equals, value = pair.partition("=")
        if placeholders(value) and JSON_START.match(unquote_plus(value)):
            pair = f"{name}{equals}{_escaped(fill_json(unquote_plus(value), values))}"
        pairs.append(fill_plain(pair, {name: _escaped(value) for name, value in values.items()}))
    return quote("&".join(pairs), safe="%!$&'()*+,/:;=?@[]")


def fill_address(template: str, values: Filling) -> str:
    path, mark, pairs = template.partition("?")
    # With its dots as they are, the query “..” would be a step up.
    in_path = {name: _escaped(value) for name, value in values.items()}
    in_path["query"] = in_path["query"].replace(".", "%2E")
    return fill_plain(path, in_path) + mark + fill_pairs(pairs, values)


def header_lines(template: str) -> list[tuple[str, str]]:
    headers = []
    for number, line in enumerate(template.splitlines(), start=1):
        if found := re.fullmatch(r"\s*([A-Za-z0-9_-]+)\s*:([\t -~]*)", line):
            headers.append((found[1], found[2].strip()))
        elif line.strip():
            raise Refusal(f"Line {number} of the headers is not of the form “Name: value”, in ASCII.")
    return headers


def fill_headers(template: str, values: Filling) -> dict[str, str]:
    encoded = {**values, "query": _escaped(values["query"])}
    return {name: fill_plain(value, encoded) for name, value in header_lines(template)}
