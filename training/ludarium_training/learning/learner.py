"""What a method of learning is. The collecting, the league, the logs and the checkpoints are given to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import torch

import ludarium
from ludarium_training.learning.config import Config
from ludarium_training.learning.rollout import Rollout
from ludarium_training.learning.soap import Soap
from ludarium_training.learning.state import check_shapes, flattened, numbered
from ludarium_training.networks.base import Network
from ludarium_training.networks.fused import fastest_judge
from ludarium_training.networks.loading import Tensors

SHORT_RUN = 100_000
"""In so many steps, a compiled network would save less time than it takes to compile."""


class Learner(ABC):
    """Improves a network, which is already on its device."""

    def __init__(self, game: ludarium.Game, network: Network, config: Config) -> None:
        self.game = game
        self.network = network
        self.config = config
        compiled = config.kernels == "auto" and config.total_steps > SHORT_RUN
        self.judge = fastest_judge(network, config.bf16, compiled=compiled)
        """What a rollout's decisions are given to, in place of the network."""
        self.optimizer = self._new_optimizer(network.parameters())

    def _new_optimizer(self, parameters: Iterable[torch.Tensor]) -> torch.optim.Optimizer:
        rate = self.config.ppo.learning_rate[0]
        if self.config.ppo.optimizer == "soap":
            return Soap(parameters, rate)
        return torch.optim.Adam(parameters, rate, eps=1e-5, fused=True)

    @abstractmethod
    def update(self, rollout: Rollout) -> dict[str, float]:
        """Trains on one rollout. Returns what there is to log; a value whose name ends in `loss` must be finite."""

    def state_dict(self) -> Tensors:
        """All that a resumed run needs of it, besides the network's weights."""
        return flattened("optimizer", self.optimizer.state_dict()["state"].items())

    def load_state_dict(self, tensors: Tensors) -> None:
        stored = numbered("optimizer", tensors)
        expected = self._state_after_a_step()
        if not stored or not stored.keys() <= expected.keys():
            raise ValueError("optimizer: does not fit the network")
        check_shapes(tensors, flattened("optimizer", ((index, expected[index]) for index in stored)))
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": stored})

    def _state_after_a_step(self) -> dict[int, Tensors]:
        """An optimiser has no state until it steps, so one steps on stand-ins for the weights."""
        stand_ins = [torch.zeros_like(parameter) for parameter in self.network.parameters()]
        for weights in stand_ins:
            weights.grad = torch.zeros_like(weights)
        optimizer = self._new_optimizer(stand_ins)
        optimizer.step()
        return dict(optimizer.state_dict()["state"])
