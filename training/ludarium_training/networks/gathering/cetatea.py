"""Cetatea's actions share weights across positions, opponents, battle cards and gates."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ludarium import Game
from ludarium_training.networks.gathering.base import Gatherer, around, one_hot, picked, relation, table

FURTHEST = 5
"""In links of the time map."""


def _walks(links: NDArray[Any]) -> NDArray[np.bool_]:
    """[from, to, length]: whether a walk that never turns straight back joins two positions."""
    others = np.diag(links.sum(axis=1) - 1)
    counts = [np.eye(len(links)), links, links @ links - others - np.eye(len(links))]
    while len(counts) <= FURTHEST:
        counts.append(links @ counts[-1] - others @ counts[-2])
    return np.stack(counts, axis=2) > 0


class CetateaGatherer(Gatherer):
    """An action sees the map by distance from its position, the cards by offset from its own, its gate and its rival.

    Where it names none of these, they are the soldier's position, the gate at stake and the other party to the fight.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        try:
            time_map = game.components["time_map"]
        except ValueError:
            raise ValueError("network.gather=true follows Cetatea's map, so it needs one set of components") from None
        labels = sorted({label for road in time_map["roads"] for label in road})
        links = np.zeros((len(labels), len(labels)))
        for one, other in (map(labels.index, pair) for road in time_map["roads"] for pair in pairwise(road)):
            links[one, other] = links[other, one] = 1
        self.walks = table(_walks(links))
        self.marks = table([np.equal(labels, time_map["exit"]), np.isin(labels, time_map["stars"])])
        self.treasure_places = table(np.equal.outer(sorted(time_map["treasures"]), labels))

        seats, cards, gates = game.num_players, game.shapes["battle_cards"][1], game.shapes["gates"][0]
        self.by_rank = relation((np.arange(cards) - np.arange(cards)[:, None]).clip(-2, 2) + 2)
        self.place = self.by_action(-1, march=range(len(labels)))
        self.card = self.by_action(cards, card=range(cards))
        self.gate = self.by_action(-1, seal=range(gates))
        self.rival = self.by_action(-1, attack=range(1, seats), trap=[-1, *range(1, seats)])

    def _next_moves(self, observation: Tensor) -> Tensor:
        """[decisions, seats, 2, steps]: one-hot, for each seat's next two moves."""
        steps = 4 * self.block(observation, "moves").transpose(1, 2)
        return one_hot((one_hot((steps > 0).cumsum(dim=2).float(), 2) * steps[..., None]).sum(dim=2), FURTHEST)

    def _map(self, observation: Tensor) -> Tensor:
        others = self.block(observation, "soldiers")[:, 1:]
        loads = self.block(observation, "carried")[:, 1:, :1]
        lying = self.block(observation, "treasures")[..., -1] @ self.treasure_places
        changing = torch.stack([lying, others.sum(dim=1), (others * loads).sum(dim=1)], dim=1)
        return torch.cat([changing, self.marks.expand(len(lying), -1, -1)], dim=1)

    def _seats(self, observation: Tensor) -> Tensor:
        """[decisions, seats, entries]"""
        single = [self.block(observation, name)[..., None] for name in ("face_down", "trap_counts", "scores")]
        held = self.block(observation, "gates").mean(dim=1)[..., None]
        return torch.cat([*single, held, self.block(observation, "pawns"), self.block(observation, "carried")], dim=2)

    def _gates(self, observation: Tensor) -> Tensor:
        """[decisions, gates, entries]"""
        both = torch.stack([self.block(observation, "gates"), self.block(observation, "seals")], dim=2)
        return torch.cat([both[..., 0], both[..., 1:].sum(dim=3)], dim=2)

    def forward(self, observation: Tensor, row: Tensor, action: Tensor) -> Tensor:
        def named_or(named: Tensor, marked: Tensor) -> Tensor:
            """With nothing marked either, the number after the last."""
            first = torch.nn.functional.pad(marked, (0, 1), value=0.5).argmax(dim=1)
            return torch.where(named[action] < 0, first[row], named[action])

        fighters = self.block(observation, "mover") + self.block(observation, "rival")
        fighters[:, 0] = 0
        place = named_or(self.place, self.block(observation, "soldiers")[:, 0]) % len(self.walks)
        gate = named_or(self.gate, self.block(observation, "gate_at_stake"))
        seats, moves = self._seats(observation), self._next_moves(observation)
        hands = self.block(observation, "battle_cards")
        hands = torch.stack([hands[:, 0], (hands * fighters[..., None]).sum(dim=1)], dim=1) / 2
        own = torch.cat([moves[:, 0].flatten(1), moves[:, 1:, 0].sum(dim=1), seats[:, 0]], dim=1)
        parts = [
            torch.bmm(self._map(observation).index_select(0, row), self.walks.index_select(0, place)).flatten(1),
            own.index_select(0, row),
            around(hands, self.by_rank, row, self.card.take(action)),
            picked(self._gates(observation), row, gate),
            picked(seats, row, named_or(self.rival, fighters)),
        ]
        return torch.cat(parts, dim=1)
