"""A 95% interval for a share of independent trials."""

from math import sqrt

from analytics.statistics.intervals import Z


def wilson_interval(successes: int, trials: int) -> tuple[float, float] | None:
    """Wilson (1927). Unlike the normal approximation, it keeps a width at 0% and 100%."""
    if not trials:
        return None
    centre = successes + Z**2 / 2
    spread = Z * sqrt(successes * (trials - successes) / trials + Z**2 / 4)
    low, high = (centre - spread) / (trials + Z**2), (centre + spread) / (trials + Z**2)
    return (low if successes else 0.0), (high if successes < trials else 1.0)
