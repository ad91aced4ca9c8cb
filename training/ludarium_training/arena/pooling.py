"""The mean of a method over its training seeds."""

import math
from collections.abc import Sequence

import numpy as np

from ludarium_training.arena.bootstrap import Estimate, Interval, student_quantile


def over_seeds(seeds: Sequence[Estimate]) -> tuple[float, Interval]:
    """The mean, and an interval for what further seeds would average.

    Student's t over the seeds misses the luck that they all share, such as the anchor's. So the bootstrap's interval
    of the mean is added to it, in quadrature. With few seeds a bootstrap over them would be far too narrow.
    """
    values = [seed.value for seed in seeds]
    mean = Estimate(float(np.mean(values)), np.mean([seed.replicates for seed in seeds], axis=0))
    reach = student_quantile(len(seeds) - 1) * float(np.std(values, ddof=1)) / math.sqrt(len(seeds))
    below, above = (math.hypot(reach, end - mean.value) for end in mean.interval)
    return mean.value, (mean.value - below, mean.value + above)
