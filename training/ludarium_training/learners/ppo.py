"""PPO. The update is sb3-contrib's `MaskablePPO.train`, unchanged."""

from collections.abc import Iterator
from typing import Any

from gymnasium import spaces
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule

import ludarium
from ludarium.adapters.features import feature_space
from ludarium_training.learners.policy import NetworkPolicy
from ludarium_training.learning.config import Config
from ludarium_training.learning.learner import PackagedLearner, judge_for
from ludarium_training.learning.rollout import Rollout
from ludarium_training.networks.base import Network, recalled

_LOGGED = ("entropy_loss", "policy_gradient_loss", "value_loss", "approx_kl", "clip_fraction")


class _Buffer:
    """A rollout, as `MaskablePPO.train` reads one. The observations are `Decisions`, which need no masks."""

    def __init__(self, rollout: Rollout, network: Network) -> None:
        self._rollout = rollout
        self._network = network
        self.values, self.returns = rollout.values, rollout.returns

    def get(self, size: int) -> Iterator[MaskableRolloutBufferSamples]:
        """Each minibatch is asked for after the step on the last, so a memory is unrolled with the latest weights."""
        for samples in self._rollout.minibatches(size):
            decisions = recalled(self._network, samples.decisions, samples.history)
            played = samples.actions, samples.old.values, samples.old.log_prob
            yield MaskableRolloutBufferSamples._make([decisions, *played, samples.advantages, samples.returns, None])


class Ppo(PackagedLearner):
    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        super().__init__(game, network, config)
        ppo = config.ppo
        device = next(network.parameters()).device
        observations, actions = feature_space(game.observation_size), spaces.Discrete(game.num_actions)
        self.policy = NetworkPolicy(observations, actions, ConstantSchedule(0), network, config.bf16).to(device)
        self.policy.optimizer = self.optimizer
        self.policy.judge = judge_for(self, network)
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
        weight = self.weigh_entropy(rollout.remaining)
        self.model.set_logger(logger)
        self.model.lr_schedule = ConstantSchedule(self.optimizer.param_groups[0]["lr"])
        self.model.rollout_buffer = _Buffer(rollout, self.network)
        self.model.train()
        return {"entropy_weight": weight} | {name: logger.name_to_value[f"train/{name}"] for name in _LOGGED}

    def weigh_entropy(self, remaining: float) -> float:
        """MaskablePPO has one weight, which this returns. A kind of action with its own gets a factor on that."""
        weight, by_kind = self.entropy_weights(remaining)
        self.model.ent_coef = max(weight, 1e-9)
        for actions, own in by_kind:
            self.policy.entropy_weights[actions] = own / self.model.ent_coef
        return weight
