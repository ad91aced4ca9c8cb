"""What a learner is given: the decisions of one update, and minibatches of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ludarium_training.learning.returns import Floats
from ludarium_training.networks.base import Decisions, History
from ludarium_training.networks.distribution import sum_by_row

Indexes = NDArray[np.int64]


@dataclass(frozen=True)
class Outputs:
    """A network's policy and values for some decisions. Only legal actions have an entry, as in `Decisions`."""

    all_log_probs: Tensor
    """[entries]"""
    values: Tensor
    """[decisions]"""
    row: Tensor
    """[entries]: the decision that the entry belongs to."""
    played: Tensor
    """[decisions]: the entry of the action that was played."""

    @property
    def log_prob(self) -> Tensor:
        """[decisions]: of the action that was played."""
        return self.all_log_probs.index_select(0, self.played)

    @cached_property
    def _probs(self) -> Tensor:
        return self.all_log_probs.exp()

    def expectation(self, amounts: Tensor) -> Tensor:
        """[decisions]: the mean under this policy of an amount for each entry."""
        return sum_by_row(self._probs * amounts, self.row, len(self.values))

    def entropy(self) -> Tensor:
        """[decisions]"""
        return -self.expectation(self.all_log_probs)

    def kl(self, other: "Outputs") -> Tensor:
        """[decisions]: the exact KL divergence of this policy from another, KL(self || other)."""
        return self.expectation(self.all_log_probs - other.all_log_probs)


@dataclass(frozen=True)
class Samples:
    """A minibatch of the learner's decisions."""

    decisions: Decisions
    actions: Tensor
    """[decisions]: those that were played."""
    advantages: Tensor
    """[decisions]: estimated by GAE, and not normalised."""
    returns: Tensor
    """[decisions]: the targets for the value."""
    old: Outputs
    """What the network gave when it played."""
    remaining: float
    """The part of the run that is left, from 1 down to 0, for schedules."""
    history: History | None
    """For a recurrent network, what `Learner.evaluate` makes its memory from."""


@dataclass(frozen=True)
class Rollout:
    """The learner's decisions in one update."""

    advantages: Floats
    returns: Floats
    """The targets for the network's value. Without a central critic, they are `advantages + values`."""
    values: Floats
    """The critic's, from which the advantages were estimated."""
    remaining: float
    """The part of the run that is left, from 1 down to 0, for schedules."""
    _shuffled: Callable[[int], Iterator[Samples]]

    def __len__(self) -> int:
        return len(self.returns)

    def minibatches(self, size: int) -> Iterator[Samples]:
        """One epoch, shuffled, in minibatches of equal size, as near to `size` as may be.

        Every worker gets the same number of them. For a recurrent network, a seat's decisions in a game stay together.
        """
        return self._shuffled(size)
