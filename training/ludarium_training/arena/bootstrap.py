"""95% intervals, from a Bayesian bootstrap over deals.

Each replicate gives every deal an exponentially distributed weight, the same at all tables. So games that share a
deal move together, and whatever luck they share is neither counted twice nor forgotten.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.stream import derive
from ludarium_training.arena.tally import group_sizes

REPLICATES = 2000
NORMAL_QUANTILE = NormalDist().inv_cdf(0.975)
Floats = NDArray[np.float64]
Interval = tuple[float, float]


class Estimate(NamedTuple):
    value: float
    replicates: Floats

    @property
    def interval(self) -> Interval:
        low, high = np.quantile(self.replicates, (0.025, 0.975))
        return min(float(low), self.value), max(float(high), self.value)


def student_quantile(freedom: int) -> float:
    """The point that Student's t exceeds 2.5% of the time.

    With t = sqrt(freedom) * tan(angle), the angle's density is a power of its cosine, which is integrated here.
    """
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))


class Bootstrap:
    def __init__(self, deals: int, seed: int) -> None:
        self.deals, self.seed, sizes = deals, seed, group_sizes(deals)
        generator = np.random.default_rng(derive(seed, "bootstrap"))
        self._imagined = generator.standard_exponential(REPLICATES)
        self.weights = generator.standard_exponential((REPLICATES, len(sizes)))
        """[replicates, groups]"""
        self.weighted_deals: Floats = self.weights @ sizes
        count = max(len(sizes), 2)
        self._widening = math.sqrt((count + 1) / (count - 1)) * student_quantile(count - 1) / NORMAL_QUANTILE

    def widened(self, value: float, replicates: Floats) -> Estimate:
        """On few deals a bootstrap is too narrow. This stretches it to about the width of Student's interval."""
        return Estimate(float(value), value + self._widening * (replicates - value))

    def mean(self, sums: Floats) -> Estimate:
        """The mean over deals of a number, given its sum in each group."""
        return self.widened(sums.sum() / self.deals, self.weights @ sums / self.weighted_deals)

    def share(self, sums: Floats, most: float = 1) -> Estimate:
        """The same for a number from 0 to `most`.

        A plain bootstrap is certain of an agent that won every game. So each replicate has one imagined deal more,
        wholly won in half of them and wholly lost in the rest. For single games, that is the exact mid-p interval.
        """
        imagined = self._imagined * most * (np.arange(REPLICATES) % 2)
        replicates = (self.weights @ sums + imagined) / (self.weighted_deals + self._imagined)
        return Estimate(min(float(sums.sum() / self.deals), most), replicates.clip(0, most))
