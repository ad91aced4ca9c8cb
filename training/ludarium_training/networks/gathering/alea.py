"""Alea's actions share weights across faces, sizes and colours."""

import numpy as np
import torch
from torch import Tensor

from ludarium import Game
from ludarium.games.alea.rules.placing import FORUM_HIGH, FORUM_LOW, STRAIGHT_LENGTH, STRAIGHT_LOW
from ludarium.games.alea.rules.state import COLOURS, FACES
from ludarium_training.networks.gathering.base import Gatherer, around, one_hot, picked, relation, table


def _offsets(count: int, reach: int) -> Tensor:
    """Each offset within `reach` is a class. The outermost two take all that lie further."""
    places = np.arange(count)
    return relation((places - places[:, None]).clip(-reach, reach) + reach)


class AleaGatherer(Gatherer):
    """An action sees the dice by their offsets from its face and from its size, and the tiles of its colour."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        dice = game.shapes["hand"][1]
        (provinces,), (patricians,) = game.shapes["provinces_offered"], game.shapes["patricians_offered"]
        province_colour, province_rank = np.divmod(np.arange(provinces), provinces // COLOURS)
        colour, sex, rank = np.indices((COLOURS, 2, patricians // COLOURS // 2))
        group_face, group_size = np.indices((FACES, dice))
        top = STRAIGHT_LOW + STRAIGHT_LENGTH - 2

        self.face = self.by_action(FACES, senate=top, castrum=group_face, forum=FORUM_HIGH - 1, mark=range(FACES))
        lengths = np.minimum(STRAIGHT_LENGTH, dice) - 1
        self.size = self.by_action(dice, senate=lengths, castrum=group_size, forum=np.minimum(FORUM_LOW > 0, dice - 1))
        self.colour = self.by_action(COLOURS + 1, province=province_colour, patrician=colour)
        numbers = [
            (self.face + 1) % (FACES + 1) / 3,
            (self.size + 1) % (dice + 1) / 2,
            self.by_action(0, temple=np.arange(dice * FACES) + 1) / 12,
            self.by_action(0, province=province_rank + 1, patrician=rank + 1) / 2,
            self.by_action(0, patrician=2 * sex - 1),
        ]
        self.numbers = table(torch.stack(numbers, dim=1).numpy())
        self.by_face, self.by_size = _offsets(FACES, 2), _offsets(dice, 1)
        self.province_colours = table(np.eye(COLOURS + 1)[province_colour])
        self.patrician_colours = table(np.eye(2 * (COLOURS + 1))[(2 * colour + sex).ravel()])

    def _faces(self, observation: Tensor) -> Tensor:
        groups = self.block(observation, "groups")
        forum = one_hot(6 * self.block(observation, "forum_faces"), FACES) / 2
        own_forum = (forum * self.block(observation, "forum_owners")[:, :, :1]).sum(dim=1)
        roll, marked = self.block(observation, "roll"), self.block(observation, "marked")
        return torch.stack([roll - marked, groups[:, 0], groups[:, 1:].sum(dim=1), own_forum, forum.sum(dim=1)], dim=1)

    def _sizes(self, observation: Tensor) -> Tensor:
        hand = self.block(observation, "hand")
        dice = hand.shape[2]
        groups = one_hot(2 * self.block(observation, "groups").flatten(1), dice).sum(dim=1)
        straights = one_hot(self.block(observation, "straights")[:, 1:].sum(dim=2), dice).sum(dim=1)
        return torch.stack([hand[:, 0], hand[:, 1:].mean(dim=1), groups, straights], dim=1) / 2

    def _colours(self, observation: Tensor) -> Tensor:
        """[decisions, colours, entries]"""
        provinces = self.block(observation, "provinces")
        offered = self.block(observation, "provinces_offered") @ self.province_colours
        people = [self.block(observation, "patricians")[:, 0], self.block(observation, "patricians_offered")]
        by_sex = [(one @ self.patrician_colours).view(len(one), -1, 2) for one in people]
        return torch.cat([torch.stack([provinces[:, 0], provinces[:, 1:].mean(dim=1), offered], dim=2), *by_sex], dim=2)

    def forward(self, observation: Tensor, row: Tensor, action: Tensor) -> Tensor:
        parts = [
            around(self._faces(observation), self.by_face, row, self.face.take(action)),
            around(self._sizes(observation), self.by_size, row, self.size.take(action)),
            picked(self._colours(observation), row, self.colour.take(action)),
            self.numbers.index_select(0, action),
        ]
        return torch.cat(parts, dim=1)
