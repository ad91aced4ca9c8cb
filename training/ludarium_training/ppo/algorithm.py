"""MaskablePPO for self-play. The update is sb3-contrib's own; the rollout is ours."""

import copy
from collections import deque

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import LinearSchedule

import ludarium
from ludarium.adapters.features import feature_space
from ludarium.agents.protocol import needs_events
from ludarium.core.stream import derive
from ludarium_training.ppo.agent import NetworkAgent
from ludarium_training.ppo.buffer import SeatBuffer
from ludarium_training.ppo.config import Config
from ludarium_training.ppo.distribution import pick
from ludarium_training.ppo.network import Network, decisions_of
from ludarium_training.ppo.policy import NetworkPolicy
from ludarium_training.ppo.tables import FIRST_FIXED, LEARNER, POOL, RANDOM, Tables, actions_of_kind

Weights = dict[str, torch.Tensor]


class SelfPlayPPO(MaskablePPO):
    """One policy plays all of the learner's seats.

    Each update's randomness is derived from the seed and the update's number, so a resumed run needs no generators.
    """

    policy: NetworkPolicy
    rollout_buffer: SeatBuffer

    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        ppo = config.ppo
        super().__init__(
            NetworkPolicy,
            None,  # type: ignore[arg-type]
            learning_rate=LinearSchedule(*ppo.learning_rate, end_fraction=1),
            n_steps=ppo.steps,
            batch_size=ppo.minibatch,
            n_epochs=ppo.epochs,
            gamma=1,
            gae_lambda=ppo.gae_lambda,
            clip_range=ppo.clip_range,
            vf_coef=ppo.value_weight,
            max_grad_norm=ppo.max_grad_norm,
            rollout_buffer_class=SeatBuffer,
            rollout_buffer_kwargs={"seats": game.num_players},
            policy_kwargs={"network": network, "bf16": config.bf16, "soap": ppo.optimizer == "soap"},
            device=config.device,
            _init_setup_model=False,
        )
        self.observation_space = feature_space(game.observation_size)
        self.action_space, self.n_envs = spaces.Discrete(game.num_actions), ppo.games
        self._setup_model()
        self.set_logger(Logger(None, []))
        self._own_entropies = [(actions_of_kind(game, kind), ends) for kind, ends in ppo.entropy_by_kind.items()]

        self.game, self.network, self.config = game, network, config
        self.updates = 0
        self.pool: deque[Weights] = deque([self._snapshot()], config.opponents.pool_size)
        self._past_self = copy.deepcopy(network).eval()
        self.renew_opponents()
        record = any(map(needs_events, self._opponents.values()))
        self.tables = Tables(game, ppo.games, config.opponents, config.seed, record=record)
        self.tables.deal(np.random.default_rng(derive(config.seed, "first deal")))

    def _snapshot(self) -> Weights:
        return {name: tensor.detach().clone() for name, tensor in self.network.state_dict().items()}

    def _seed(self, purpose: str | int) -> int:
        return derive(self.config.seed, "update", self.updates, purpose)

    def renew_opponents(self) -> None:
        """Makes the fixed opponents afresh. Called at each checkpoint, since their own state cannot be saved."""
        names = {FIRST_FIXED + index: one.agent for index, one in enumerate(self.config.opponents.fixed)}
        self._opponents = {
            player: ludarium.agent(name, self.game, self._seed(player), trust=self.config.trust)
            for player, name in {RANDOM: "random", **names}.items()
        }

    def update(self) -> dict[str, float]:
        """One rollout and its epochs of training. Returns what there is to log."""
        config, rng = self.config, np.random.default_rng(self._seed("rollout"))
        torch.manual_seed(self._seed("torch"))
        self._past_self.load_state_dict(self.pool[rng.integers(len(self.pool))])
        self._opponents[POOL] = NetworkAgent(self._past_self, self._seed(POOL))
        self.tables.set_progress(self.num_timesteps / config.total_steps)
        self._collect(rng)

        self._update_current_progress_remaining(self.num_timesteps, config.total_steps)
        self._weigh_entropy()
        self.rollout_buffer.rng = rng
        if (samples := self.rollout_buffer.finish()) > 1:
            self.train()
            self.policy.set_training_mode(False)
            self.num_timesteps += samples
        self.updates += 1
        if self.updates % config.opponents.snapshot_every == 0:
            self.pool.append(self._snapshot())
        logged = {name: float(value) for name, value in self.logger.name_to_value.items()}
        self.logger.dump()
        return logged

    def _weigh_entropy(self) -> None:
        """MaskablePPO has one weight, so a kind of action with a schedule of its own gets a factor on that."""
        left, until = self._current_progress_remaining, self.config.ppo.entropy_until
        weight = LinearSchedule(*self.config.ppo.entropy, until)(left)
        self.logger.record("train/entropy_weight", weight)
        self.ent_coef = max(weight, 1e-9)
        for span, ends in self._own_entropies:
            self.policy.entropy_weights[span] = LinearSchedule(*ends, until)(left) / self.ent_coef

    def _collect(self, rng: np.random.Generator) -> None:
        ppo, tables, buffer = self.config.ppo, self.tables, self.rollout_buffer
        self.policy.set_training_mode(False)
        buffer.reset()
        endings = []
        for _ in range(ppo.steps):
            deciders, actions = tables.deciders(), np.empty(ppo.games, np.int64)
            for player in np.unique(deciders):
                rows = np.flatnonzero(deciders == player)
                view = tables.batch.view(rows)
                actions[rows] = self._act(rows, view, rng) if player == LEARNER else self._opponents[player].act(view)
            step = tables.play(actions)
            if len(ended := np.flatnonzero(step.done)):
                drawn = (step.win_shares[ended] > 0).all(axis=1, keepdims=True)
                totals = ppo.reward_weight * step.rewards[ended] + ppo.margin_weight * tables.leads()[ended]
                buffer.end_games(ended, (totals - ppo.draw_penalty * drawn).astype(np.float32))
                endings.append(np.column_stack([tables.lengths(ended), step.scores[ended].mean(axis=1), drawn]))
                tables.deal(rng, ended)
        if endings:
            for name, mean in zip(("length", "score", "draws"), np.concatenate(endings).mean(axis=0), strict=True):
                self.logger.record(f"rollout/{name}", mean)

    @torch.no_grad()
    def _act(self, rows: NDArray[np.int64], view: ludarium.View, rng: np.random.Generator) -> NDArray[np.int64]:
        decisions = decisions_of(view, self.network.num_features > 0, self.device)
        log_probs, values = self.policy.judge(decisions)
        chosen = pick(log_probs, decisions.row, rng)
        actions: NDArray[np.int64] = decisions.action.cpu().numpy()[chosen]
        leads = self.config.ppo.margin_weight * self.tables.leads()[rows, view.seat]
        self.rollout_buffer.add_decisions(
            rows, view.seat, decisions, actions, log_probs.cpu().numpy()[chosen], values.cpu().numpy(), leads
        )
        return actions
