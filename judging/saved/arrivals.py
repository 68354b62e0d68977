"""A listing that was read from a file, and where in the study it belongs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from engines.listing import Hit, Listing
from engines.refusal import Refusal
from engines.saved import form_of, read_saved
from judging.files.listings import storable
from judging.files.plan import Plan, PlannedQuery
from judging.files.read_results import MAX_RANK
from judging.files.sources import NoSuchPicture, Source
from judging.models import Engine, Question, Study
from judging.text import fold, tidy

WEB_AMONG_IMAGES = (
    "{}, but this is a study of images. Import the file into a study of web documents "
    "(--kind documents), or use it for this study's ambiguity screen (--question screen)."
)
IMAGES_AMONG_WEB = (
    "{}, but this is a study of web documents. Import the file into a study of images (--kind images)."
)


@dataclass(frozen=True)
class Arrival:
    name: str  # of the file, for messages
    listing: Listing
    # These two, where given, replace what the listing says. The query may be an id.
    engine: str = ""
    query: str = ""
    screens: bool = False  # web results in a study of images, for its ambiguity screen

    @property
    def may_name_id(self) -> bool:
        """A search for “1984” is not for the query with that id."""
        return tidy(self.query) not in ("", tidy(self.listing.query))

    @cached_property
    def digest(self) -> str:
        listing = self.listing
        content = (listing.hits, listing.first_rank, listing.captured_at, listing.replies)
        return hashlib.sha256(repr(content).encode()).hexdigest()


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None


def is_saved(source: Source) -> bool:
    return bool(form_of(source.data))


def read_listing(source: Source) -> Listing:
    def beside(path: str) -> bytes:
        try:
            return source.picture(path)
        except (NoSuchPicture, ValueError):
            return b""

    try:
        listing = read_saved(source.data, beside)
    except Refusal as refusal:
        raise Refusal(storable(str(refusal))) from None
    if listing is None and not is_saved(source):
        raise Refusal("This is not a saved page or a recorded reply. Upload tables under “Lists”.")
    if listing is None:
        raise Refusal(
            f"This is {form_of(source.data)}, but it is damaged or not a reply of a known search service. "
            "Results from anywhere else can be imported as CSV."
        )
    return replace(
        listing,
        hits=[Hit(*map(storable, vars(hit).values())) for hit in listing.hits],
        engine=storable(listing.engine),
        query=storable(listing.query),
        settings={name: storable(value) for name, value in listing.settings.items()},
        warnings=list(map(storable, listing.warnings)),
    )


def matching_query(plan: Plan, arrival: Arrival) -> str:
    """Engines take no notice of capitals, so the study's own spelling is meant."""
    text = tidy(arrival.query or arrival.listing.query)
    if text in plan.by_text or (arrival.may_name_id and text in plan.by_key):
        return text
    return next((known for known in plan.by_text if fold(known) == fold(text)), text)


def place(plan: Plan, arrival: Arrival) -> tuple[PlannedQuery, Engine]:
    listing = arrival.listing
    query, name = matching_query(plan, arrival), arrival.engine or listing.engine
    known = plan.engines.get(fold(name))
    screens = arrival.screens or plan.question.key == Question.Key.SCREEN
    _check_kind(plan.study, listing, known, screens=screens)
    if missing := [what for what, given in (("query", query), ("engine", name)) if not given]:
        options = " and ".join(f"--{what}" for what in missing)
        raise Refusal(f"The file does not name its {' or its '.join(missing)}. Please give it ({options}).")
    if listing.first_rank + len(listing.hits) - 1 > MAX_RANK:
        raise Refusal(f"Its results go past the limit of rank {MAX_RANK:,}.")
    planned_query, engine = plan.query(query, "", may_be_id=arrival.may_name_id), plan.engine(name)
    if known is None:
        engine.screens = screens
    return planned_query, engine


def _check_kind(study: Study, listing: Listing, known: Engine | None, *, screens: bool) -> None:
    of_pages = study.kind == Study.Kind.DOCUMENTS
    if known and screens and not known.screens:
        raise Refusal(f"“{known.name}” is one of the engines under study. Give this one another name.")
    # Some services' empty replies do not tell what was searched.
    if not listing.hits and not any(reply.media_type == "text/html" for reply in listing.replies):
        return
    sort = "web" if listing.kind == "documents" else "image"
    holds = f"These are {sort} results" if listing.hits else f"This {sort} search found no results"
    if listing.kind == "documents" and not (of_pages or screens or (known and known.screens)):
        raise Refusal(WEB_AMONG_IMAGES.format(holds))
    if listing.kind == "images" and of_pages:
        raise Refusal(IMAGES_AMONG_WEB.format(holds))
    if listing.kind == "images" and screens:
        raise Refusal(f"{holds}, but the ambiguity screen is made of web results.")
