"""A network as an agent."""

import numpy as np
import torch
from numpy.typing import NDArray

from ludarium import View
from ludarium.core.copying import CopiedWhole
from ludarium.core.stream import derive
from ludarium_training.networks.base import Decisions, Network, decisions_of
from ludarium_training.networks.distribution import log_softmax, pick


class NetworkAgent(CopiedWhole):
    """Samples the network's policy or, if `greedy`, plays its likeliest action."""

    def __init__(self, network: Network, seed: int | None, *, greedy: bool = False) -> None:
        self.network = network
        self._rng = None if greedy else np.random.default_rng(derive(seed, "agent"))

    @torch.no_grad()
    def _judge(self, view: View) -> tuple[Decisions, torch.Tensor]:
        decisions = decisions_of(view, self.network.num_features > 0, next(self.network.parameters()).device)
        logits, _ = self.network(decisions)
        return decisions, log_softmax(logits, decisions.row, len(view))

    def act(self, view: View) -> NDArray[np.int64]:
        decisions, log_probs = self._judge(view)
        chosen = pick(log_probs, decisions.row, self._rng)
        actions = np.zeros(len(view), np.int64)
        actions[decisions.row.cpu().numpy()[chosen]] = decisions.action.cpu().numpy()[chosen]
        return actions

    def probabilities(self, view: View) -> NDArray[np.float32]:
        """[rows, actions]: the chance of each action when it samples."""
        decisions, log_probs = self._judge(view)
        chances = np.zeros(view.action_mask.shape, np.float32)
        chances[decisions.row.cpu().numpy(), decisions.action.cpu().numpy()] = log_probs.exp().cpu().numpy()
        return chances
