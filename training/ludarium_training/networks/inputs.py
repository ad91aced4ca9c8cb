"""From a view to what a network is given, and to its verdict."""

from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor

from ludarium import Game, View
from ludarium_training.networks.base import Decisions, Events, History, Judge, decisions_of, recalled, tensors

CONTEXT = "context"


class WithContext:
    """Stands for a game as a network is built, so that any network takes the context for a block of the observation."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.observation_size = game.observation_size + game.context_size
        self.layout = game.layout | {CONTEXT: slice(game.observation_size, self.observation_size)}
        self.shapes = game.shapes | {CONTEXT: (game.context_size,)}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # a copy asks for these before it has a game
            raise AttributeError(name)
        return getattr(self._game, name)


def context_width(game: Game | WithContext) -> int:
    """How many of the last entries of the observation are the context."""
    return game.context_size if isinstance(game, WithContext) else 0


class Verdict(NamedTuple):
    """A network's answer to a view, with what went into it."""

    decisions: Decisions
    """Condensed by the judge."""
    history: History | None
    log_probs: Tensor
    values: Tensor
    memory: Tensor | None
    """After these decisions."""


@torch.no_grad()
def verdict_on(
    view: View, judge: Judge, device: torch.device, memory: Tensor | None, observation: NDArray[Any] | None = None
) -> Verdict:
    """`memory` is that of each row's seat before this decision, if the network has one."""
    network = judge.network
    whole = decisions_of(view, network.num_features > 0, device, network.reads_context, observation)
    decisions = judge.condensed(whole)
    if memory is None:
        return Verdict(decisions, None, *judge(decisions), None)
    history = History(Events(*tensors(device, *view.new_events(), view.seat)), memory, [len(view)])
    remembering = recalled(network, decisions, history)
    return Verdict(decisions, history, *judge(remembering), remembering.observation[:, -memory.shape[1] :])
