"""A scorer with a memory, for any game and either track."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ludarium import Game
from ludarium_training.networks.base import Decisions, Events, RecurrentNetwork
from ludarium_training.networks.inputs import context_width
from ludarium_training.networks.scorers import Scorer, layers

TABLE_ROWS = 4093
"""Events' embeddings are found by a hash, so their table has one size, whatever a game's kinds and values."""
FIELDS, LAST_AGE = 6, 7
LONGEST_TIME_SCALE = 16


class Recurrent(Scorer, RecurrentNetwork):
    """A `Scorer` whose trunk also reads the state of a GRU, which reads each observation and the events before it.

    An event is the sum of an embedding for each of its fields, paired with its kind: whom it concerns, counted from
    the deciding seat; its three values; the deciding seat, since a value may name one; and how many events followed it.
    """

    known_kinds: Tensor

    def __init__(
        self,
        game: Game,
        features: int,
        memory: int = 64,
        events: int = 32,
        hidden: Sequence[int] = (128,),
        scorer: Sequence[int] = (48, 32),
        named: Sequence[str] = (),
    ) -> None:
        if min(memory, events) < 1 or not hidden or not scorer:
            raise ValueError("network.memory and network.events must be 1 or more, and hidden and scorer need a layer")
        super().__init__(game, features, hidden, scorer, named)
        self.memory_size = memory
        self.seats = game.num_players
        context = context_width(game)
        self.trunk = layers([memory + game.observation_size, *hidden], context)
        self.glance = layers([game.observation_size, memory], context)
        self.event_table = nn.Parameter(torch.randn(TABLE_ROWS, events) / FIELDS**0.5)
        self.cell = nn.GRUCell(memory + events, memory)
        with torch.no_grad():  # each unit's update gate starts with a time scale of its own (Tallec and Ollivier, 2018)
            self.cell.bias_hh[memory : 2 * memory] = torch.linspace(1, LONGEST_TIME_SCALE - 1, memory).log()
        # Saved with the weights, so that kinds of event which a game gains later do not change the agent.
        self.register_buffer("known_kinds", torch.tensor(len(game.event_kinds)))

    def _read(self, events: Events) -> Tensor:
        known = events.values[:, 0] < self.known_kinds
        row = events.row[known]
        kind, concerned, a, b, c = events.values[known].long().unbind(1)
        own = events.seat[row]
        place = torch.where(concerned < 0, self.seats, (concerned - own) % self.seats)
        counts = torch.bincount(row, minlength=len(events.seat))
        age = counts.cumsum(0)[row] - 1 - torch.arange(len(row), device=row.device)
        fields = torch.stack([place, a, b, c, own, age.clamp(max=LAST_AGE)], dim=1)
        codes = (kind[:, None] * FIELDS + torch.arange(FIELDS, device=row.device)) * 1009 + fields
        each = nn.functional.embedding_bag(codes % TABLE_ROWS, self.event_table, mode="sum").relu()
        sums = each.new_zeros(len(counts), each.shape[1]).index_add_(0, row, each)
        return sums / counts.clamp(min=1).sqrt()[:, None]

    def notice(self, decisions: Decisions, events: Events) -> Tensor:
        return torch.cat([self.glance(decisions.observation), self._read(events)], dim=1)

    def remember(self, noticed: Tensor, memory: Tensor) -> Tensor:
        remembered: Tensor = self.cell(noticed, memory)
        return remembered

    def digest(self, decisions: Decisions) -> Tensor:
        """The memory comes first, as the trunk expects any context last."""
        return decisions.observation.roll(self.memory_size, dims=1)
