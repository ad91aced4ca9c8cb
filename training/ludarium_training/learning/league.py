"""Who sits in each seat of the games in training: the learner, one of its past selves, or a fixed agent."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

import ludarium
from ludarium.agents.seating import AnswerError, decide
from ludarium_training.learning.config import Config
from ludarium_training.learning.learner import compiles
from ludarium_training.learning.state import copy_into, flattened, numbered
from ludarium_training.networks.agent import NetworkAgent
from ludarium_training.networks.base import Judge, Network
from ludarium_training.networks.fused import fastest_judge
from ludarium_training.networks.loading import Tensors
from ludarium_training.networks.scorers import check_names

LEARNER, POOL, RANDOM, FIRST_FIXED = range(4)
"""Who makes a decision. The fixed opponents follow, in the config's order."""

Seeds = Callable[[int], int]
"""Gives each of those its seed."""


class League:
    """In each game one seat is the learner's, and each other seat is drawn by the config's shares.

    Each update draws one past self. It plays the pool's seats in all games or, with `pool_per_game`, in those that are
    dealt during that update. So few are in play at a time, and each decides for many games at once.
    """

    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        self._game = game
        self._network = network
        self._config = config.opponents
        self._trust = config.trust
        self._compiles = compiles(config)
        check_names(self._config.random_kinds, "kind of action", game.action_layout)
        self._names = ["random", *(one.agent for one in self._config.fixed)]
        self.players = np.zeros((config.ppo.games, game.num_players), np.int64)
        self._explorers = np.zeros(self.players.shape, np.bool_)
        self.pool = [self._snapshot()]
        """From the oldest. One that is too old to be drawn stays until its games have ended."""
        self.past_selves = np.zeros(config.ppo.games, np.int64)
        """For each game, its place in the pool."""
        self._drawn = 0
        self.set_progress(0.0)

    def _snapshot(self) -> Judge:
        return fastest_judge(copy.deepcopy(self._network).eval(), False, compiled=self._compiles)

    @property
    def has_fixed(self) -> bool:
        """Whether any opponent plays whose own state cannot be saved."""
        return bool(self._config.fixed or (self._config.random_kinds and self._config.random_share))

    def renew_fixed(self, seeds: Seeds) -> None:
        """Makes the fixed opponents afresh. Called at each checkpoint, since their own state cannot be saved."""
        self.fixed = [
            ludarium.agent(name, self._game, seeds(player), trust=self._trust)
            for player, name in enumerate(self._names, RANDOM)
        ]
        for agent in self.fixed:
            if isinstance(agent, NetworkAgent):
                agent.judge = fastest_judge(agent.network, False, compiled=self._compiles)

    def draw_past_self(self, rng: np.random.Generator) -> None:
        choices = min(len(self.pool), self._config.pool_size)
        self._drawn = len(self.pool) - choices + int(rng.integers(choices))
        if not self._config.pool_per_game:
            self.past_selves[:] = self._drawn

    def after_update(self, updates: int) -> None:
        if updates % self._config.snapshot_every == 0:
            self.pool.append(self._snapshot())
        too_old = max(0, len(self.pool) - self._config.pool_size)
        if self._config.pool_per_game:
            too_old = min(too_old, int(self.past_selves.min()))
            self.past_selves -= too_old
        del self.pool[:too_old]

    def set_progress(self, done: float) -> None:
        """Sets the shares for the games that are dealt from now on, when this part of the run is done."""
        factor = min(1.0, done / self._config.ramp) if self._config.ramp else 1.0
        shares = [self._config.pool, 0, *(factor * one.share for one in self._config.fixed)]
        self._thresholds = np.cumsum([max(0.0, 1 - sum(shares)), *shares])[:-1]

    def seat(self, rows: NDArray[np.int64], rng: np.random.Generator) -> None:
        """Draws the players of new games."""
        shape = (len(rows), self._game.num_players)
        self.players[rows] = np.searchsorted(self._thresholds, rng.random(shape), side="right")
        self.players[rows, rng.integers(shape[1], size=shape[0])] = LEARNER
        self._explorers[rows] = rng.random(shape) < self._config.random_share
        self.past_selves[rows] = self._drawn

    def deciders(self, step: ludarium.Step) -> NDArray[np.int64]:
        """Who makes each game's next decision. An exploring seat leaves those of `random_kinds` to chance."""
        to_move = np.arange(len(self.players)), step.seat
        players: NDArray[np.int64] = self.players[to_move]
        for kind in self._config.random_kinds:
            exploring = self._explorers[to_move] & (players <= POOL)
            players[exploring & step.action_mask[:, self._game.action_layout[kind]].any(axis=1)] = RANDOM
        return players

    def fixed_actions(self, view: ludarium.View, deciders: NDArray[np.int64]) -> NDArray[np.int64]:
        """With 0 where the learner or a past self decides."""
        try:
            return decide(view, self.fixed, deciders - RANDOM)
        except AnswerError as error:
            raise ValueError(f"the opponent {self._names[error.agent]} {error.problem}") from None

    def state_dict(self) -> Tensors:
        seats: dict[str, NDArray[Any]] = {"tables/players": self.players, "tables/explorers": self._explorers}
        if self._config.pool_per_game:
            seats["tables/past_selves"] = self.past_selves
        pool = flattened("pool", enumerate(judge.network.state_dict() for judge in self.pool))
        return {name: torch.from_numpy(one) for name, one in seats.items()} | pool

    def load_state_dict(self, tensors: Tensors) -> None:
        self.pool = [self._snapshot() for _ in numbered("pool", tensors) or [0]]
        copy_into(self.state_dict(), tensors)
        if not np.isin(self.players, range(FIRST_FIXED + len(self._config.fixed))).all():
            raise ValueError("tables/players: names an opponent that the config does not have")
        if not np.isin(self.past_selves, range(len(self.pool))).all():
            raise ValueError("tables/past_selves: names one that the pool does not have")
