"""The figures, side by side."""

from dataclasses import dataclass, field
from statistics import median

import numpy as np

from benchmarks.judging.javascript import Weight
from benchmarks.judging.load import Round
from benchmarks.judging.next_grid import Turn

PEER = "label-studio"


@dataclass
class Figures:
    """Each by contender."""

    saves: dict[str, list[Round]] = field(default_factory=dict)
    cycles: dict[str, list[Round]] = field(default_factory=dict)
    turns: dict[str, list[Turn]] = field(default_factory=dict)
    weights: dict[str, Weight] = field(default_factory=dict)


def lines(figures: Figures) -> list[str]:
    sections = {
        "Saves of a whole grid (medians of the rounds)": _load(figures.saves),
        "Cycles of claim and save (medians of the rounds)": _load(figures.cycles),
        "Key press to next grid painted": _turns(figures.turns),
        "JavaScript of the judging page": _weights(figures.weights),
    }
    return [line for title, rows in sections.items() if rows for line in ["", title, *rows]]


def describe(one: Round) -> str:
    return (
        f"{one.rate:.1f}/s: {len(one.saved):,} in {one.seconds:.1f} s, all found stored; "
        f"{len(one.errors)} errors; the researcher's page changed {one.updates} times; "
        f"the clients took {one.generator_seconds / one.seconds:.0%} of a core"
    )


def _load(contenders: dict[str, list[Round]]) -> list[str]:
    rates = {name: median(one.rate for one in rounds) for name, rounds in contenders.items()}
    rows = []
    for name, rounds in contenders.items():
        middle, slow = np.median([np.percentile(one.latencies, [50, 95]) for one in rounds], axis=0) * 1000
        ratio = f"  {rates[name] / rates[PEER]:.1f}x" if PEER in rates else ""
        rows.append(f"  {name:<13}{rates[name]:7.1f}/s{ratio}  median {middle:.0f} ms, 95th {slow:.0f} ms")
        rows += [f"    {describe(one)}" for one in rounds]
        rows += [f"    first error: {one.errors[0]}" for one in rounds if one.errors]
    return rows


def _turns(contenders: dict[str, list[Turn]]) -> list[str]:
    times = {name: [turn.milliseconds for turn in turns] for name, turns in contenders.items()}
    rows = []
    for name, values in times.items():
        ratio = f"  {median(times[PEER]) / median(values):.1f}x" if PEER in times else ""
        pictures = median(turn.pictures for turn in contenders[name])
        each = ", ".join(f"{value:.0f}" for value in values)
        rows.append(f"  {name:<13}{median(values):6.0f} ms{ratio}  {pictures:.0f} in view; median of {each}")
    return rows


def _weights(contenders: dict[str, Weight]) -> list[str]:
    return [
        f"  {name:<13}{weight.uncompressed:>11,} bytes, {weight.sent:,} as sent, in {weight.files} files"
        for name, weight in contenders.items()
    ]
