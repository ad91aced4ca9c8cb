"""A `Network` behind the interface of sb3-contrib's policies."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from ludarium_training.networks.base import Decisions, Judge, Network
from ludarium_training.networks.distribution import sum_by_row


class NetworkPolicy(MaskableActorCriticPolicy):
    """Takes what the Gymnasium env gives, as any policy does, or the faster `Decisions` of our own rollouts."""

    entropy_weights: Tensor
    """For each action, the weight of its term in the entropy."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Discrete,
        lr_schedule: Schedule,
        network: Network,
        bf16: bool = False,
        optimizer_class: type[torch.optim.Optimizer] = torch.optim.Adam,
        optimizer_kwargs: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(observation_space, action_space, lr_schedule)
        self.network = network
        self.bf16 = bf16
        self.judge = Judge(network, bf16)
        self.register_buffer("entropy_weights", torch.ones(int(action_space.n)), persistent=False)
        if optimizer_kwargs is None:
            optimizer_kwargs = {"eps": 1e-5, "fused": True} if optimizer_class is torch.optim.Adam else {}
        self.optimizer_class, self.optimizer_kwargs = optimizer_class, optimizer_kwargs
        self.optimizer = optimizer_class(self.parameters(), **{"lr": lr_schedule(1), **optimizer_kwargs})

    def _get_constructor_parameters(self) -> dict[str, Any]:
        """What `save` stores for `load`."""
        names = "observation_space", "action_space", "network", "bf16", "optimizer_class", "optimizer_kwargs"
        return {"lr_schedule": self._dummy_schedule, **{name: getattr(self, name) for name in names}}

    def _build(self, lr_schedule: Schedule) -> None:
        """The network replaces the stock extractor and heads."""

    def make_features_extractor(self) -> Any:
        unused = torch.nn.Identity()
        unused.features_dim = 0  # type: ignore[assignment]
        return unused

    def _decisions(self, obs: Any, action_masks: Any) -> Decisions:
        if isinstance(obs, Decisions):
            return obs
        observation = (obs["observation"] if isinstance(obs, dict) else obs).float()
        if self.network.reads_context:
            observation = torch.cat([observation, obs["context"].float()], dim=1)
        shape = (len(observation), len(self.entropy_weights))
        masks = np.ones(shape) if action_masks is None else action_masks
        row, action = torch.as_tensor(masks, device=observation.device).reshape(shape).nonzero(as_tuple=True)
        if not self.network.num_features:
            return Decisions(observation, row, action, observation.new_zeros(len(row), 0))
        return Decisions(observation, row, action, obs["action_features"][row, action].float())

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        decisions = self._decisions(obs, action_masks)
        log_probs, values = self.judge(decisions)
        row = decisions.row
        taken = torch.where(decisions.action == actions.index_select(0, row), log_probs, 0.0)
        surprise = -log_probs.exp() * log_probs
        # The weights act on the gradient alone, so the entropy that is logged is the true one.
        surprise = surprise.detach().lerp(surprise, self.entropy_weights.index_select(0, decisions.action))
        return values, sum_by_row(taken, row, len(values)), sum_by_row(surprise, row, len(values))

    def _distribution_and_values(self, obs: Any, action_masks: Any) -> tuple[MaskableDistribution, Tensor]:
        decisions = self._decisions(obs, action_masks)
        log_probs, values = self.judge(decisions)
        logits = log_probs.new_full((len(values), len(self.entropy_weights)), -1e8)
        logits[decisions.row, decisions.action] = log_probs
        return self.action_dist.proba_distribution(logits), values[:, None]

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        return self._distribution_and_values(obs, action_masks)[0]

    def predict_values(self, obs: Any) -> Tensor:
        """This is given no masks, so an action that has features counts as legal."""
        masks = obs["action_features"].any(dim=-1) if self.network.num_features else None
        return self.judge(self._decisions(obs, masks))[1][:, None]

    def forward(self, obs: Any, deterministic: bool = False, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        distribution, values = self._distribution_and_values(obs, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, values, distribution.log_prob(actions)
