"""Plays the games of training, and collects the learner's decisions in them."""

import math

import numpy as np
import torch
from numpy.typing import NDArray

import ludarium
from ludarium.agents.protocol import needs_events
from ludarium.core.stream import derive, numbered_seeds
from ludarium_training.learning import returns
from ludarium_training.learning.buffer import Buffer
from ludarium_training.learning.config import PpoConfig
from ludarium_training.learning.critic import CentralCritic
from ludarium_training.learning.league import LEARNER, POOL, League
from ludarium_training.learning.rollout import Indexes
from ludarium_training.learning.state import copy_into
from ludarium_training.networks.base import Judge, memory_size
from ludarium_training.networks.distribution import pick
from ludarium_training.networks.inputs import Verdict, verdict_on
from ludarium_training.networks.loading import Tensors


class DivergedError(ValueError):
    def __str__(self) -> str:
        return f"training has diverged: {self.args[0]}"


class LiveGames:
    """The games in progress. Each is stored as its deal and its actions, which no change to the engine can outdate."""

    def __init__(self, game: ludarium.Game, size: int, seed: int, *, record: bool) -> None:
        self.batch = ludarium.batch(game, size, record=record)
        self.lengths = np.zeros(size, np.int64)
        self._series = derive(seed, "training")
        self._numbers = np.arange(size) - size  # of each row's deal, in that series
        self._history = np.zeros((size, 64), np.int32)

    def deal(self, rows: Indexes) -> None:
        self._numbers[rows] += len(self._numbers)
        self.lengths[rows] = 0
        self.step = self.batch.reset(deals=numbered_seeds(self._series, self._numbers[rows]), rows=rows)

    def play(self, actions: Indexes) -> None:
        """Finished games wait for `deal`."""
        self.step = self.batch.step(actions)
        if self.lengths.max() == self._history.shape[1]:
            self._history = np.concatenate([self._history, np.zeros_like(self._history)], axis=1)
        self._history[np.arange(len(actions)), self.lengths] = actions
        self.lengths += 1

    def state_dict(self) -> Tensors:
        arrays = {"numbers": self._numbers, "history": self._history, "lengths": self.lengths}
        return {f"tables/{name}": torch.from_numpy(array) for name, array in arrays.items()}

    def load_state_dict(self, tensors: Tensors) -> None:
        width = tensors.get("tables/history", torch.empty(0)).numel() // len(self.lengths)
        self._history = np.zeros((len(self.lengths), max(1, width)), np.int32)
        copy_into(self.state_dict(), tensors)
        if not 0 <= self.lengths.min() <= self.lengths.max() <= width:
            raise ValueError(f"tables/lengths: must be from 0 to {width}")
        self.step = self.batch.reset(deals=numbered_seeds(self._series, self._numbers))
        for move in range(self.lengths.max()):
            rows = np.flatnonzero(self.lengths > move)
            self.step = self.batch.step(self._history[rows, move], rows)


class Collector:
    """Plays the seats of the learner and of its past selves. Games and memories outlast a rollout."""

    def __init__(
        self,
        game: ludarium.Game,
        judge: Judge,
        league: League,
        critic: CentralCritic | None,
        config: PpoConfig,
        seed: int,
        device: torch.device,
    ) -> None:
        self._judge = judge
        self._league = league
        self._critic = critic
        self._config = config
        self._device = device
        self._memories = torch.zeros((config.games, game.num_players, memory_size(judge.network)), device=device)
        self._remembers = self._memories.numel() > 0
        record = self._remembers or any(map(needs_events, league.fixed))
        self._games = LiveGames(game, config.games, seed, record=record)
        self.buffer = Buffer(config.games, game.num_players, config.steps, device)
        self._deal(np.arange(config.games), np.random.default_rng(derive(seed, "first deal")))

    def _deal(self, rows: Indexes, rng: np.random.Generator) -> None:
        self._league.seat(rows, rng)
        self._games.deal(rows)
        if self._remembers:
            self._memories[rows] = 0

    def collect(self, rng: np.random.Generator, pool_rng: np.random.Generator) -> dict[str, float]:
        """Fills the buffer. Returns the means of the games that ended, for the logs."""
        self.buffer.begin()
        if self._critic:
            self._critic.begin()
        endings = []
        for _ in range(self._config.steps):
            self._games.play(self._actions(rng, pool_rng))
            if len(ended := np.flatnonzero(self._games.step.done)):
                endings.append(self._end(ended))
                self._deal(ended, rng)
        if not endings:
            return {}
        means = np.concatenate(endings).mean(axis=0)
        return dict(zip(("rollout/length", "rollout/score", "rollout/draws"), means.tolist(), strict=True))

    def _actions(self, rng: np.random.Generator, pool_rng: np.random.Generator) -> Indexes:
        league, batch = self._league, self._games.batch
        deciders = league.deciders(self._games.step)
        actions = league.fixed_actions(batch.view(), deciders)
        if len(rows := np.flatnonzero(deciders == LEARNER)):
            view = batch.view(rows)
            verdict, chosen = self._sample(self._judge, view, rows, rng, actions)
            earned = self._earned(rows)[np.arange(len(rows)), view.seat]
            self.buffer.add_decisions(rows, view.seat, verdict, chosen, earned)
            if self._critic:
                self._critic.watch(batch, rows, view, verdict)
        pooled = np.flatnonzero(deciders == POOL)
        for place in sorted(set(league.past_selves[pooled].tolist())):
            rows = pooled[league.past_selves[pooled] == place]
            self._sample(league.pool[place], batch.view(rows), rows, pool_rng, actions)
        return actions

    def _sample(
        self, judge: Judge, view: ludarium.View, rows: Indexes, rng: np.random.Generator, actions: Indexes
    ) -> tuple[Verdict, Indexes]:
        """Fills in these rows of `actions`. Returns the network's verdict on them, and the entries that were drawn."""
        verdict = self._verdict(judge, view, rows)
        chosen = pick(verdict.log_probs, verdict.decisions.row, rng)
        actions[rows] = verdict.decisions.action.cpu().numpy()[chosen]
        if verdict.memory is not None:
            self._memories[rows, view.seat] = verdict.memory
        return verdict, chosen

    def _verdict(self, judge: Judge, view: ludarium.View, rows: Indexes) -> Verdict:
        memory = self._memories[rows, view.seat] if self._remembers else None
        verdict = verdict_on(view, judge, self._device, memory, self._games.step.observation.take(rows, axis=0))
        if not all(math.isfinite(one.sum(dtype=torch.float64)) for one in (verdict.log_probs, verdict.values)):
            raise DivergedError("the network's output is not finite")
        return verdict

    def _end(self, ended: Indexes) -> NDArray[np.float64]:
        """Pays the seats of these games. Returns each game's length and mean score, and whether it was drawn."""
        step = self._games.step
        self.buffer.end_games(ended, returns.earned_in_all(step, ended, self._earned(ended), self._config))
        scores = step.scores[ended].mean(axis=1)
        return np.column_stack([self._games.lengths[ended], scores, returns.is_draw(step, ended)])

    def _earned(self, rows: Indexes) -> returns.Floats:
        return returns.earned_so_far(self._games.batch, rows, self._config)

    def try_network(self) -> None:
        self._verdict(self._judge, self._games.batch.view(), np.arange(self._config.games))

    def state_dict(self) -> Tensors:
        return self._games.state_dict() | ({"tables/memories": self._memories} if self._remembers else {})

    def load_state_dict(self, tensors: Tensors) -> None:
        self._games.load_state_dict(tensors)
        copy_into(self.state_dict(), tensors)
