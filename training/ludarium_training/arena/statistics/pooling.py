"""The mean of a method over its training seeds."""

import math
from collections.abc import Sequence

import numpy as np

from ludarium_training.arena.statistics.bootstrap import Interval


def student_quantile(freedom: int) -> float:
    """The point that Student's t exceeds 2.5% of the time.

    With t = sqrt(freedom) * tan(angle), the angle's density is a power of its cosine, which is integrated here.
    """
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))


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
