"""The central critic, which corrects the network's values from what all seats observe.

It has its own weights, optimiser and store of inputs. All that a learner gets of it is better advantages.
"""

from collections.abc import Sequence

import numpy as np
import torch

import ludarium
from ludarium_training.learning.buffer import minibatch_count
from ludarium_training.learning.config import PpoConfig
from ludarium_training.learning.optimizing import (
    descend,
    load_optimizer_state,
    new_optimizer,
    optimizer_state,
    set_learning_rate,
)
from ludarium_training.learning.returns import Floats
from ludarium_training.learning.rollout import Indexes
from ludarium_training.learning.state import copy_into, prefixed
from ludarium_training.networks.base import Network
from ludarium_training.networks.inputs import Verdict
from ludarium_training.networks.loading import Tensors

GAIN = 0.1
"""Corrections are small, and the optimiser moves all weights at one pace."""


class CentralCritic:
    def __init__(self, game: ludarium.Game, network: Network, config: PpoConfig, device: torch.device) -> None:
        self._game = game
        self._config = config
        self._reads_context = network.reads_context
        width = game.num_players * game.observation_size + self._reads_context * game.context_size + 1
        self.module = network.make_central_critic(width).to(device)
        self._optimizer = new_optimizer(self.module.parameters(), config)
        self._inputs = torch.empty((config.games * config.steps, width), dtype=torch.float16, device=device)
        self._count = 0

    def begin(self) -> None:
        self._count = 0

    def watch(self, batch: ludarium.Batch, rows: Indexes, view: ludarium.View, verdict: Verdict) -> None:
        """Adds the learner's decisions in these rows, in the order in which the buffer has them."""
        seats = self._game.num_players
        everyone = [batch.observe((view.seat + place) % seats, rows) for place in range(seats)]
        parts = [*map(torch.from_numpy, everyone + [view.context] * self._reads_context), verdict.values[:, None]]
        inputs = self._inputs[self._count : self._count + len(rows)]
        for columns, part in zip(inputs.split([part.shape[1] for part in parts], dim=1), parts, strict=True):  # type: ignore[no-untyped-call]
            columns.copy_(part)
        self._count += len(rows)

    def _corrections(self, inputs: torch.Tensor) -> torch.Tensor:
        output: torch.Tensor = self.module(inputs.float())
        if output.shape != (len(inputs), 1):
            raise ValueError(f"a central critic must return shape ({len(inputs)}, 1), not {tuple(output.shape)}")
        return GAIN * output[:, 0]

    @torch.no_grad()
    def corrected(self, values: Floats) -> Floats:
        """The network's values of all watched decisions, corrected."""
        self.module.eval()
        parts = self._inputs[: self._count].split(self._config.minibatch)  # type: ignore[no-untyped-call]
        corrections: Floats = torch.cat(list(map(self._corrections, parts))).cpu().numpy()
        return values + corrections

    def learn(
        self, trained: Indexes, missed: Floats, remaining: float, rng: np.random.Generator, lengths: Sequence[int]
    ) -> float:
        """Fits what the network's values of the `trained` decisions `missed` of the returns. Returns the mean loss."""
        config, device = self._config, self._inputs.device
        self.module.train()
        set_learning_rate(self._optimizer, config, remaining)
        targets = torch.from_numpy(missed).to(device)
        losses = []
        for _ in range(config.epochs):
            for part in np.array_split(rng.permutation(len(trained)), minibatch_count(lengths, config.minibatch)):
                inputs = self._inputs.index_select(0, torch.from_numpy(trained[part]).to(device))
                loss = (self._corrections(inputs) - targets[part]).square().mean()
                descend(self._optimizer, config.value_weight * loss, config)
                losses.append(loss.item())
        return sum(losses) / len(losses)

    def state_dict(self) -> Tensors:
        weights = prefixed("critic/weights", self.module.state_dict())
        return weights | optimizer_state("critic/optimizer", self._optimizer)

    def load_state_dict(self, tensors: Tensors) -> None:
        copy_into(prefixed("critic/weights", self.module.state_dict()), tensors)
        load_optimizer_state("critic/optimizer", self._optimizer, tensors)
