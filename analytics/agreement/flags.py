"""Signs that a judge is not looking at the pictures. A flag asks for a look, and changes no label."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.packing import NO_LABEL
from analytics.statistics.votes import numbered
from judging.models import Study
from judging.scales import Scale
from judging.text import count

# Seconds per item. Careful judges scan a grid of images at a few tenths of a second each.
TOO_FAST = {Study.Kind.IMAGES.value: 0.1, Study.Kind.DOCUMENTS.value: 1.0}
SMALLEST_TIMED_GRID = 10
RUSHED_GRIDS = 3  # or half of the judge's

SAME_ANSWER = 0.95
FEWEST_MISSED = 8
MISSED_SHARE = 0.9
# Judges who are often split will now and then make the same mistake, which says nothing of a third.
FIRM_PER_SPLIT = 0.1
# Against one other judge either may be wrong, so the bar is higher.
FEWEST_UNVARIED, CONTRADICTED_SHARE = 50, 0.2


class Flag(NamedTuple):
    name: str
    evidence: str


def rushed(grids: NDArray[np.void], study: Study) -> NDArray[np.bool_]:
    too_fast = grids["seconds"] < TOO_FAST[study.kind] * grids["answers"]
    return too_fast & (grids["answers"] >= SMALLEST_TIMED_GRID)


def rushing(grids: NDArray[np.void], study: Study) -> Flag | None:
    """From one judge's timings."""
    timed = int(((grids["answers"] >= SMALLEST_TIMED_GRID) & ~np.isnan(grids["seconds"])).sum())
    fast = grids[rushed(grids, study)]
    if not len(fast) or len(fast) < min(RUSHED_GRIDS, timed / 2):
        return None
    fastest = fast[np.argmin(fast["seconds"] / fast["answers"])]
    return Flag(
        "rushing",
        f"{len(fast):,} of {count(timed, 'timed grid')} took under {TOO_FAST[study.kind]:g} s per item. "
        f"The fastest had {fastest['answers']:,} answers in {fastest['seconds']:.1f} s.",
    )


def straight_lining(tallies: NDArray[np.void], scale: Scale) -> Flag | None:
    """From one judge's tallies. One answer throughout can be right, so it takes evidence against it."""
    if not len(tallies):
        return None
    whole = _runs(tallies, np.zeros(len(tallies), dtype=np.int64))
    usual = f"“{scale.name_of(int(whole.usual[0]))}”"
    otherwise = "where gold or two other judges say otherwise"
    if whole.suspect[0]:
        return Flag(
            "straight-lining",
            f"Answered {usual} for {whole.same[0]:,} of {count(whole.size[0], 'item')}, including "
            f"{whole.missed[0]:,} of the {whole.otherwise[0]:,} {otherwise}.",
        )
    # Imported answers have no grid, so their query stands in for one.
    runs = _runs(tallies, numbered(np.where(tallies["grid"], tallies["grid"], -tallies["query"])).place)
    if suspects := int(runs.suspect.sum()):
        where = count(suspects, "grid") if tallies["grid"].all() else count(suspects, "query", "queries")
        return Flag(
            "straight-lining",
            f"Gave nearly one answer throughout {where}, including {runs.missed[runs.suspect].sum():,} "
            f"of the {runs.otherwise[runs.suspect].sum():,} items {otherwise}.",
        )
    # Where there is gold, it has had its say.
    compared = tallies[(tallies["others"] != NO_LABEL) & (tallies["gold"] == NO_LABEL)]
    shared, against = compared["count"].sum(), compared["count"][compared["others"] != whole.usual[0]].sum()
    unvaried = whole.same[0] == whole.size[0]
    if unvaried and shared >= FEWEST_UNVARIED and against >= CONTRADICTED_SHARE * shared:
        return Flag(
            "straight-lining",
            f"Answered {usual} for all {whole.size[0]:,} items. Another judge says otherwise on "
            f"{against:,} of the {shared:,} that they share; either may be wrong.",
        )
    return None


class Runs(NamedTuple):
    """Per stretch of a judge's work."""

    usual: NDArray[np.int64]  # their most frequent answer
    size: NDArray[np.int64]
    same: NDArray[np.int64]  # how often they gave it
    otherwise: NDArray[np.int64]  # how many items are known to deserve another
    missed: NDArray[np.int64]  # how many of those got it all the same

    @property
    def suspect(self) -> NDArray[np.bool_]:
        enough = np.maximum(FEWEST_MISSED, MISSED_SHARE * self.otherwise)
        return (self.same >= SAME_ANSWER * self.size) & (self.missed >= enough)


def _runs(tallies: NDArray[np.void], run: NDArray[np.int64]) -> Runs:
    answers, answer = numbered(tallies["answer"])
    runs = int(run.max()) + 1
    given = np.bincount(run * len(answers) + answer, tallies["count"], runs * len(answers))
    usual = answers[given.reshape(runs, -1).argmax(axis=1)]
    against = np.bincount(run, tallies["count"] * (tallies["firm"] & (tallies["others"] != usual[run])))
    trusted = against >= FIRM_PER_SPLIT * np.bincount(run, tallies["count"] * tallies["split"])
    firm = np.where(tallies["firm"] & trusted[run], tallies["others"], NO_LABEL)
    known = np.where(tallies["gold"] != NO_LABEL, tallies["gold"], firm)
    same, otherwise = tallies["answer"] == usual[run], (known != NO_LABEL) & (known != usual[run])
    sums = [np.bincount(run, tallies["count"] * which) for which in (True, same, otherwise, same & otherwise)]
    return Runs(usual, *np.array(sums, dtype=np.int64))
