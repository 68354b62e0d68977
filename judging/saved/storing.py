"""Committing listings as captures, and saying beforehand what that would do.

The partial `judging/saved/preview.html` shows one `preview`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engines.listing import Hit
from engines.refusal import Refusal
from judging.files.importing import Outcome, import_read, plan_import
from judging.files.options import for_page
from judging.files.plan import Plan
from judging.models import Member, Study
from judging.queries import mark_unblinded
from judging.saved.arrivals import Arrival, matching_query, place
from judging.saved.planning import remarks
from judging.studies import find_question

__all__ = ["Arrival", "Preview", "foresee", "previews", "store"]

SHOWN = {"images": 8, "documents": 5}


@dataclass
class Preview:
    arrival: Arrival
    query: str  # as the study spells it
    engine: str
    new_query: bool = True
    new_engine: bool = True
    refusal: str = ""
    warnings: list[str] = field(default_factory=list)

    @property
    def last_rank(self) -> int:
        return self.arrival.listing.first_rank + len(self.arrival.listing.hits) - 1

    @property
    def first_hits(self) -> list[tuple[int, Hit, str]]:
        """Each with its rank, and with its thumbnail if showing that loads nothing from elsewhere."""
        listing = self.arrival.listing
        return [
            (rank, hit, hit.thumbnail_url if hit.thumbnail_url.startswith("data:image/") else "")
            for rank, hit in enumerate(listing.hits[: SHOWN[listing.kind]], listing.first_rank)
        ]


def store(study: Study, arrivals: Sequence[Arrival], *, by: Member | None) -> Outcome:
    """All of them or none. Whoever stores a list has seen it, and so is unblinded for its query."""
    question = find_question(study)
    outcome = import_read(question, arrivals, by=by)
    if by:
        plan = Plan(question)
        mark_unblinded(by, [place(plan, arrival)[0].row.pk for arrival in arrivals])
    return outcome


def previews(member: Member, arrivals: Sequence[Arrival], *, unblind: bool = True) -> list[Preview]:
    """For showing to the member, who is therefore unblinded for these queries."""
    plan = Plan(find_question(member.study))
    shown, seen = [], []
    for arrival in arrivals:
        listing = arrival.listing
        preview = Preview(arrival, matching_query(plan, arrival), arrival.engine or listing.engine)
        preview.warnings += listing.warnings
        own = matching_query(plan, Arrival(arrival.name, listing))
        seen += [query.row.pk for text in (own, preview.query) for query in plan.by_text.get(text, [])]
        try:
            query, engine = place(plan, arrival)
        except Refusal as refusal:
            preview.refusal = for_page(refusal)
        else:
            seen.append(query.row.pk)
            preview.engine, preview.new_engine = engine.name, not engine.pk
            preview.new_query = not query.row.pk
            preview.warnings += remarks(arrival, query)
        shown.append(preview)
    if unblind:
        mark_unblinded(member, list(filter(None, seen)))
    return shown


def foresee(study: Study, shown: Sequence[Preview]) -> list[str]:
    """What storing them together would do beyond what each preview says: joins, gaps and replaced lists."""
    plan = plan_import(find_question(study), [preview.arrival for preview in shown])
    said = {f"{preview.arrival.name}: {warning}" for preview in shown for warning in preview.warnings}
    return [note for note in plan.notes if note not in said]
