"""95% confidence intervals, from a Bayesian bootstrap over deals.

Each replicate gives every deal an exponentially distributed weight, the same in all lineups. So games that share a
deal move together, and whatever luck they share is neither counted twice nor forgotten.

A plain bootstrap knows only the outcomes that it has seen, so it is certain of an agent that won five deals of five.
Here each replicate also has one imagined deal. It is worked out twice, with that deal ending in two opposite ways,
and each limit of an interval comes from the way that pushes it outwards. If deals are wholly won or wholly lost, this
is the exact interval of Clopper and Pearson.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.stream import derive
from ludarium_training.arena.play.tally import group_sizes

REPLICATES = 2000
TAIL = 45
"""So many replicates lie at or beyond each limit. That is a little under 2.5%, as they are only a sample."""
Floats = NDArray[np.float64]
Interval = tuple[float, float]


class Estimate(NamedTuple):
    value: float
    replicates: Floats
    """[the two endings of the imagined deal, replicates]"""

    @property
    def interval(self) -> Interval:
        low = np.sort(self.replicates.min(axis=0))[TAIL - 1]
        high = np.sort(self.replicates.max(axis=0))[-TAIL]
        return min(float(low), self.value), max(float(high), self.value)

    def minus(self, other: "Estimate") -> "Estimate":
        """Replicate by replicate, so the luck that both share cancels."""
        return Estimate(self.value - other.value, self.replicates - other.replicates)

    def opposed(self) -> "Estimate":
        """Of a win share whose imagined deal is lost where another's is won."""
        return self._replace(replicates=self.replicates[::-1])


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    values, replicates = zip(*estimates, strict=True)
    return Estimate(float(np.mean(values)), np.mean(replicates, axis=0))


class Bootstrap:
    def __init__(self, deals: int, seed: int) -> None:
        self.deals = deals
        self.seed = seed
        self.sizes = group_sizes(deals)
        """[groups]: how many deals each has."""
        generator = np.random.default_rng(derive(seed, "bootstrap"))
        self.imagined = generator.standard_exponential(REPLICATES)
        """[replicates]: the weight of the imagined deal."""
        self.weights = generator.standard_exponential((REPLICATES, len(self.sizes)))
        """[replicates, groups]"""
        self.weighted_deals: Floats = self.weights @ self.sizes + self.imagined
        """[replicates]: the weight of all deals, the imagined one included."""

    def mean(self, sums: Floats, least: float = 0, most: float = 1) -> Estimate:
        """The mean over deals of a number from `least` to `most`, given its sum in each group."""
        replicates = (self.weights @ sums + np.outer((least, most), self.imagined)) / self.weighted_deals
        return Estimate(min(float(sums.sum() / self.deals), most), replicates.clip(least, most))
