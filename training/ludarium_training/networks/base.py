"""What a network is: from decisions to a logit for each legal action and a value for each decision."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ludarium import Game, View
from ludarium.core.checks import whole_number
from ludarium_training.networks.distribution import log_softmax


class Decisions(NamedTuple):
    """Some decisions, and one entry for each of their legal actions, sorted by decision."""

    observation: Tensor
    """[decisions, observation size], followed by the context if the network reads it."""
    row: Tensor
    """[entries]: the decision that the entry belongs to."""
    action: Tensor
    """[entries]"""
    features: Tensor
    """[entries, features]. On the `plain` track there are no columns."""


def tensors(device: torch.device, *arrays: NDArray[Any]) -> list[Tensor]:
    return [torch.from_numpy(array).to(device) for array in arrays]


def decisions_of(
    view: View, features: bool, device: torch.device, context: bool = False, observation: NDArray[Any] | None = None
) -> Decisions:
    """A caller that has the view's `observation` already saves encoding it again."""
    observation = view.observation if observation is None else observation
    if context:
        observation = np.concatenate([observation, view.context], axis=1)
    return Decisions(*tensors(device, observation, *(view.action_features() if features else view.legal())))


class Events(NamedTuple):
    """What the seat of each decision saw since its last one, sorted by decision and then by time."""

    row: Tensor
    """[events]: the decision that the event came before."""
    values: Tensor
    """[events, 5]: kind, seat, a, b and c, as `View.new_events` gives them."""
    seat: Tensor
    """[decisions]: who decides."""


class Network(nn.Module):
    """Subclass this, and name the class as `network._target_`. The config's other keys are passed as keywords.

    `features` is the number of action features that it will be given: 0 on the `plain` track.
    """

    reads_context = False
    """Whether each observation ends in `View.context`.

    `context=true` sets this, and builds the network with a `game` whose observation has one more block, "context". A
    class that sets it itself is built with the game as it is.
    """

    def __init__(self, game: Game, features: int) -> None:
        super().__init__()
        self.num_features = features

    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """Logits [entries] and values [decisions]."""
        raise NotImplementedError

    def make_central_critic(self, inputs: int) -> nn.Module:
        """For `critic=central`: a new module, no part of this network, from [decisions, inputs] to [decisions, 1].

        It reads every seat's observation, from the deciding seat on, then any context, and last this network's value.
        Its output corrects that value.
        """
        last = nn.Linear(64, 1)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        return nn.Sequential(nn.Linear(inputs, 64), nn.LayerNorm(64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), last)


class RecurrentNetwork(Network):
    """A network that carries a memory along each seat's own decisions. The memory starts each game as zeros.

    At each decision it is given `notice`, `remember` and then `forward`, whose observation ends in the new memory.
    """

    memory_size: int

    def notice(self, decisions: Decisions, events: Events) -> Tensor:
        """[decisions, any width]: what there is to remember of each. It is called for many steps of time at once."""
        raise NotImplementedError

    def remember(self, noticed: Tensor, memory: Tensor) -> Tensor:
        """One step of time: the new memory, [decisions, memory_size], from the old one."""
        raise NotImplementedError


class History(NamedTuple):
    """What makes decisions into sequences. They are ordered by time and then by sequence, the longest first."""

    events: Events
    memory: Tensor
    """[sequences, memory size]: before each one's first decision."""
    sizes: list[int]
    """How many sequences have a first decision, a second, and so on."""


def recalled(network: Network, decisions: Decisions, history: History | None) -> Decisions:
    """The decisions as `forward` takes them: for a recurrent network, each with the memory that it leaves."""
    if history is None or not isinstance(network, RecurrentNetwork):
        return decisions
    memory, memories = history.memory, []
    for noticed in network.notice(decisions, history.events).split(history.sizes):  # type: ignore[no-untyped-call]
        memory = network.remember(noticed, memory[: len(noticed)])
        if memory.shape != (shape := (len(noticed), network.memory_size)):
            raise ValueError(f"{type(network).__name__}.remember must return shape {shape}, not {tuple(memory.shape)}")
        memories.append(memory)
    return decisions._replace(observation=torch.cat([decisions.observation, torch.cat(memories)], dim=1))


def memory_size(network: Network) -> int:
    if not isinstance(network, RecurrentNetwork):
        return 0
    return whole_number(f"{type(network).__name__}.memory_size", getattr(network, "memory_size", 0), 1)


class Judge:
    """Runs a network."""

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
