"""What each of SerpApi's engines calls its query, its paging and its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engines.listing import Kind
from engines.refusal import Refusal
from engines.services.adapter import Setting, Values

TITLE = "SerpApi"


@dataclass(frozen=True)
class Engine:
    title: str
    kind: Kind
    query: str  # the parameter that takes it
    place: str  # the parameter that pages
    start: int  # its value for the first page
    step: int  # what a page adds to it; 0 for the number of its rows
    ranks: int = 1  # how many ranks one unit of it stands for
    options: Mapping[str, str] = field(default_factory=dict)  # our setting: its parameter
    safe_search: Mapping[str, str] = field(default_factory=dict)


GOOGLE = {"region": "gl", "language": "hl", "location": "location", "domain": "google_domain"}
GOOGLE |= {"safe_search": "safe", "spelling": "nfpr"}
GOOGLE_SAFE = {"off": "off", "strict": "active"}
BING = {"region": "cc", "language": "mkt"}
BING_WEB = BING | {"location": "location", "safe_search": "safeSearch"}
BING_SAFE = {level: level for level in ("off", "moderate", "strict")}
ENGINES = {
    "google_images": Engine("Google Images", "images", "q", "ijn", 0, 1, 100, GOOGLE, GOOGLE_SAFE),
    "bing_images": Engine("Bing Images", "images", "q", "first", 1, 0, 1, BING),
    "yandex_images": Engine("Yandex Images", "images", "text", "p", 0, 1, 30, {"domain": "yandex_domain"}),
    "yahoo_images": Engine("Yahoo Images", "images", "p", "b", 1, 60, 1, {"domain": "yahoo_domain"}),
    "google": Engine("Google", "documents", "q", "start", 0, 10, 1, GOOGLE, GOOGLE_SAFE),
    "bing": Engine("Bing", "documents", "q", "first", 1, 0, 1, BING_WEB, BING_SAFE),
}
OPTIONS = (
    Setting("safe_search", "Safe search", "", ("", *BING_SAFE), "For Google, and for Bing's web search."),
    Setting("region", "Region", help="For Google and Bing: two letters, such as us."),
    Setting("language", "Language", help="For Google and Bing: such as en."),
    Setting("location", "Location", help="For Google, and for Bing's web search: such as Austin, Texas."),
    Setting("domain", "Domain", help="Such as google.de or yandex.ru; for Yahoo a prefix, such as fr."),
    Setting("spelling", "Spelling", "", ("", "exact"), "Exact asks Google not to correct it."),
)


def options(values: Values) -> dict[str, str]:
    """Refuses a setting that the engine lacks, which would be recorded as if it had shaped the list."""
    engine = ENGINES[values["engine"]]
    given = {option.name: values[option.name] for option in OPTIONS if values[option.name]}
    if lacking := [name for name in given if name not in engine.options]:
        raise Refusal(f"{engine.title} has no setting “{lacking[0]}” at {TITLE}. Leave it empty.")
    if level := given.get("safe_search"):
        if level not in engine.safe_search:
            raise Refusal(f"The setting “safe_search” of {engine.title} must be off or strict.")
        given["safe_search"] = engine.safe_search[level]
    if "spelling" in given:
        given["spelling"] = "1"
    params = {engine.options[name]: value for name, value in given.items()}
    if "mkt" in params:  # Bing takes a market or a country, never both
        language, _, own_region = params["mkt"].partition("-")
        if not (region := params.pop("cc", own_region)):
            raise Refusal(f"The setting “language” of {engine.title} needs a region too.")
        params["mkt"] = f"{language.lower()}-{region.upper()}"
    return params
