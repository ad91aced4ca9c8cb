"""Networks that score each legal action with one small shared network."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from ludarium import Game
from ludarium.core.wording import unknown
from ludarium_training.networks.base import Decisions, Network
from ludarium_training.networks.distribution import log_softmax, sum_by_row
from ludarium_training.networks.inputs import context_width

SHARPNESS_GAIN, VALUE_GAIN = 4.0, 0.2
"""The optimiser moves all weights at one pace. These make the sharpness move faster, and the value more finely."""


class ContextLinear(nn.Linear):
    """A layer whose inputs end in the context. Those have weights of their own, which the optimiser treats apart."""

    def __init__(self, inputs: int, outputs: int, context: int) -> None:
        super().__init__(inputs - context, outputs)
        self.context_weight = nn.Parameter(torch.zeros(outputs, context))

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs, torch.cat([self.weight, self.context_weight], dim=1), self.bias)


def layers(sizes: Sequence[int], context: int = 0) -> nn.Sequential:
    """Linear layers between these sizes, each followed by a ReLU. The last `context` inputs are the context."""
    linears = [linear(a, b, context=0 if index else context) for index, (a, b) in enumerate(pairwise(sizes))]
    return nn.Sequential(*(part for layer in linears for part in (layer, nn.ReLU(inplace=True))))


def linear(inputs: int, outputs: int, gain: float = 2**0.5, context: int = 0) -> nn.Linear:
    layer = ContextLinear(inputs, outputs, context) if context else nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / layer.in_features**0.5)
    nn.init.zeros_(layer.bias)
    return layer


def action_kinds(game: Game) -> Tensor:
    """For each action, the index of its block in `game.action_layout`."""
    spans = game.action_layout.values()
    return torch.tensor([kind for kind, span in enumerate(spans) for _ in range(span.start, span.stop)])


def check_names(names: Iterable[str], sort: str, choices: Collection[str]) -> None:
    for name in names:
        if name not in choices:
            raise ValueError(unknown(sort, name, choices))


class Scorer(Network):
    """One small network scores every legal action, from its features, its kind and a summary of the observation.

    An action has an embedding of its own if its kind is in `named`, or if there are no features. The scorer gives a
    logit and a worth. The value adds the worths, weighted by the policy, to the summary's own, so it knows how good the
    choices are. Each kind of decision scales its logits by one learned sharpness: the policy can then learn under a
    high entropy weight, and still commit to its choices once that weight falls.
    """

    kind_of: Tensor
    embedding_of: Tensor

    def __init__(
        self,
        game: Game,
        features: int,
        hidden: Sequence[int] = (128,),
        scorer: Sequence[int] = (64, 64),
        named: Sequence[str] = (),
    ) -> None:
        super().__init__(game, features)
        check_names(named, "kind of action", game.action_layout)
        self.trunk = layers([game.observation_size, *hidden], context_width(game))
        width = [game.observation_size, *hidden][-1]
        kinds = len(game.action_layout)
        self.value = linear(width, 1, 0.1)
        self.sharpness = nn.Parameter(torch.zeros(kinds))
        self.register_buffer("kind_of", action_kinds(game), persistent=False)
        self.scores_actions = bool(scorer)
        if scorer:
            numbers, count = self.kind_of.clone(), kinds
            for span in (game.action_layout[kind] for kind in (named if features else game.action_layout)):
                numbers[span] = count + torch.arange(span.stop - span.start)
                count += span.stop - span.start
            self.register_buffer("embedding_of", numbers, persistent=False)
            self.embedding = nn.Parameter(0.3 * torch.randn(count, scorer[0]))
            self.context = linear(width, scorer[0], 0.5)
            self.reader = nn.Parameter(torch.randn(features, scorer[0]) * (2 / max(features, 1)) ** 0.5)
            self.scorer = layers(scorer)
            self.logit = nn.Parameter(0.05 * torch.randn(scorer[-1]) / scorer[-1] ** 0.5)
            self.worth = nn.Parameter(torch.zeros(scorer[-1]))

    def digest(self, decisions: Decisions) -> Tensor:
        """What the trunk reads."""
        return decisions.observation

    def score(self, summary: Tensor, decisions: Decisions) -> tuple[Tensor, Tensor | None]:
        """Each entry's logit and, if there is a scorer, its worth."""
        inputs = self.context(summary).index_select(0, decisions.row)
        inputs = inputs + self.embedding.index_select(0, self.embedding_of[decisions.action])
        hidden = self.scorer(torch.addmm(inputs, decisions.features, self.reader).relu_())
        logits, worths = (torch.stack([self.logit, self.worth]) @ hidden.T).unbind()
        return logits, worths

    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        summary = self.trunk(self.digest(decisions))
        row = decisions.row
        logits, worths = self.score(summary, decisions)
        first_kind = row.new_zeros(len(summary))
        first_kind.scatter_reduce_(0, row, self.kind_of[decisions.action], "amin", include_self=False)
        logits = logits * (SHARPNESS_GAIN * self.sharpness).exp().index_select(0, first_kind).index_select(0, row)
        values = self.value(summary)[:, 0]
        if worths is not None:
            chances = log_softmax(logits.detach(), row, len(summary)).exp()
            values = values + sum_by_row(chances * worths, row, len(summary))
        return logits, VALUE_GAIN * values


class Mlp(Scorer):
    """A shared trunk with one output for each action. Given action features, a scorer's verdict is added to that."""

    def __init__(
        self, game: Game, features: int, hidden: Sequence[int] = (256, 128), scorer: Sequence[int] = (32,)
    ) -> None:
        super().__init__(game, features, hidden, scorer if features else ())
        self.head = linear(self.value.in_features, game.num_actions, 0.01)

    def score(self, summary: Tensor, decisions: Decisions) -> tuple[Tensor, Tensor | None]:
        entries = decisions.row * self.head.out_features + decisions.action
        own = self.head(summary).flatten().index_select(0, entries)
        if not self.scores_actions:
            return own, None
        logits, worths = super().score(summary, decisions)
        return own + logits, worths
