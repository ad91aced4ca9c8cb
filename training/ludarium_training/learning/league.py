"""Who sits in each seat of the games in training: the learner, one of its past selves, or a fixed agent."""

import copy
from collections import deque
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray

import ludarium
from ludarium.agents.seating import AnswerError, decide
from ludarium_training.learning.config import Config
from ludarium_training.learning.state import check_shapes, flattened, numbered
from ludarium_training.networks.agent import NetworkAgent
from ludarium_training.networks.base import Network
from ludarium_training.networks.loading import Tensors
from ludarium_training.networks.scorers import check_names

LEARNER, POOL, RANDOM, FIRST_FIXED = range(4)
"""Who makes a decision. The fixed opponents follow, in the config's order."""

Seeds = Callable[[int], int]
"""Gives each of those its seed."""


class League:
    """In each game one seat is the learner's, and each other seat is drawn by the config's shares."""

    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        self._game = game
        self._network = network
        self._config = config.opponents
        self._trust = config.trust
        check_names(self._config.random_kinds, "kind of action", game.action_layout)
        self._names = ["random", *(one.agent for one in self._config.fixed)]
        self.players = np.zeros((config.ppo.games, game.num_players), np.int64)
        self._explorers = np.zeros(self.players.shape, np.bool_)
        self._pool = deque([self._snapshot()], self._config.pool_size)
        self._past_self = copy.deepcopy(network).eval()
        self.set_progress(0.0)

    def _snapshot(self) -> Tensors:
        return {name: tensor.detach().clone() for name, tensor in self._network.state_dict().items()}

    def renew_fixed(self, seeds: Seeds) -> None:
        """Makes the fixed opponents afresh. Called at each checkpoint, since their own state cannot be saved."""
        self.fixed = [
            ludarium.agent(name, self._game, seeds(player), trust=self._trust)
            for player, name in enumerate(self._names, RANDOM)
        ]

    def draw_past_self(self, rng: np.random.Generator, seeds: Seeds) -> None:
        self._past_self.load_state_dict(self._pool[rng.integers(len(self._pool))])
        self._pool_agent = NetworkAgent(self._past_self, seeds(POOL))

    def after_update(self, updates: int) -> None:
        if updates % self._config.snapshot_every == 0:
            self._pool.append(self._snapshot())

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

    def deciders(self, step: ludarium.Step) -> NDArray[np.int64]:
        """Who makes each game's next decision. An exploring seat leaves those of `random_kinds` to chance."""
        to_move = np.arange(len(self.players)), step.seat
        players: NDArray[np.int64] = self.players[to_move]
        for kind in self._config.random_kinds:
            exploring = self._explorers[to_move] & (players <= POOL)
            players[exploring & step.action_mask[:, self._game.action_layout[kind]].any(axis=1)] = RANDOM
        return players

    def actions(self, view: ludarium.View, deciders: NDArray[np.int64], learner: ludarium.Agent) -> NDArray[np.int64]:
        try:
            return decide(view, [learner, self._pool_agent, *self.fixed], deciders)
        except AnswerError as error:
            raise ValueError(f"the opponent {self._names[error.agent - RANDOM]} {error.problem}") from None

    def state_dict(self) -> Tensors:
        seats = {"tables/players": self.players, "tables/explorers": self._explorers}
        return {name: torch.from_numpy(one) for name, one in seats.items()} | flattened("pool", enumerate(self._pool))

    def load_state_dict(self, tensors: Tensors) -> None:
        pool = numbered("pool", tensors)
        check_shapes(tensors, self.state_dict() | flattened("pool", dict.fromkeys(pool, self._pool[0]).items()))
        self._pool = deque(pool.values(), self._config.pool_size)
        self.players[:] = tensors["tables/players"].numpy()
        self._explorers[:] = tensors["tables/explorers"].numpy()
        if not np.isin(self.players, range(FIRST_FIXED + len(self._config.fixed))).all():
            raise ValueError("tables/players: names an opponent that the config does not have")
