"""Plays the games of training, and collects the learner's decisions in them."""

import math

import numpy as np
import torch
from numpy.typing import NDArray

import ludarium
from ludarium.agents.protocol import needs_events
from ludarium.core.stream import derive, numbered_seeds
from ludarium_training.learning import returns
from ludarium_training.learning.config import Config
from ludarium_training.learning.league import LEARNER, League
from ludarium_training.learning.rollout import Indexes, Rollout
from ludarium_training.learning.state import check_shapes
from ludarium_training.networks.base import Decisions, Judge
from ludarium_training.networks.distribution import pick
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
        check_shapes(tensors, self.state_dict())
        for name, own in self.state_dict().items():
            own.copy_(tensors[name])
        if not 0 <= self.lengths.min() <= self.lengths.max() <= width:
            raise ValueError(f"tables/lengths: must be from 0 to {width}")
        self.step = self.batch.reset(deals=numbered_seeds(self._series, self._numbers))
        for move in range(self.lengths.max()):
            rows = np.flatnonzero(self.lengths > move)
            self.step = self.batch.step(self._history[rows, move], rows)


class Collector:
    """The agent in the learner's seats, which one network plays. Games go on from one rollout into the next."""

    def __init__(self, game: ludarium.Game, judge: Judge, league: League, config: Config, device: torch.device):
        self._judge = judge
        self._league = league
        self._config = config
        self._device = device
        record = any(map(needs_events, league.fixed))
        self.games = LiveGames(game, config.ppo.games, config.seed, record=record)
        self.rollout = Rollout(game, config.ppo.games, config.ppo.steps, device)
        self._deal(np.arange(config.ppo.games), np.random.default_rng(derive(config.seed, "first deal")))

    def _deal(self, rows: Indexes, rng: np.random.Generator) -> None:
        self._league.seat(rows, rng)
        self.games.deal(rows)

    def collect(self, rng: np.random.Generator, remaining: float) -> dict[str, float]:
        """Fills the rollout. Returns the means of the games that ended, for the logs."""
        self.rollout.begin(rng, remaining)
        endings = []
        for _ in range(self._config.ppo.steps):
            deciders = self._league.deciders(self.games.step)
            self._own_rows = np.flatnonzero(deciders == LEARNER)
            self.games.play(self._league.actions(self.games.batch.view(), deciders, learner=self))
            if len(ended := np.flatnonzero(self.games.step.done)):
                endings.append(self._end(ended))
                self._deal(ended, rng)
        self.rollout.finish(self._config.ppo.gae_lambda)
        if not endings:
            return {}
        means = np.concatenate(endings).mean(axis=0)
        return dict(zip(("rollout/length", "rollout/score", "rollout/draws"), means.tolist(), strict=True))

    def _end(self, ended: Indexes) -> NDArray[np.float64]:
        """Pays the seats of these games. Returns each game's length and mean score, and whether it was drawn."""
        step = self.games.step
        self.rollout.end_games(ended, returns.earned_in_all(step, ended, self._earned(ended), self._config.ppo))
        scores = step.scores[ended].mean(axis=1)
        return np.column_stack([self.games.lengths[ended], scores, returns.is_draw(step, ended)])

    def _earned(self, rows: Indexes) -> returns.Floats:
        return returns.earned_so_far(self.games.batch, rows, self._config.ppo)

    def try_network(self) -> None:
        self._judged(self.games.batch.view(), np.arange(len(self.games.batch)))

    @torch.no_grad()
    def _judged(self, view: ludarium.View, rows: Indexes) -> tuple[Decisions, torch.Tensor, torch.Tensor]:
        """The decisions in a view of these rows, with the network's log-probabilities and values."""
        legal = view.action_features() if self._judge.network.num_features else view.legal()
        arrays = self.games.step.observation.take(rows, axis=0), *legal  # the view would encode them once more
        decisions = self._judge.condensed(Decisions(*(torch.from_numpy(array).to(self._device) for array in arrays)))
        log_probs, values = self._judge(decisions)
        if not all(math.isfinite(one.sum(dtype=torch.float64)) for one in (log_probs, values)):
            raise DivergedError("the network's output is not finite")
        return decisions, log_probs, values

    def act(self, view: ludarium.View) -> Indexes:
        """Samples the learner's actions, and adds those decisions to the rollout."""
        rows = self._own_rows
        decisions, log_probs, values = self._judged(view, rows)
        chosen = pick(log_probs, decisions.row, self.rollout.rng)
        actions: Indexes = decisions.action.cpu().numpy()[chosen]
        earned = self._earned(rows)[np.arange(len(rows)), view.seat]
        self.rollout.add_decisions(
            rows, view.seat, decisions, actions, log_probs.cpu().numpy()[chosen], values.cpu().numpy(), earned
        )
        return actions
