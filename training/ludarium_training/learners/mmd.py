"""Magnetic mirror descent (Sokota et al., arXiv 2206.05825), in its form for deep networks."""

import copy
from typing import Any

import torch
from torch import Tensor

import ludarium
from ludarium_training.learning.config import Config, Part, Schedule, Share, validated_part
from ludarium_training.learning.learner import Logged, PackagedLearner, numbers
from ludarium_training.learning.optimizing import move_towards, scheduled
from ludarium_training.learning.rollout import Rollout, Samples
from ludarium_training.networks.base import Network


class _Settings(Part):
    kl: Schedule
    magnet_rate: Share


class Mmd(PackagedLearner):
    """A policy gradient with two pulls: towards the last policy, and towards a magnet, whose weight is `ppo.entropy`.

    The magnet is the uniform policy or, given a `magnet_rate`, a slow average of the network.
    """

    def __init__(
        self, game: ludarium.Game, network: Network, config: Config, kl: Any = 0.1, magnet_rate: float = 0.0
    ) -> None:
        super().__init__(game, network, config)
        self.settings = validated_part(_Settings, {"kl": kl, "magnet_rate": magnet_rate}, "learner")
        self.magnet = copy.deepcopy(network).requires_grad_(False) if self.settings.magnet_rate else None
        self.magnet_weights = torch.zeros(game.num_actions, device=next(network.parameters()).device)

    def loss(self, samples: Samples) -> tuple[Tensor, Logged]:
        ppo = self.config.ppo
        new, old = self.evaluate(samples), samples.old

        advantages = (samples.advantages - samples.advantages.mean()) / (samples.advantages.std() + 1e-8)
        ratio = (new.log_prob - old.log_prob).exp()
        clipped = ratio.clamp(1 - ppo.clip_range, 1 + ppo.clip_range)
        policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()

        # Up to a constant, the KL divergence from the uniform policy is minus the entropy.
        magnet = 0.0 if self.magnet is None else self.evaluate(samples, self.magnet).all_log_probs
        weights = self.magnet_weights.index_select(0, samples.decisions.action)
        magnet_loss = new.expectation(weights * (new.all_log_probs - magnet)).mean()

        kl = new.kl(old).mean()
        value_loss = (new.values - samples.returns).square().mean()

        loss = policy_loss + magnet_loss + self.kl_weight * kl + ppo.value_weight * value_loss
        entropy_loss = -new.entropy().mean()
        return loss, {
            "policy_gradient_loss": policy_loss,
            "entropy_loss": entropy_loss,
            "value_loss": value_loss,
            "kl": kl,
        }

    def update(self, rollout: Rollout) -> Logged:
        self.kl_weight = scheduled(self.settings.kl, rollout.remaining)
        general, by_kind = self.entropy_weights(rollout.remaining)
        for actions, weight in [(slice(None), general), *by_kind]:
            self.magnet_weights[actions] = weight
        logged = numbers(super().update(rollout))
        if self.magnet is not None:
            move_towards(self.magnet, self.network, self.settings.magnet_rate)
        return logged | {"entropy_weight": general, "kl_weight": self.kl_weight}

    def state_dict(self) -> dict[str, Any]:
        return {} if self.magnet is None else self.magnet.state_dict()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        if self.magnet is not None:
            self.magnet.load_state_dict(state)
