"""The mean of a method over its training seeds, and whether two such means differ."""

import math
from collections.abc import Sequence

import numpy as np

from ludarium_training.arena.statistics.bootstrap import Floats, Interval
from ludarium_training.arena.statistics.comparisons import LEVEL, Comparison

_ANGLES = np.linspace(0, math.pi / 2, 20_001)
AS_GOOD_AS_NORMAL = 1000
"""Degrees of freedom."""


def _student_mass(freedom: int) -> Floats:
    """With t = sqrt(freedom) * tan(angle), the angle's density is a power of its cosine. This is its integral."""
    return np.cumsum(np.cos((_ANGLES[1:] + _ANGLES[:-1]) / 2) ** (freedom - 1))


def student_quantile(freedom: int, within: float = 0.95) -> float:
    """The distance from 0 within which Student's t lies for this share of the time."""
    mass = _student_mass(freedom)
    return math.sqrt(freedom) * math.tan(np.interp(within * mass[-1], mass, _ANGLES[1:]))


def student_p(t: float, freedom: int) -> float:
    """The chance that Student's t lies further from 0 than this."""
    mass = _student_mass(freedom)
    return 1 - float(np.interp(math.atan(abs(t) / math.sqrt(freedom)), _ANGLES, np.append(0, mass / mass[-1])))


def over_seeds(
    values: Sequence[float], intervals: Sequence[Sequence[float]], limits: Interval = (-math.inf, math.inf)
) -> tuple[float, Interval]:
    """The mean of each seed's value, and an interval within `limits` for what further seeds would average.

    Student's t over the seeds misses the luck that they all share, as they play the same deals. So the mean of their
    own intervals is added to it, in quadrature. With few seeds a bootstrap over them would be far too narrow.
    """
    mean = float(np.mean(values))
    reach = student_quantile(len(values) - 1) * float(np.std(values, ddof=1)) / math.sqrt(len(values))
    below, above = (math.hypot(reach, end - mean) for end in np.mean(intervals, axis=0))
    return mean, (max(mean - below, limits[0]), min(mean + above, limits[1]))


def worst_of(values: Sequence[float], intervals: Sequence[Interval], seeds: int) -> tuple[float, Interval]:
    """The lowest of several win shares, each of so many seeds, and an interval for the lowest of the true ones.

    The upper limit fails if that of any one does, so each is widened to a share of the error rate (Bonferroni).
    """
    freedom = seeds - 1 or AS_GOOD_AS_NORMAL
    wider = student_quantile(freedom, 1 - LEVEL / len(values)) / student_quantile(freedom)
    highs = (value + wider * (high - value) for value, (_, high) in zip(values, intervals, strict=True))
    return min(values), (min(low for low, _ in intervals), min(1.0, *highs))


def _welch(methods: Sequence[Sequence[float]], reach_of_deals: float) -> tuple[float, int]:
    """The standard error of the gap between two means over seeds, and its degrees of freedom.

    With few seeds Satterthwaite's estimate of those is too often too high. So it counts the fewer, and is rounded down.
    """
    parts = [(float(np.var(seeds, ddof=1)) / len(seeds), min(map(len, methods)) - 1) for seeds in methods]
    parts.append((max(reach_of_deals / student_quantile(AS_GOOD_AS_NORMAL), 1e-9) ** 2, AS_GOOD_AS_NORMAL))
    total = sum(variance for variance, _ in parts)
    return math.sqrt(total), max(1, int(total**2 / sum(variance**2 / count for variance, count in parts)))


def between_methods(ones: Sequence[float], others: Sequence[float], on_these_deals: Comparison) -> Comparison:
    """Welch's test of two methods' seeds, with one more source of error: the deals, which all the seeds share.

    `on_these_deals` compares the two means as if these seeds were the only ones. It must be significant too.
    """
    gap = on_these_deals.gap
    below, above = (_welch((ones, others), abs(end - gap)) for end in on_these_deals.interval)
    error, freedom = below if gap > 0 else above
    p_value = max(on_these_deals.p_value, student_p(gap / error, freedom))
    low, high = gap - below[0] * student_quantile(below[1]), gap + above[0] * student_quantile(above[1])
    return Comparison(gap, (low, high) if p_value < LEVEL else (min(low, 0.0), max(high, 0.0)), p_value)
