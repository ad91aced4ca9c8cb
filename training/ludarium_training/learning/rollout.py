"""The learner's decisions of one update, and the minibatches that are made of them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ludarium import Game
from ludarium_training.learning.returns import LAST, UNFINISHED, Floats, advantages
from ludarium_training.networks.base import Decisions

Indexes = NDArray[np.int64]


class Samples(NamedTuple):
    """A minibatch, for the learner's `judge`. The log-probabilities and values are those from when it acted."""

    decisions: Decisions
    actions: Tensor
    values: Tensor
    log_probs: Tensor
    advantages: Tensor
    returns: Tensor


class Rollout:
    """Decisions in the order made, each linked to the next one of its seat in its game.

    A decision whose outcome the rollout did not reach is not trained on: its value is the bootstrap of the one before.
    Legal actions and their features stay ragged. The arrays are reused, since fresh memory of this size is slow to get.
    """

    def __init__(self, game: Game, games: int, steps: int, device: torch.device) -> None:
        capacity = games * steps
        self._device = device
        self._observations = np.empty((capacity, 0), np.float32)
        self._latest = np.empty((games, game.num_players), np.int64)
        self._successors, self._actions, self._counts = np.empty((3, capacity), np.int64)
        self._values, self._log_probs, self._rewards, self._earned = np.empty((4, capacity), np.float32)
        self._entries = np.empty(0, np.int64)
        self._features = np.empty((0, 0), np.float32)

    def begin(self, rng: np.random.Generator, remaining: float) -> None:
        """`rng` makes all of this update's draws. `remaining` is the part of the run that is left, for schedules."""
        self.rng = rng
        self.remaining = remaining
        self._latest.fill(UNFINISHED)
        self._edges = [0]
        self._entries_used = 0

    def add_decisions(
        self,
        games: Indexes,
        seats: Indexes,
        decisions: Decisions,
        actions: Indexes,
        log_probs: Floats,
        values: Floats,
        earned: Floats,
    ) -> None:
        """At most one decision from each game. A seat is rewarded with every change in what it has `earned`."""
        span = slice(self._edges[-1], self._edges[-1] + len(games))
        indexes = np.arange(span.start, span.stop)
        self._edges.append(span.stop)
        observation, row, action, features = (tensor.cpu().numpy() for tensor in decisions)
        if not self._observations.size:  # only the judge knows how much of an observation is kept
            self._observations = np.empty((len(self._observations), observation.shape[1]), np.float32)
        self._observations[span] = observation
        self._actions[span] = actions
        self._log_probs[span] = log_probs
        self._values[span] = values
        self._earned[span] = earned
        self._successors[span] = UNFINISHED
        self._counts[span] = np.bincount(row, minlength=len(games))
        self._add_entries(action, features)
        self._link(self._latest[games, seats], indexes, earned)
        self._latest[games, seats] = indexes

    def _add_entries(self, actions: Indexes, features: Floats) -> None:
        start, stop = self._entries_used, self._entries_used + len(actions)
        if stop > len(self._entries):
            old_entries, old_features = self._entries[:start], self._features[:start].reshape(start, features.shape[1])
            self._entries = np.empty(3 * stop, np.int64)  # memory costs nothing until it is written
            self._features = np.empty((len(self._entries), features.shape[1]), np.float32)
            self._entries[:start], self._features[:start] = old_entries, old_features
        self._entries[start:stop], self._features[start:stop] = actions, features
        self._entries_used = stop

    def end_games(self, games: Indexes, earned: Floats) -> None:
        """`earned` is [games, seats]."""
        latest = self._latest[games].ravel()
        self._link(latest, np.full(len(latest), LAST), earned.ravel())
        self._latest[games] = UNFINISHED

    def _link(self, earlier: Indexes, successors: Indexes, earned: Floats) -> None:
        exists = earlier != UNFINISHED
        earlier = earlier[exists]
        self._successors[earlier] = successors[exists]
        self._rewards[earlier] = earned[exists] - self._earned[earlier]

    def finish(self, gae_lambda: float) -> None:
        """Computes the advantages and returns of the decisions that can be trained on."""
        count = self._edges[-1]
        self._trained = np.flatnonzero(self._successors[:count] != UNFINISHED)
        estimates = advantages(self._rewards, self._values, self._successors, self._edges, gae_lambda)
        self.advantages = estimates[self._trained]
        self.values = self._values[self._trained]
        self.returns = self.advantages + self.values
        self._starts = self._counts[:count].cumsum() - self._counts[:count]

    def __len__(self) -> int:
        return len(self._trained)

    def minibatches(self, size: int) -> Iterator[Samples]:
        """One epoch, shuffled, in minibatches of equal size, as near to `size` as may be."""
        for chosen in np.array_split(self.rng.permutation(len(self)), max(1, round(len(self) / size))):
            indexes = self._trained[chosen]
            played = self._actions[indexes], self.values[chosen], self._log_probs[indexes]
            targets = self.advantages[chosen], self.returns[chosen]
            yield Samples(self._decisions(indexes), *self._tensors(*played, *targets))

    def _decisions(self, indexes: Indexes) -> Decisions:
        counts = self._counts[indexes]
        row = np.repeat(np.arange(len(indexes)), counts)
        entries = np.arange(len(row)) + (self._starts[indexes] - (counts.cumsum() - counts)).take(row)
        observation = self._observations.take(indexes, axis=0)
        features = self._features.take(entries, axis=0)
        return Decisions(*self._tensors(observation, row, self._entries.take(entries), features))

    def _tensors(self, *arrays: NDArray[Any]) -> list[Tensor]:
        return [torch.from_numpy(array).to(self._device) for array in arrays]
