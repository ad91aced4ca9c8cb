"""Aleph's actions share weights across figures, cells, and the turns and mirror images of the board."""

import numpy as np
import torch
from torch import Tensor

from ludarium import Game
from ludarium_training.networks.gathering.base import Gatherer, around, picked, relation, table

NEAR = 3
"""Up to this many rows and columns away, each offset has its own weights. Two more classes hold all that is further."""
ALIVE, ON_BOARD, COLUMN, ROW, HOLDER = range(5)
"""In the block `figures`."""
LONG_REACH = [1, 2, 5, 6]
"""In the block `patterns`: distances 2 and 3."""


class AlephGatherer(Gatherer):
    """An action sees its figure, its target, and what stands at each offset from the cell where the figure will be."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        rows, self.columns = game.shapes["obstacles"]
        self.cells, self.figures = rows * self.columns, game.shapes["figures"][1]
        places = np.indices((rows, self.columns)).reshape(2, -1)
        short, long = np.sort(np.abs(places[:, None] - places[:, :, None]), axis=0)
        shown = np.minimum(long, NEAR + 1)
        classes = shown * (shown + 1) // 2 - 1 + np.where(long <= NEAR, short, long > NEAR + 1)
        self.classes = int(classes.max()) + 1
        self.class_of = table(np.pad(classes, (0, 1), constant_values=-1) % (self.classes + 1), np.int64)
        self.near_obstacles = relation(np.where(long < NEAR, classes, -1))
        off_centre = np.abs(places[1] - (self.columns - 1) / 2)
        self.coordinates = table(np.pad([places[0] / 4, off_centre / 4], [(0, 0), (0, 1)]).T)

        mover, cell = np.indices((self.figures, self.cells))
        striker, target = np.indices((self.figures, self.figures))
        own_board = range(self.cells // 2)
        self.figure = self.by_action(self.figures, deploy=-1, move=mover, attack=striker)
        self.cell = self.by_action(-1, obstacle=own_board, deploy=own_board, move=cell)
        self.target = self.by_action(self.figures, attack=target)

    def _by_offset(self, cell: Tensor, others: Tensor, amounts: Tensor) -> Tensor:
        """Sums [entries, planes, figures] by the offsets of the figures' cells, `others`, from each entry's cell."""
        classes = self.class_of.take(cell[:, None] * (self.cells + 1) + others)
        sums = amounts.new_zeros(*amounts.shape[:2], self.classes + 1)
        return sums.scatter_add_(2, classes[:, None].expand_as(amounts), amounts)[..., :-1].flatten(1)

    def forward(self, observation: Tensor, row: Tensor, action: Tensor) -> Tensor:
        figures, values, patterns = (self.block(observation, name) for name in ("figures", "values", "patterns"))
        cells = (8 * (figures[..., ROW] * self.columns + figures[..., COLUMN])).round().long()
        own_cells, their_cells = torch.where(figures[..., ON_BOARD] > 0, cells, self.cells).unbind(1)
        friends, enemies = figures[..., ON_BOARD].unbind(1)
        theirs = torch.stack([enemies, 2 * values[:, 1, :, 0], patterns[:, 1, :, LONG_REACH].mean(dim=2)], dim=1)

        next_to_deploy = (figures[:, 0, :, ALIVE] - friends).argmax(dim=1)
        figure, cell = self.figure.take(action), self.cell.take(action)
        figure = torch.where(figure < 0, next_to_deploy.take(row), figure)
        origin = torch.where(figure < self.figures, picked(own_cells[..., None], row, figure)[:, 0], self.cells)
        cell = torch.where(cell < 0, origin, cell)
        own_cells, their_cells, friends, theirs = (
            one.index_select(0, row) for one in (own_cells, their_cells, friends, theirs)
        )
        parts = [
            self._by_offset(cell, their_cells, theirs),
            self._by_offset(origin, their_cells, theirs[:, :1]),
            self._by_offset(cell, own_cells, friends[:, None]),
            around(self.block(observation, "obstacles").flatten(1)[:, None], self.near_obstacles, row, cell),
            self.coordinates.index_select(0, cell),
            picked(torch.cat([figures[:, 0, :, HOLDER:], 2 * values[:, 0], patterns[:, 0]], dim=2), row, figure),
            picked(2 * values[:, 1], row, self.target.take(action)),
        ]
        return torch.cat(parts, dim=1)
