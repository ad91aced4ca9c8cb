"""Networks: from decisions to a logit for each legal action and a value for each decision."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ludarium import Game, View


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
    arrays = view.observation, *view._legal(features=features)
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


def layers(sizes: Sequence[int]) -> nn.Sequential:
    """Linear layers between these sizes, each followed by a ReLU."""
    return nn.Sequential(*(part for a, b in pairwise(sizes) for part in (linear(a, b), nn.ReLU(inplace=True))))


def linear(inputs: int, outputs: int, gain: float = 2**0.5) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


def action_kinds(game: Game) -> Tensor:
    """For each action, the index of its block in `game.action_layout`."""
    spans = game.action_layout.values()
    return torch.tensor([kind for kind, span in enumerate(spans) for _ in range(span.start, span.stop)])


class Scorer(Network):
    """One small network scores every legal action, from its features, its kind and a summary of the observation.

    Without features, each action has an embedding of its own in place of its kind's.
    """

    embedding_of: Tensor

    def __init__(
        self, game: Game, features: int, hidden: Sequence[int] = (128,), scorer: Sequence[int] = (64, 64)
    ) -> None:
        super().__init__(game, features)
        self.trunk = layers([game.observation_size, *hidden])
        width = [game.observation_size, *hidden][-1]
        self.value = linear(width, 1, 0.1)
        self.scores_actions = bool(scorer)
        if scorer:
            numbers = action_kinds(game) if features else torch.arange(game.num_actions)
            self.register_buffer("embedding_of", numbers, persistent=False)
            self.embedding = nn.Parameter(
                0.3 * torch.randn(len(game.action_layout) if features else game.num_actions, scorer[0])
            )
            self.context = linear(width, scorer[0], 0.5)
            self.reader = linear(features, scorer[0]) if features else None
            self.scorer = nn.Sequential(nn.ReLU(), *layers(scorer), linear(scorer[-1], 1, 0.05))

    def logits(self, summary: Tensor, decisions: Decisions) -> Tensor:
        inputs = self.context(summary).index_select(0, decisions.row)
        inputs = inputs + self.embedding.index_select(0, self.embedding_of[decisions.action])
        if self.reader is not None:
            inputs = inputs + self.reader(decisions.features)
        scores: Tensor = self.scorer(inputs)[:, 0]
        return scores

    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        summary = self.trunk(decisions.observation)
        return self.logits(summary, decisions), self.value(summary)[:, 0]


class Mlp(Scorer):
    """A shared trunk with one output for each action. Given action features, a scorer's verdict is added to that."""

    def __init__(
        self, game: Game, features: int, hidden: Sequence[int] = (256, 128), scorer: Sequence[int] = (32,)
    ) -> None:
        super().__init__(game, features, hidden, scorer if features else ())
        self.head = linear(self.value.in_features, game.num_actions, 0.01)

    def logits(self, summary: Tensor, decisions: Decisions) -> Tensor:
        entries = decisions.row * self.head.out_features + decisions.action
        own: Tensor = self.head(summary).flatten().index_select(0, entries)
        return own + super().logits(summary, decisions) if self.scores_actions else own
