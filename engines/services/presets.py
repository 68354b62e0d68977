"""Elasticsearch, OpenSearch and Solr: endpoints whose requests and replies are known."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from engines.listing import Listing
from engines.refusal import Refusal
from engines.services import presets_elastic as elastic
from engines.services import presets_solr as solr
from engines.services.adapter import KIND, Adapter, Setting, Values, chosen_kind
from engines.services.endpoint_logins import LOGIN, check_login, login_header, refuse_plain_keys
from engines.services.endpoint_pages import Page, gather, page_size, page_size_setting
from engines.services.endpoint_requests import Request
from engines.services.endpoint_rows import BASE, FIELDS, RowReader
from engines.services.endpoint_templates import Filling, filling, placeholders

if TYPE_CHECKING:
    from engines.services.asking import Asker

SEARCHED = Setting(
    "fields", "Fields to search", help="Such as title^2, caption. Empty for the index’s default."
)
HIGHLIGHT = Setting(
    "highlight", "Field to cut snippets from", help="If given, it comes before the snippet path."
)


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    request: Callable[[Values, Filling], Request]
    page: Callable[[Any, str], Page]  # from the reply and the path to a row's id
    index: Setting
    own_query: Setting
    id_path: str
    key_scheme: str
    usual_address: str
    deepest: int | None = None

    def adapter(self) -> Adapter:
        settings = (
            KIND,
            Setting("address", "Address", required=True, help=f"Such as {self.usual_address}."),
            self.index,
            SEARCHED,
            *FIELDS,
            HIGHLIGHT,
            Setting("id", "Path to the id", self.id_path),
            BASE,
            *LOGIN,
            Setting("key", "Key", secret=True, help=f"In place of a login. Sent as {self.key_scheme} KEY."),
            self.own_query,
            page_size_setting(100),
        )
        about = f"An index on your own {self.title} server. Say which fields hold what."
        return Adapter(self.name, self.title, chosen_kind, self.search, settings, about, self.check)

    async def search(self, asker: "Asker", values: Values, query: str, depth: int) -> Listing:
        headers = login_header(asker, values)
        if values["key"]:
            headers["Authorization"] = f"{self.key_scheme} {values['key']}"

        async def ask(offset: int, number: int, size: int) -> Page:
            size = min(size, self.deepest - offset) if self.deepest else size
            request = self.request(values, filling(query, offset=offset, page=number, size=size))
            answer = await asker.request(request.url, headers=request.headers | headers, body=request.body)
            return self.page(answer.json(), values["id"])

        reader = RowReader.of(values)
        if values["highlight"]:
            snippet = " | ".join(filter(None, [f"highlight.{values['highlight']}", values["snippet"]]))
            reader = replace(reader, paths={**reader.paths, "snippet": snippet})
        return await gather(ask, reader, depth, page_size(values), self.deepest)

    def check(self, values: Values) -> None:
        plain = ("address", self.own_query.name, "base", "image", "thumbnail", "page")
        refuse_plain_keys(values, plain, "Put it in the setting “key”, or in “user” and “password”.")
        check_login(values)
        if values["key"] and values["user"]:
            raise Refusal("Give either a key or a user name, not both.")
        if set(values["address"]) & set("?#{"):
            raise Refusal(f"The address is the server’s alone, such as {self.usual_address}.")
        if "/" in values[self.index.name] or not values[self.index.name].strip("."):
            raise Refusal(f"The setting “{self.index.name}” is a name, not a path.")
        if placeholders(values[self.own_query.name]) & {"key", "key2"}:
            raise Refusal("The key is sent in a header, and cannot be part of the query.")
        page_size(values)
        RowReader.of(values).check()
        self.request(values, filling("", offset=0, page=1, size=1))


ELASTICSEARCH = Preset(
    name="elasticsearch",
    title="Elasticsearch",
    request=elastic.request,
    page=lambda reply, id_path: elastic.page(reply),
    index=Setting("index", "Index", required=True, help="Or an alias, a pattern, or several with commas."),
    own_query=elastic.BODY,
    id_path="_id",
    key_scheme="ApiKey",
    usual_address="https://search.example.org:9200",
    deepest=elastic.WINDOW,
)
OPENSEARCH = replace(ELASTICSEARCH, name="opensearch", title="OpenSearch", key_scheme="Bearer")
SOLR = Preset(
    name="solr",
    title="Solr",
    request=solr.request,
    page=solr.page,
    index=Setting("core", "Core or collection", required=True),
    own_query=solr.PARAMETERS,
    id_path="id",
    key_scheme="Bearer",
    usual_address="https://search.example.org:8983",
)
ADAPTERS = [preset.adapter() for preset in (ELASTICSEARCH, OPENSEARCH, SOLR)]
