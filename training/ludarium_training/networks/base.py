"""What a network is: from decisions to a logit for each legal action and a value for each decision."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ludarium import Game, View
from ludarium_training.networks.distribution import log_softmax


class Decisions(NamedTuple):
    """Some decisions, and one entry for each of their legal actions, sorted by decision."""

    observation: Tensor
    """[decisions, observation size]"""
    row: Tensor
    """[entries]: the decision that the entry belongs to."""
    action: Tensor
    """[entries]"""
    features: Tensor
    """[entries, features]. On the `plain` track there are no columns."""


def decisions_of(view: View, features: bool, device: torch.device) -> Decisions:
    arrays = view.observation, *(view.action_features() if features else view.legal())
    return Decisions(*(torch.from_numpy(array).to(device) for array in arrays))


class Network(nn.Module):
    """Subclass this, and name the class as `network._target_`. The config's other keys are passed as keywords.

    `features` is the number of action features that it will be given: 0 on the `plain` track.
    """

    def __init__(self, game: Game, features: int) -> None:
        super().__init__()
        self.num_features = features

    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """Logits [entries] and values [decisions]."""
        raise NotImplementedError


class Judge:
    """Runs a network for training."""

    def __init__(self, network: Network, bf16: bool = False) -> None:
        self.network = network
        self._bf16 = bf16

    def condensed(self, decisions: Decisions) -> Decisions:
        """The decisions as this judge is called with them, and as a rollout keeps them. No weight goes into that."""
        return decisions

    def __call__(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """Log-probabilities [entries] and values [decisions]."""
        with torch.autocast(decisions.observation.device.type, torch.bfloat16, enabled=self._bf16):
            logits, values = self.network(decisions)
        if logits.shape != decisions.row.shape or values.shape != decisions.observation.shape[:1]:
            raise ValueError(
                f"{type(self.network).__name__}.forward must return logits of shape {tuple(decisions.row.shape)} and "
                f"values of shape ({len(decisions.observation)},), not {tuple(logits.shape)} and {tuple(values.shape)}"
            )
        return log_softmax(logits, decisions.row, len(values)), values.float()
