"""The games in progress during training: who sits where, and how to find them again after a restart."""

import numpy as np
from numpy.typing import NDArray

import ludarium
from ludarium.core.stream import derive, numbered_seeds
from ludarium.core.wording import unknown
from ludarium_training.ppo.config import OpponentsConfig

LEARNER, POOL, RANDOM, FIRST_FIXED = range(4)
"""Who makes a decision. The fixed opponents follow, in the config's order."""


def actions_of_kind(game: ludarium.Game, kind: str) -> slice:
    if kind not in game.action_layout:
        raise ValueError(unknown("kind of action", kind, game.action_layout))
    return game.action_layout[kind]


class Tables:
    """In each game one seat is the learner's, and each other seat is drawn by the config's shares.

    A game is remembered as its deal and its actions, which no change to the engine's records can outdate.
    """

    def __init__(self, game: ludarium.Game, size: int, opponents: OpponentsConfig, seed: int, *, record: bool) -> None:
        self.game, self.batch = game, ludarium.batch(game, size, record=record)
        self._key, self._opponents = derive(seed, "training"), opponents
        self.set_progress(0.0)
        self._random_kinds = [actions_of_kind(game, kind) for kind in opponents.random_kinds]
        self._numbers = np.arange(size) - size  # of each row's deal, in the run's series
        self._players = np.zeros((size, game.num_players), np.int64)
        self._explorers = np.zeros((size, game.num_players), np.bool_)
        self._history = np.zeros((size, 64), np.int32)
        self._lengths = np.zeros(size, np.int64)
        self._rows = np.arange(size)

    def set_progress(self, done: float) -> None:
        """Sets the shares for the games that are dealt from now on, when this part of the run is done."""
        opponents = self._opponents
        factor = min(1.0, done / opponents.ramp) if opponents.ramp else 1.0
        shares = [opponents.pool, 0, *(factor * one.share for one in opponents.fixed)]
        self._thresholds = np.cumsum([max(0.0, 1 - sum(shares)), *shares])[:-1]

    def deal(self, rng: np.random.Generator, rows: NDArray[np.int64] | None = None) -> None:
        rows = self._rows if rows is None else rows
        shape = (len(rows), self.game.num_players)
        self._players[rows] = np.searchsorted(self._thresholds, rng.random(shape), side="right")
        self._players[rows, rng.integers(shape[1], size=shape[0])] = LEARNER
        self._explorers[rows] = rng.random(shape) < self._opponents.random_share
        self._numbers[rows] += len(self._rows)
        self._lengths[rows] = 0
        self.step = self.batch.reset(deals=numbered_seeds(self._key, self._numbers[rows]), rows=rows)

    def deciders(self) -> NDArray[np.int64]:
        """Who makes each game's next decision."""
        players: NDArray[np.int64] = self._players[self._rows, self.step.seat]
        for span in self._random_kinds:
            exploring = self._explorers[self._rows, self.step.seat] & (players <= POOL)
            players[exploring & self.step.action_mask[:, span].any(axis=1)] = RANDOM
        return players

    def play(self, actions: NDArray[np.int64]) -> ludarium.Step:
        """Finished games wait for `deal`."""
        self.step = self.batch.step(actions)
        if self._lengths.max() == self._history.shape[1]:
            self._history = np.concatenate([self._history, np.zeros_like(self._history)], axis=1)
        self._history[self._rows, self._lengths] = actions
        self._lengths += 1
        return self.step

    def lengths(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._lengths[rows]

    def leads(self) -> NDArray[np.float32]:
        """[games, seats]: each seat's true score so far less the others' mean, on the `margin` reward's scale."""
        points, players = self.batch._points(), self.game.num_players
        lead = (points * players - points.sum(axis=1, keepdims=True)) / (players - 1)
        return np.asarray(lead / self.game._definition.margin_scale, np.float32)

    _SAVED = ("numbers", "players", "explorers", "history", "lengths")

    def saved(self) -> dict[str, NDArray[np.generic]]:
        return {name: getattr(self, f"_{name}") for name in self._SAVED}

    def restore(self, saved: dict[str, NDArray[np.generic]]) -> None:
        for name in self._SAVED:
            setattr(self, f"_{name}", saved[name].copy())
        self.step = self.batch.reset(deals=numbered_seeds(self._key, self._numbers))
        for move in range(self._lengths.max()):
            rows = np.flatnonzero(self._lengths > move)
            self.step = self.batch.step(self._history[rows, move], rows)
