"""95% intervals, from a Bayesian bootstrap over deals.

Each replicate gives every deal an exponentially distributed weight, the same at all tables. So games that share a
deal move together, and whatever luck they share is neither counted twice nor forgotten.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.stream import derive
from ludarium_training.arena.tally import group_sizes

REPLICATES = 2000
Floats = NDArray[np.float64]
Interval = tuple[float, float]


class Estimate(NamedTuple):
    value: float
    replicates: Floats

    @property
    def interval(self) -> Interval:
        low, high = np.quantile(self.replicates, (0.025, 0.975))
        return min(float(low), self.value), max(float(high), self.value)


class Bootstrap:
    def __init__(self, deals: int, seed: int) -> None:
        self.deals, self.seed, sizes = deals, seed, group_sizes(deals)
        generator = np.random.default_rng(derive(seed, "bootstrap"))
        self._imagined = generator.standard_exponential(REPLICATES)
        self.weights = generator.standard_exponential((REPLICATES, len(sizes)))
        """[replicates, groups]"""
        self.weighted_deals: Floats = self.weights @ sizes

    def mean(self, sums: Floats) -> Estimate:
        """The mean over deals of a number, given its sum in each group."""
        return Estimate(float(sums.sum() / self.deals), self.weights @ sums / self.weighted_deals)

    def share(self, sums: Floats, most: float = 1) -> Estimate:
        """The same for a number from 0 to `most`.

        A plain bootstrap is certain of an agent that won every game. So each replicate has one imagined deal more,
        wholly won in half of them and wholly lost in the rest. For single games, that is the exact mid-p interval.
        """
        imagined = self._imagined * most * (np.arange(REPLICATES) % 2)
        replicates = (self.weights @ sums + imagined) / (self.weighted_deals + self._imagined)
        return Estimate(min(float(sums.sum() / self.deals), most), replicates.clip(0, most))
