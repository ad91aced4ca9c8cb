"""A rollout of a turn-based game: advantages run along each seat's own decisions."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from ludarium_training.ppo.network import Decisions

Indexes = NDArray[np.int64]
UNFINISHED, LAST = -1, -2
"""In place of a decision's successor: the rollout ended first, or the game did."""


class SeatBuffer(MaskableRolloutBuffer):
    """The learner's decisions in the order made, each linked to the next one of its seat in its game.

    A decision whose outcome the rollout did not reach is not trained on: its value is the bootstrap of the one before.
    Legal actions and their features stay ragged. Gamma is 1.
    """

    def __init__(
        self,
        buffer_size: int,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        device: torch.device | str,
        *,
        gae_lambda: float,
        gamma: float,
        n_envs: int,
        seats: int,
    ) -> None:
        assert observation_space.shape is not None
        capacity = buffer_size * n_envs
        self._observations = np.empty((capacity, *observation_space.shape), np.float32)
        self._latest = np.empty((n_envs, seats), np.int64)
        self._successors, self._actions, self._counts = np.empty((3, capacity), np.int64)
        self._entries, self._features = np.empty(0, np.int64), np.empty((0, 0), np.float32)
        self._values, self._log_probs, self._rewards, self._leads = np.empty((4, capacity), np.float32)
        self.rng = np.random.default_rng()
        super().__init__(buffer_size, observation_space, action_space, device, gae_lambda, gamma, n_envs)

    def reset(self) -> None:
        self._latest.fill(UNFINISHED)
        self._edges = [0]
        self._entries_used = 0

    def add_decisions(
        self,
        games: Indexes,
        seats: Indexes,
        decisions: Decisions,
        actions: Indexes,
        log_probs: NDArray[np.float32],
        values: NDArray[np.float32],
        leads: NDArray[np.float32],
    ) -> None:
        """At most one decision from each game. A seat is rewarded with every change in its `leads`."""
        span = slice(self._edges[-1], self._edges[-1] + len(games))
        indexes = np.arange(span.start, span.stop)
        self._edges.append(span.stop)
        observation, row, action, features = (tensor.cpu().numpy() for tensor in decisions)
        self._observations[span], self._actions[span], self._log_probs[span] = observation, actions, log_probs
        self._values[span], self._leads[span], self._successors[span] = values, leads, UNFINISHED
        self._counts[span] = np.bincount(row, minlength=len(games))
        self._add_entries(action, features)
        self._follow(self._latest[games, seats], indexes, leads)
        self._latest[games, seats] = indexes

    def _add_entries(self, actions: Indexes, features: NDArray[np.float32]) -> None:
        """The arrays are kept from rollout to rollout, since fresh memory of this size is slow to get."""
        start, stop = self._entries_used, self._entries_used + len(actions)
        if stop > len(self._entries):
            old_entries, old_features = self._entries[:start], self._features[:start].reshape(start, features.shape[1])
            self._entries = np.empty(stop * 3 // 2, np.int64)
            self._features = np.empty((len(self._entries), features.shape[1]), np.float32)
            self._entries[:start], self._features[:start] = old_entries, old_features
        self._entries[start:stop], self._features[start:stop], self._entries_used = actions, features, stop

    def end_games(self, games: Indexes, totals: NDArray[np.float32]) -> None:
        """`totals` [games, seats] is each seat's final lead and final reward together."""
        latest = self._latest[games].ravel()
        self._follow(latest, np.full(len(latest), LAST), totals.ravel())
        self._latest[games] = UNFINISHED

    def _follow(self, earlier: Indexes, successors: Indexes, leads: NDArray[np.float32]) -> None:
        exists = earlier != UNFINISHED
        earlier = earlier[exists]
        self._successors[earlier], self._rewards[earlier] = successors[exists], leads[exists] - self._leads[earlier]

    def finish(self) -> int:
        """Computes the advantages, and returns how many decisions there are to train on."""
        count = self._edges[-1]
        advantages = np.zeros(count, np.float32)
        for start, stop in zip(self._edges[-2::-1], self._edges[:0:-1], strict=True):
            successors = self._successors[start:stop]
            following = np.maximum(successors, 0)
            future = np.where(successors >= 0, self._values[following] + self.gae_lambda * advantages[following], 0)
            known = successors != UNFINISHED
            gains = np.where(known, self._rewards[start:stop], 0) + future - self._values[start:stop]
            advantages[start:stop] = np.where(known, gains, 0)
        self._trained = np.flatnonzero(self._successors[:count] != UNFINISHED)
        self.advantages, self.values = advantages[self._trained], self._values[self._trained]
        self.returns = self.advantages + self.values
        self._starts = self._counts[:count].cumsum() - self._counts[:count]
        return len(self._trained)

    def get(self, batch_size: int | None = None) -> Generator[MaskableRolloutBufferSamples, None, None]:  # type: ignore[override]
        """Minibatches of equal size, as near to `batch_size` as may be. Their observations are `Decisions`."""
        count = len(self._trained)
        for chosen in np.array_split(self.rng.permutation(count), max(1, round(count / max(2, batch_size or count)))):
            indexes = self._trained[chosen]
            counts = self._counts[indexes]
            row = np.repeat(np.arange(len(indexes)), counts)
            entries = np.arange(len(row)) + (self._starts[indexes] - (counts.cumsum() - counts))[row]
            observation, features = self._observations.take(indexes, axis=0), self._features.take(entries, axis=0)
            arrays: list[NDArray[Any]] = [observation, row, self._entries[entries], features]
            decisions: Any = Decisions(*map(self._tensor, arrays))
            rest: list[NDArray[Any]] = [self._actions[indexes], self.values[chosen], self._log_probs[indexes]]
            rest += [self.advantages[chosen], self.returns[chosen], np.empty(0)]
            yield MaskableRolloutBufferSamples(decisions, *map(self._tensor, rest))

    def _tensor(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)
