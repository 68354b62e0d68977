"""Which pairs of engines to compare."""

from collections.abc import Sequence
from itertools import combinations

from engines.refusal import Refusal
from judging.models import Engine
from judging.text import fold


def choose_pairs(
    engines: Sequence[Engine], among: Sequence[str], candidate: str, baseline: str
) -> list[tuple[int, int]]:
    """Indexes of engines. Where a candidate or a baseline is named, the candidate comes first."""
    if len(engines) < 2:
        raise Refusal("A comparison needs two engines. Capture or import another engine’s lists.")
    names = [engine.name for engine in engines]
    chosen = list(dict.fromkeys(engine_index(name, engines) for name in among)) or list(range(len(names)))
    if candidate or baseline:
        firsts, seconds = (
            [engine_index(name, engines)] if name else chosen for name in (candidate, baseline)
        )
        pairs = [(a, b) for a in firsts for b in seconds if a != b]
    else:
        pairs = list(combinations(chosen, 2))
    if not pairs:
        raise Refusal(f"Choose two different engines. This study has: {', '.join(names)}.")
    return pairs


def engine_index(name: str, engines: Sequence[Engine]) -> int:
    names = [engine.name for engine in engines]
    if name in names:
        return names.index(name)
    alike = [index for index, known in enumerate(names) if fold(known) == fold(name)]
    if len(alike) != 1:
        raise Refusal(f"There is no engine “{name}”. This study has: {', '.join(names)}.")
    return alike[0]
