"""From a name such as "ndcg@10" to its measure."""

import re

from analytics.measures import bpref, counts, judged, ndcg, precision, ranks, recall, sets
from analytics.measures.measure import Measure
from engines.refusal import Refusal

MEASURES: tuple[type[Measure], ...] = (
    precision.Precision,
    recall.Recall,
    recall.F1,
    ranks.AveragePrecision,
    ranks.ReciprocalRank,
    ndcg.NDCG,
    bpref.Bpref,
    recall.Success,
    ranks.RankBiasedPrecision,
    judged.Judged,
    sets.SetPrecision,
    sets.SetRecall,
    sets.SetF,
    precision.Gain,
    counts.Irrelevant,
    counts.Repeats,
    precision.UniquePrecision,
)
MAX_CUTOFF = 10_000

_BY_SYMBOL = {kind.symbol.lower(): kind for kind in MEASURES}
_NAME = re.compile(
    r"""(?P<symbol> \w+ ) \s*
        (?: \( \s* (?P<parameter> \w+ ) \s* = \s* (?P<setting> -? \d* \.? \d+ (?: e-\d+ )? ) \s* \) )?
        (?: @ \s* (?P<cutoff> .* ) )?""",
    re.ASCII | re.VERBOSE,
)


def parse(name: str) -> Measure:
    match = _NAME.fullmatch(name.strip().lower())
    kind = _BY_SYMBOL.get(match["symbol"]) if match else None
    if not match or not kind or match["parameter"] not in (None, *kind.parameters):
        known = ", ".join(_pattern(kind) for kind in MEASURES)
        raise Refusal(f'There is no measure "{name}". The measures are {known}.')
    settings = {match["parameter"]: float(match["setting"])} if match["parameter"] else {}
    return kind(_cutoff(kind, match["cutoff"]), **settings)


def _cutoff(kind: type[Measure], text: str | None) -> int | None:
    if text is None and kind.takes_cutoff != "always":
        return None
    if kind.takes_cutoff == "never":
        raise Refusal(f"{kind.symbol} scores the whole list and takes no cutoff: write {_pattern(kind)}.")
    if text is None or not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= MAX_CUTOFF:
        raise Refusal(f"{kind.symbol} takes a cutoff from 1 to {MAX_CUTOFF:,}, as in {kind.symbol}@10.")
    return int(text)


def _pattern(kind: type[Measure]) -> str:
    return kind().name + {"always": "@k", "optionally": "[@k]", "never": ""}[kind.takes_cutoff]
