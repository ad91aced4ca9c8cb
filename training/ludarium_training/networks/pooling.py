"""A scorer for games with sets of like things, such as figures, whose order means nothing."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from ludarium import Game
from ludarium_training.networks.base import Decisions
from ludarium_training.networks.gathering import gatherer_for
from ludarium_training.networks.inputs import context_width
from ludarium_training.networks.scorers import Scorer, check_names, layers


class PoolingScorer(Scorer):
    """A `Scorer` whose trunk reads a digest of the decision, in place of the whole observation.

    The digest has three parts: the blocks named in `blocks`, as they are; for each set, the sum over its members of one
    shared layer, which reads a member's entries in all of the `members` blocks, each of shape [sets, members, entries];
    and for each kind of action in `kinds`, the mean features of its legal actions. Any context follows.

    With `gather`, an action's features end in the entries of the observation that the game's `Gatherer` picks for it.
    """

    columns: Tensor
    slot_of: Tensor

    def __init__(
        self,
        game: Game,
        features: int,
        blocks: Sequence[str],
        members: Sequence[str] = (),
        kinds: Sequence[str] = (),
        encoder: int = 32,
        hidden: Sequence[int] = (128, 64),
        scorer: Sequence[int] = (64, 64),
        named: Sequence[str] = (),
        gather: bool = False,
    ) -> None:
        gatherer = gatherer_for(game) if gather else None
        super().__init__(game, features + (gatherer.width() if gatherer else 0), hidden, scorer, named)
        self.num_features, self.gatherer = features, gatherer
        check_names([*blocks, *members], f"block of {game.id}'s observation,", game.layout)
        check_names(kinds, "kind of action", game.action_layout)
        shapes = [game.shapes[name] for name in members]
        if shapes and (len({shape[:-1] for shape in shapes}) != 1 or len(shapes[0]) != 3):
            raise ValueError(f"network.members must name blocks of three axes, alike in the first two, not {shapes}")
        if not hidden or not scorer:
            raise ValueError("network.hidden and network.scorer each need at least one layer")

        columns = [column for name in blocks for column in range(game.observation_size)[game.layout[name]]]
        self.register_buffer("columns", torch.tensor(columns, dtype=torch.int64), persistent=False)
        self.member_spans = [(game.layout[name], shape) for name, shape in zip(members, shapes, strict=True)]
        self.encoder = layers([sum(shape[-1] for shape in shapes), encoder] if shapes else [])
        self.slots = len(kinds) + 1  # the last takes the other kinds
        slots = [list(kinds).index(kind) if kind in kinds else len(kinds) for kind in game.action_layout]
        self.register_buffer("slot_of", torch.tensor(slots)[self.kind_of], persistent=False)
        sets = shapes[0][0] if shapes else 0
        self.context_width = context_width(game)
        width = len(columns) + sets * encoder + len(kinds) * len(self.reader) + self.context_width
        self.trunk = layers([width, *hidden], self.context_width)

    def _sets(self, observation: Tensor) -> Tensor:
        members = torch.cat([observation[:, span].view(-1, *shape) for span, shape in self.member_spans], dim=3)
        present = members.any(dim=3, keepdim=True)
        sums: Tensor = (self.encoder(members) * present).sum(dim=2)
        return sums.flatten(1) / math.sqrt(members.shape[2])

    def _mean_features(self, decisions: Decisions) -> Tensor:
        count, features = len(decisions.observation), decisions.features
        slots = decisions.row * self.slots + self.slot_of[decisions.action]
        sums = features.new_zeros(count * self.slots, len(self.reader)).index_add_(0, slots, features)
        means = sums / torch.bincount(slots, minlength=len(sums)).clamp(min=1)[:, None]
        return means.view(count, self.slots, len(self.reader))[:, :-1].flatten(1)

    def digest(self, decisions: Decisions) -> Tensor:
        parts = [decisions.observation.index_select(1, self.columns)]
        parts += [self._sets(decisions.observation)] if self.member_spans else []
        parts += [self._mean_features(decisions)] if self.slots > 1 else []
        parts += [decisions.observation[:, -self.context_width :]] if self.context_width else []
        return torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]

    def gathered(self, decisions: Decisions) -> Decisions:
        if self.gatherer is None:
            return decisions
        observation, row, action, features = decisions
        with torch.autocast(observation.device.type, enabled=False):
            return decisions._replace(features=torch.cat([features, self.gatherer(observation, row, action)], dim=1))

    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        return super().forward(self.gathered(decisions))
