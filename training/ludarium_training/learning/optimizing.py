"""Optimisers, their schedules and their stored state, and averages of weights."""

import copy
from collections.abc import Iterable

import torch
from stable_baselines3.common.utils import LinearSchedule

from ludarium_training.learning.config import PpoConfig
from ludarium_training.learning.soap import Soap
from ludarium_training.learning.state import check_shapes, flattened, numbered, packed, unpacked
from ludarium_training.networks.loading import Tensors


def scheduled(ends: list[float], remaining: float, until: float = 1) -> float:
    return LinearSchedule(ends[0], ends[1], until)(remaining)


def new_optimizer(parameters: Iterable[torch.Tensor], config: PpoConfig) -> torch.optim.Optimizer:
    if config.optimizer == "soap":
        return Soap(parameters, config.learning_rate[0])
    return torch.optim.Adam(parameters, config.learning_rate[0], eps=1e-5, fused=True)


def set_learning_rate(optimizer: torch.optim.Optimizer, config: PpoConfig, remaining: float) -> float:
    rate = scheduled(config.learning_rate, remaining)
    for group in optimizer.param_groups:
        group["lr"] = rate
    return rate


def descend(optimizer: torch.optim.Optimizer, loss: torch.Tensor, config: PpoConfig) -> None:
    optimizer.zero_grad()
    loss.backward()  # type: ignore[no-untyped-call]
    torch.nn.utils.clip_grad_norm_(parameters_of(optimizer), config.max_grad_norm)
    optimizer.step()


def parameters_of(optimizer: torch.optim.Optimizer) -> list[torch.Tensor]:
    return [weights for group in optimizer.param_groups for weights in group["params"] if weights.requires_grad]


def optimizer_state(group: str, optimizer: torch.optim.Optimizer) -> Tensors:
    """That of a learner's own choice may hold more than tensors."""
    state = optimizer.state_dict()["state"]
    return flattened(group, state.items()) if type(optimizer) in (Soap, torch.optim.Adam) else packed(group, state)


def load_optimizer_state(group: str, optimizer: torch.optim.Optimizer, tensors: Tensors) -> None:
    if type(optimizer) in (Soap, torch.optim.Adam):
        stored, expected = numbered(group, tensors), _state_after_a_step(optimizer)
        if not stored.keys() <= expected.keys():
            raise ValueError(f"{group}: does not fit the network")
        check_shapes(tensors, flattened(group, ((index, expected[index]) for index in stored)))
    else:
        stored = unpacked(group, tensors)
    optimizer.load_state_dict({**optimizer.state_dict(), "state": stored})


def _state_after_a_step(optimizer: torch.optim.Optimizer) -> dict[int, Tensors]:
    """An optimiser has no state until it steps, so a copy steps on copies of the weights."""
    stand_in = copy.deepcopy(optimizer)
    for weights in parameters_of(stand_in):
        weights.grad = torch.zeros_like(weights)
    stand_in.step()
    return dict(stand_in.state_dict()["state"])


def move_towards(follower: torch.nn.Module, network: torch.nn.Module, share: float) -> None:
    """Moves each weight of a network's copy this share of the way to the network's."""
    for own, target in zip(follower.state_dict().values(), network.state_dict().values(), strict=True):
        own.copy_(torch.where(own == target, own, own.lerp(target, share)) if own.is_floating_point() else target)
