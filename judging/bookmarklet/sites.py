"""The search pages that a researcher can walk through."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from django.http import HttpRequest

from engines.refusal import Refusal
from judging.models import Engine, Study
from judging.text import checked_name, fold, tidy

SLOT = "{query}"
SEARCH_ADDRESS = "search address"  # the setting of a capture that keeps it for the study's other researchers
WEB_ADDRESS = re.compile(r"https?://[^\s/?#{}@\\]+[/?#][^\s\0]*", re.IGNORECASE)
MAX_ADDRESS = 1000


@dataclass(frozen=True)
class Site:
    name: str
    address: str
    screens: bool = False

    def search(self, query: str) -> str:
        return self.address.replace(SLOT, quote(query, safe=""))

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc

    def serves(self, url: str) -> bool:
        """Whether the address starts as one of its searches does."""
        start = re.split(r"[?#]|\{query\}", _without_scheme(self.address))[0]
        return _without_scheme(url).startswith(start)

    def query_in(self, url: str) -> str:
        for name, value in parse_qsl(self.address.partition("?")[2].partition("#")[0]):
            if value == SLOT:
                return dict(parse_qsl(url.partition("?")[2].partition("#")[0])).get(name, "")
        before, _, after = _without_scheme(self.address).partition(SLOT)
        found = re.match(f"{re.escape(before)}([^/?&#]+?){re.escape(after)}([/?&#]|$)", _without_scheme(url))
        return unquote(found[1]) if found else ""


def _without_scheme(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")


IMAGE_SITES = (
    Site("Google Images", "https://www.google.com/search?udm=2&q={query}"),
    Site("Bing Images", "https://www.bing.com/images/search?q={query}"),
    Site("Yandex Images", "https://yandex.com/images/search?text={query}"),
)
WEB_SITES = (
    Site("Google", "https://www.google.com/search?q={query}"),
    Site("Bing", "https://www.bing.com/search?q={query}"),
)


def sites_of(study: Study) -> list[Site]:
    """The known engines, then the sites that the study has been captured from."""
    of_images = study.kind == Study.Kind.IMAGES
    known = [*(IMAGE_SITES if of_images else ()), *(Site(s.name, s.address, of_images) for s in WEB_SITES)]
    sites = {fold(site.name): site for site in known}
    for engine in study.engines.all():
        told = engine.captures.filter(settings__has_key=SEARCH_ADDRESS).order_by("id")
        if settings := told.values_list("settings", flat=True).last():
            address = str(settings[SEARCH_ADDRESS])
            if is_search_address(address):  # an imported study may hold anything
                sites[fold(engine.name)] = Site(engine.name, address, engine.screens)
    return list(sites.values())


def is_search_address(address: str) -> bool:
    try:
        host = urlsplit(address).hostname
    except ValueError:
        return False
    return bool(host and len(address) <= MAX_ADDRESS and SLOT in address and WEB_ADDRESS.fullmatch(address))


def checked_site(study: Study, name: str, address: str) -> Site:
    """Without an address, the one that goes with the name."""
    name, address = checked_name(name, "engine’s name", 100), tidy(address).replace("%7Bquery%7D", SLOT)
    known = next((site for site in sites_of(study) if fold(site.name) == fold(name)), None)
    if not address and known:
        return known
    if not is_search_address(address):
        raise Refusal(
            f"Give the address of a search on “{name}”. It starts with http:// or https://, has {SLOT} in "
            f"place of the words, no spaces, and at most {MAX_ADDRESS:,} characters."
        )
    engine = engine_named(study, name)
    return Site(name, address, engine.screens if engine else bool(known and known.screens))


def engine_named(study: Study, name: str) -> Engine | None:
    return next((engine for engine in study.engines.all() if fold(engine.name) == fold(name)), None)


def chosen_site(request: HttpRequest, study: Study) -> Site | None:
    """The one that this browser's checklist last showed."""
    chosen = request.session.get(f"checklist {study.id}")
    return Site(*chosen) if chosen else None


def choose_site(request: HttpRequest, study: Study, site: Site) -> None:
    if site != chosen_site(request, study):
        request.session[f"checklist {study.id}"] = [site.name, site.address, site.screens]
