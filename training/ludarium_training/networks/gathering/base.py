"""What the games' gatherers share."""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from ludarium import Game


class Gatherer(nn.Module):
    """For each legal action, picks out entries of the observation, and sums them by where they lie relative to it.

    A layer that reads these has the same weights for every action, as a convolution has for every cell. A gatherer has
    no weights of its own, and plays no rule ahead: it is given nothing but the observation and the action's number.
    """

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._observation_size = game.observation_size
        self._blocks = {name: (span, game.shapes[name]) for name, span in game.layout.items()}
        self._num_actions = game.num_actions
        self._action_layout = game.action_layout

    def forward(self, observation: Tensor, row: Tensor, action: Tensor) -> Tensor:
        """[entries, width]"""
        raise NotImplementedError

    def width(self) -> int:
        with torch.device("cpu"):
            first = torch.zeros(1, dtype=torch.int64)
            return self.forward(torch.zeros(1, self._observation_size), first, first).shape[1]

    def block(self, observation: Tensor, name: str) -> Tensor:
        span, shape = self._blocks[name]
        return observation[:, span].unflatten(1, shape)  # type: ignore[no-any-return,no-untyped-call]

    def by_action(self, otherwise: int, **kinds: ArrayLike) -> Tensor:
        """[actions]: a number for each, given for some kinds of action in the order of their blocks."""
        numbers = np.full(self._num_actions, otherwise)
        for kind, given in kinds.items():
            numbers[self._action_layout[kind]] = np.ravel(given)
        return table(numbers, np.int64)


def table(values: ArrayLike, dtype: Any = np.float32) -> Tensor:
    """A constant, which moves with the module and is no part of its weights."""
    return nn.Buffer(torch.from_numpy(np.array(values, dtype)), persistent=False)


def relation(classes: ArrayLike) -> Tensor:
    """From the class of each place, as [seen from, place], to the weights that `around` takes. Below 0 is no class."""
    numbers = np.asarray(classes)
    return table(numbers.T[..., None] == np.arange(numbers.max() + 1))


def around(planes: Tensor, weights: Tensor, row: Tensor, place: Tensor) -> Tensor:
    """[entries, planes x classes]: the sums of each decision's [planes, places], as seen from each entry's place.

    `weights` is [places, places seen from, classes].
    """
    sums = (planes @ weights.flatten(1)).view(*planes.shape[:2], *weights.shape[1:])
    return picked(sums.transpose(1, 2).flatten(2), row, place)


def picked(things: Tensor, row: Tensor, number: Tensor) -> Tensor:
    """[entries, columns]: of each decision's [things, columns], each entry's. The one after the last is all zeros."""
    things = nn.functional.pad(things, (0, 0, 0, 1))
    return things.flatten(0, 1).index_select(0, row * things.shape[1] + number)


def one_hot(values: Tensor, count: int) -> Tensor:
    """With one more axis, for the whole numbers from 1 to `count`. Larger ones count as that, and 0 as none."""
    return (values.round().clamp(max=count)[..., None] == torch.arange(1, count + 1, device=values.device)).float()
