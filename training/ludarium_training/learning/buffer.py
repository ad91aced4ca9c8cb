"""Keeps the learner's decisions as they are made, and makes a `Rollout` of them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ludarium_training.learning.returns import LAST, UNFINISHED, Floats, advantages
from ludarium_training.learning.rollout import Indexes, Outputs, Rollout, Samples
from ludarium_training.networks.base import Decisions, Events, History, tensors
from ludarium_training.networks.inputs import Verdict


class _Rows:
    """Arrays with the same rows, which are added at their end. Their memory is reused, since fresh is slow to get."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._arrays: list[NDArray[Any]] = []
        self.count = 0

    def add(self, *given: torch.Tensor) -> None:
        parts = [tensor.cpu().numpy() for tensor in given]
        start, stop = self.count, self.count + len(parts[0])
        if stop > self._room or not self._arrays:
            self._room = self._room if stop <= self._room else 3 * stop  # memory costs nothing until it is written
            larger = [np.empty((self._room, *part.shape[1:]), part.dtype) for part in parts]
            for array, old in zip(larger, self._arrays, strict=False):
                array[:start] = old[:start]
            self._arrays = larger
        for array, part in zip(self._arrays, parts, strict=True):
            array[start:stop] = part
        self.count = stop

    def take(self, indexes: Indexes) -> list[NDArray[Any]]:
        return [array.take(indexes, axis=0) for array in self._arrays]


class _Ragged:
    """Any number of rows for each decision."""

    def __init__(self, decisions: int) -> None:
        self.rows = _Rows(decisions)
        self._counts, self._starts = np.empty((2, decisions), np.int64)

    def add(self, span: slice, row: torch.Tensor, *given: torch.Tensor) -> Indexes:
        """Returns where the rows of each of these decisions begin in `given`."""
        counts = np.bincount(row.cpu().numpy(), minlength=span.stop - span.start)
        firsts: Indexes = counts.cumsum() - counts
        self._counts[span] = counts
        self._starts[span] = self.rows.count + firsts
        self.rows.add(*given)
        return firsts

    def take(self, decisions: Indexes) -> list[NDArray[Any]]:
        """Where each decision's rows begin, the decision of each row, and then the arrays."""
        counts = self._counts[decisions]
        firsts = counts.cumsum() - counts
        row = np.repeat(np.arange(len(decisions)), counts)
        return [firsts, row, *self.rows.take(np.arange(len(row)) + (self._starts[decisions] - firsts).take(row))]


def by_time(sequences: Indexes) -> tuple[Indexes, list[int]]:
    """For decisions that stand sequence by sequence: their order in a `History`, and its `sizes`."""
    starts = np.flatnonzero(np.diff(sequences, prepend=-1))
    lengths = np.diff(starts, append=len(sequences))
    times = np.arange(len(sequences)) - starts.repeat(lengths)
    return np.lexsort((-lengths.repeat(lengths), times)), np.bincount(times).tolist()


