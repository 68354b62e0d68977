"""From the files of an import to its planned captures."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from engines.refusal import Refusal
from judging.files.listings import plan_listing
from judging.files.plan import Plan, PlannedQuery
from judging.models import Engine
from judging.saved.arrivals import Arrival, naming, place
from judging.saved.joining import GAPS, Piece, current_piece, join
from judging.text import count, fold


def plan_arrivals(plan: Plan, arrivals: Sequence[Arrival], imported: set[str]) -> None:
    """`imported` holds the digests of the study's files, and gains these."""
    by_list: dict[tuple[PlannedQuery, str], dict[str, Arrival]] = defaultdict(dict)
    for arrival in arrivals:
        with naming(arrival.name):
            query, engine = place(plan, arrival)
        digest = hashlib.sha256(repr((arrival.digest, query.row.text, query.row.key, engine.name)).encode())
        by_list[query, fold(engine.name)].setdefault(digest.hexdigest(), arrival)
    for (query, name), files in by_list.items():
        engine = plan.engines[name]
        _refuse_merging(list(files.values()))
        for search in _searches(files):
            if search.keys() <= imported:
                names = ", ".join(arrival.name for arrival in search.values())
                plan.notes.append(f"{names}: imported before, so nothing changes.")
                continue
            _plan_search(plan, query, engine, list(search.values()))
            plan.files += [
                {"name": arrival.name, "kind": "results", "digest": digest, "engines": [engine.name]}
                for digest, arrival in search.items()
            ]
            imported.update(search)


def _refuse_merging(arrivals: list[Arrival]) -> None:
    """A name given beside the files replaces their own, but must not make one list of several."""
    for what in ("query", "engine"):
        own = {fold(getattr(each.listing, what)): each for each in arrivals if getattr(each.listing, what)}
        if len(own) > 1:
            one, other, *_ = own.values()
            raise Refusal(
                f"{one.name} is for the {what} “{getattr(one.listing, what)}” and {other.name} for "
                f"“{getattr(other.listing, what)}”, so do not give them the same {what}."
            )


def _searches(files: dict[str, Arrival]) -> list[dict[str, Arrival]]:
    """Each further first page begins another search."""
    searches: list[dict[str, Arrival]] = [{}]
    for digest, arrival in files.items():
        if arrival.listing.first_rank == 1 and any(
            each.listing.first_rank == 1 for each in searches[-1].values()
        ):
            searches.append({})
        searches[-1][digest] = arrival
    return searches


def _plan_search(plan: Plan, query: PlannedQuery, engine: Engine, arrivals: list[Arrival]) -> None:
    pieces = []
    for arrival in arrivals:
        listing = arrival.listing
        plan.notes += [
            f"{arrival.name}: {remark}" for remark in (*listing.warnings, *remarks(arrival, query))
        ]
        if listing.hits or listing.first_rank == 1:
            with naming(arrival.name):
                planned = plan_listing(plan, query, engine, listing)
            end = listing.first_rank + len(listing.hits) - 1
            pieces.append(Piece(arrival.name, planned, listing.first_rank, end))
    current = current_piece(plan, query, engine)
    if not pieces:
        if not current:
            raise Refusal(f"{arrivals[0].name} is a later page with no results. Import the first page.")
        return
    whose = f"the list for “{query.row.text}” ({engine.name})"
    if len(pieces) > 1:
        plan.notes.append(f"{count(len(pieces), 'page')} make up {whose}, in rank order.")
    start, end = min(piece.start for piece in pieces), max(piece.end for piece in pieces)
    # A later page adds to the list. A first page replaces it, unless it is just what the list lacks.
    if current and (start > 1 or 0 < end < current.start):
        plan.notes.append(f"{', '.join(piece.name for piece in pieces)}: added to {whose}.")
        pieces.insert(0, current)
    if len(pieces) == 1 and start == 1:
        plan.lists.append(pieces[0].planned)
        return
    plan.lists.append(joined := join(plan, pieces))
    plan.notes += [
        f"“{query.row.text}” ({engine.name}): {text}" for text in joined.warnings if text.startswith(GAPS)
    ]


def remarks(arrival: Arrival, query: PlannedQuery) -> list[str]:
    listing, said = arrival.listing, []
    if listing.query and fold(listing.query) != fold(query.row.text):
        said.append(f"It is a search for “{listing.query[:200]}”, and is taken for “{query.row.text}”.")
    if not listing.hits and listing.first_rank == 1:
        said.append("The engine says that it found no results, so this is an empty list.")
    elif not listing.hits:
        said.append("This is a later page with no results, so it adds nothing.")
    return said
