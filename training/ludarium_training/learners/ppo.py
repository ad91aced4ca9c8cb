"""PPO. The update is sb3-contrib's `MaskablePPO.train`, unchanged."""

from collections.abc import Iterator
from typing import Any

from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule, LinearSchedule

import ludarium
from ludarium.adapters.features import feature_space
from ludarium_training.learners.policy import NetworkPolicy
from ludarium_training.learning.config import Config
from ludarium_training.learning.learner import Learner
from ludarium_training.learning.rollout import Rollout
from ludarium_training.networks.base import Network
from ludarium_training.networks.scorers import check_names


class _Buffer:
    """A rollout, as `MaskablePPO.train` reads one. The observations are `Decisions`, which need no masks."""

    def __init__(self, rollout: Rollout) -> None:
        self._rollout = rollout
        self.values, self.returns = rollout.values, rollout.returns

    def get(self, size: int) -> Iterator[MaskableRolloutBufferSamples]:
        for samples in self._rollout.minibatches(size):
            yield MaskableRolloutBufferSamples._make([*samples, None])


class Ppo(Learner):
    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        super().__init__(game, network, config)
        ppo = config.ppo
        check_names(ppo.entropy_by_kind, "kind of action", game.action_layout)
        device = next(network.parameters()).device
        observations, actions = feature_space(game.observation_size), spaces.Discrete(game.num_actions)
        self.policy = NetworkPolicy(observations, actions, ConstantSchedule(0), network, config.bf16).to(device)
        self.policy.optimizer = self.optimizer
        self.policy.judge = self.judge
        self.model: Any = MaskablePPO(
            NetworkPolicy,
            None,  # type: ignore[arg-type]
            batch_size=ppo.minibatch,
            n_epochs=ppo.epochs,
            vf_coef=ppo.value_weight,
            max_grad_norm=ppo.max_grad_norm,
            device=device,
            _init_setup_model=False,
        )
        self.model.policy = self.policy
        self.model.action_space = actions
        self.model.clip_range = ConstantSchedule(ppo.clip_range)

    def update(self, rollout: Rollout) -> dict[str, float]:
        logger = Logger(None, [])
        logger.record("train/entropy_weight", self.weigh_entropy(rollout.remaining))
        self.model.set_logger(logger)
        self.model.lr_schedule = ConstantSchedule(_scheduled(self.config.ppo.learning_rate, rollout.remaining))
        self.model.rollout_buffer = _Buffer(rollout)
        self.model.train()
        return {name: float(value) for name, value in logger.name_to_value.items()}

    def weigh_entropy(self, remaining: float) -> float:
        """MaskablePPO has one weight, which this returns. A kind of action with its own gets a factor on that."""
        ppo = self.config.ppo
        weight = _scheduled(ppo.entropy, remaining, ppo.entropy_until)
        self.model.ent_coef = max(weight, 1e-9)
        for kind, ends in ppo.entropy_by_kind.items():
            own = _scheduled(ends, remaining, ppo.entropy_until)
            self.policy.entropy_weights[self.game.action_layout[kind]] = own / self.model.ent_coef
        return weight


def _scheduled(ends: list[float], remaining: float, until: float = 1) -> float:
    return LinearSchedule(ends[0], ends[1], until)(remaining)