class Buffer:
    """Decisions in the order made, each linked to the next one of its seat in its game.

    A decision whose outcome the rollout did not reach is not trained on: its value is the bootstrap of the one before.
    """

    def __init__(self, games: int, seats: int, steps: int, device: torch.device) -> None:
        capacity = games * steps
        self._device = device
        self._latest = np.empty((games, seats), np.int64)
        self._successors, self._sequences, self._choices = np.empty((3, capacity), np.int64)
        self._values, self._rewards, self._earned = np.empty((3, capacity), np.float32)
        self._observations, self._memories = _Rows(capacity), _Rows(capacity)
        self._entries, self._events = _Ragged(capacity), _Ragged(capacity)

    def begin(self) -> None:
        self._latest.fill(UNFINISHED)
        self._edges = [0]
        for rows in (self._observations, self._memories, self._entries.rows, self._events.rows):
            rows.count = 0

    def add_decisions(self, games: Indexes, seats: Indexes, verdict: Verdict, chosen: Indexes, earned: Floats) -> None:
        """At most one from each game. `chosen` are entries. A seat is paid each change in what it has `earned`."""
        span = slice(self._edges[-1], self._edges[-1] + len(games))
        indexes, earlier = np.arange(span.start, span.stop), self._latest[games, seats]
        self._edges.append(span.stop)
        observation, row, action, features = verdict.decisions
        self._observations.add(observation)
        self._choices[span] = chosen - self._entries.add(span, row, action, features, verdict.log_probs)
        self._values[span] = verdict.values.cpu().numpy()
        self._earned[span] = earned
        self._successors[span] = UNFINISHED
        if history := verdict.history:
            self._events.add(span, history.events.row, history.events.values)
            self._memories.add(history.memory, history.events.seat)
            self._sequences[span] = np.where(earlier == UNFINISHED, indexes, self._sequences[earlier])
        self._link(earlier, indexes, earned)
        self._latest[games, seats] = indexes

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

    @property
    def values(self) -> Floats:
        """The network's, for all decisions."""
        return self._values[: self._edges[-1]]

    @property
    def trained(self) -> Indexes:
        """The decisions that can be trained on."""
        return np.flatnonzero(self._successors[: self._edges[-1]] != UNFINISHED)

    def rollout(
        self,
        corrected: Floats | None,
        gae_lambda: float,
        rng: np.random.Generator,
        remaining: float,
        lengths: Sequence[int],
    ) -> Rollout:
        """`corrected` are any critic's values, for all decisions. `lengths` are those of all workers' rollouts.

        The returns bootstrap from the network's own values. From a critic's corrected ones, the network would learn
        each correction while the critic kept it too, and their sum would swing ever wider.
        """
        trained, values = self.trained, self.values
        estimates = advantages(self._rewards, values, self._successors, self._edges, gae_lambda)
        returns = estimates + values
        if corrected is not None:
            values = corrected
            estimates = advantages(self._rewards, values, self._successors, self._edges, gae_lambda)

        def shuffled(size: int) -> Iterator[Samples]:
            for part in np.array_split(self._shuffled(trained, rng), minibatch_count(lengths, size)):
                yield self._samples(part, estimates, returns, remaining)

        return Rollout(estimates[trained], returns[trained], values[trained], remaining, shuffled)

    def _shuffled(self, trained: Indexes, rng: np.random.Generator) -> Indexes:
        """For a recurrent network, whole sequences are shuffled. One that a minibatch cuts becomes two."""
        if not self._memories.count:
            return trained[rng.permutation(len(trained))]
        return trained[np.argsort(rng.permutation(self._edges[-1])[self._sequences[trained]], kind="stable")]

    def _samples(self, indexes: Indexes, estimates: Floats, returns: Floats, remaining: float) -> Samples:
        device, history = self._device, None
        if self._memories.count:
            order, sizes = by_time(self._sequences[indexes])
            indexes = indexes[order]
            memory, seat = tensors(device, *self._memories.take(indexes))
            row, values = tensors(device, *self._events.take(indexes)[1:])
            history = History(Events(row, values, seat), memory[: sizes[0]], sizes)
        firsts, row, action, features, log_probs = tensors(device, *self._entries.take(indexes))
        choices, values, *targets = tensors(
            device, self._choices[indexes], self._values[indexes], estimates[indexes], returns[indexes]
        )
        (observation,) = tensors(device, *self._observations.take(indexes))
        old = Outputs(log_probs, values, row, firsts + choices)
        actions = action.index_select(0, old.played)
        return Samples(
            Decisions(observation, row, action, features), actions, targets[0], targets[1], old, remaining, history
        )


def minibatch_count(lengths: Sequence[int], size: int) -> int:
    """For rollouts of these lengths, which must all take as many steps. No minibatch is left with one decision."""
    return max(1, min(round(sum(lengths) / len(lengths) / size), min(lengths) // 2))
