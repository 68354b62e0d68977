"""The request that an endpoint's settings describe."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from engines.refusal import Refusal
from engines.services import endpoint_templates as templates
from engines.services.adapter import Values
from engines.services.endpoint_logins import check_login, refuse_plain_keys

TEMPLATES = ("address", "headers", "body")
OUR_HEADERS = ("host", "content-length", "transfer-encoding", "connection")
MEDIA_TYPES = {"json": "application/json", "form": "application/x-www-form-urlencoded"}


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: dict[str, str]
    body: bytes | None


def used_placeholders(values: Values) -> set[str]:
    return templates.placeholders(*(values[name] for name in TEMPLATES))


def build_request(values: Values, filling: templates.Filling) -> Request:
    filling = {**filling, "key": values["key"], "key2": values["key2"]}
    headers, body = templates.fill_headers(values["headers"], filling), None
    if values["body"]:
        fill = templates.fill_json if values["body_format"] == "json" else templates.fill_pairs
        body = fill(values["body"], filling).encode()
        headers = {"Content-Type": MEDIA_TYPES[values["body_format"]], **headers}
    method = values["method"] or ("POST" if body else "GET")
    return Request(method, templates.fill_address(values["address"], filling), headers, body)


def check_request(values: Values) -> None:
    advice = "Write {key} in its place, and put it in the setting “key”."
    refuse_plain_keys(values, (*TEMPLATES, "base", "image", "thumbnail", "page"), advice)
    check_login(values)
    _check_placeholders(values)
    if "#" in values["address"]:
        raise Refusal("Nothing after “#” in an address is sent. Take it out, or write %23.")
    for name, _ in templates.header_lines(values["headers"]):
        if name.lower() in OUR_HEADERS:
            raise Refusal(f"The header “{name}” cannot be set.")
        if name.lower() == "authorization" and values["user"]:
            raise Refusal("Give either an Authorization header or a user name, not both.")
    build_request(values, templates.filling("", offset=0, page=1, size=1))


def _check_placeholders(values: Values) -> None:
    if "{" in urlsplit(values["address"]).netloc:
        raise Refusal("A placeholder cannot be part of the host. It may follow the first “/” or “?”.")
    known = ", ".join(f"{{{name}}}" for name in templates.NAMES)
    for setting in TEMPLATES:
        text = values[setting]
        if setting == "body" and values["body_format"] == "json":
            text = " ".join(re.findall(r'"\{+\w+\}+"|\{\{\w+\}\}', text))  # GraphQL has braces of its own
        for found in re.findall(r"\{\{\w+\}\}|\{\w{1,20}\}", text):
            if not templates.PLACEHOLDER.fullmatch(found):
                raise Refusal(
                    f"{found[:24]} in the setting “{setting}” is no placeholder. These are: {known}."
                )
    used = used_placeholders(values)
    if "query" not in used:
        raise Refusal("The request does not use the query. Write {query} where it goes.")
    for key in ("key", "key2"):
        if key in used and not values[key]:
            raise Refusal(f"The request uses {{{key}}}, but the setting “{key}” is empty.")
        if values[key] and key not in used:
            raise Refusal(f"Write {{{key}}} where the key goes, as in “Authorization: Bearer {{{key}}}”.")
