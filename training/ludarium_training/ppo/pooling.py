"""A scorer for games with sets of like things, such as figures, whose order means nothing."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from ludarium import Game
from ludarium.core.wording import unknown
from ludarium_training.ppo.network import Decisions, Scorer, action_kinds, layers


class PoolingScorer(Scorer):
    """A `Scorer` whose trunk reads a digest of the decision, in place of the whole observation.

    The digest has three parts: the blocks named in `blocks`, as they are; for each set, the sum over its members of one
    shared layer, which reads a member's entries in all of the `members` blocks, each of shape [sets, members, entries];
    and for each kind of action in `kinds`, the mean features of its legal actions.
    """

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
    ) -> None:
        super().__init__(game, features, hidden, scorer)
        for names, sort, choices in (
            ([*blocks, *members], f"block of {game.id}'s observation,", game.layout),
            (kinds, "kind of action", game.action_layout),
        ):
            for name in names:
                if name not in choices:
                    raise ValueError(unknown(sort, name, choices))
        shapes = [game.shapes[name] for name in members]
        if shapes and (len({shape[:-1] for shape in shapes}) != 1 or len(shapes[0]) != 3):
            raise ValueError(f"network.members must name blocks of three axes, alike in the first two, not {shapes}")
        if not hidden or not scorer:
            raise ValueError("network.hidden and network.scorer each need at least one layer")

        self.spans = [game.layout[name] for name in blocks]
        self.member_spans = [(game.layout[name], shape) for name, shape in zip(members, shapes, strict=True)]
        self.encoder = layers([sum(shape[-1] for shape in shapes), encoder] if shapes else [])
        self.slots = len(kinds) + 1  # the last takes the other kinds
        slots = [list(kinds).index(kind) if kind in kinds else len(kinds) for kind in game.action_layout]
        self.register_buffer("slot_of", torch.tensor(slots)[action_kinds(game)], persistent=False)
        sets = shapes[0][0] if shapes else 0
        width = sum(span.stop - span.start for span in self.spans) + sets * encoder + len(kinds) * features
        self.trunk = layers([width, *hidden])

    def _sets(self, observation: Tensor) -> Tensor:
        members = torch.cat([observation[:, span].view(-1, *shape) for span, shape in self.member_spans], dim=3)
        present = members.any(dim=3, keepdim=True)
        sums: Tensor = (self.encoder(members) * present).sum(dim=2)
        return sums.flatten(1) / math.sqrt(members.shape[2])

    def _mean_features(self, decisions: Decisions) -> Tensor:
        count, features = len(decisions.observation), decisions.features
        slots = decisions.row * self.slots + self.slot_of[decisions.action]
        sums = features.new_zeros(count * self.slots, self.num_features).index_add_(0, slots, features)
        means = sums / torch.bincount(slots, minlength=len(sums)).clamp(min=1)[:, None]
        return means.view(count, self.slots, self.num_features)[:, :-1].flatten(1)

    def logits(self, summary: Tensor, decisions: Decisions) -> Tensor:
        """The same as `Scorer`'s, in fewer passes over the entries: the kind joins the features, as one-hot."""
        if self.reader is None:
            return super().logits(summary, decisions)
        kinds = one_hot(self.embedding_of[decisions.action], len(self.embedding))
        entries = torch.cat([decisions.features, kinds.to(decisions.features.dtype)], dim=1)
        weights = torch.cat([self.reader.weight.T, self.embedding + self.reader.bias])
        inputs = torch.addmm(self.context(summary).index_select(0, decisions.row), entries, weights)
        scores: Tensor = self.scorer[1:](inputs.relu_())[:, 0]
        return scores

    def forward(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        parts = [decisions.observation[:, span] for span in self.spans]
        parts += [self._sets(decisions.observation)] if self.member_spans else []
        summary = self.trunk(torch.cat([*parts, self._mean_features(decisions)], dim=1))
        return self.logits(summary, decisions), self.value(summary)[:, 0]
