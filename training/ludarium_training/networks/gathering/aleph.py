"""Aleph's actions share weights across figures, cells, and the turns and mirror images of the board."""

import numpy as np
import torch
from torch import Tensor

from ludarium import Game
from ludarium_training.networks.gathering.base import Gatherer, padded, relation, summed, table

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
        self.offsets = relation(shown * (shown + 1) // 2 - 1 + np.where(long <= NEAR, short, long > NEAR + 1))
        off_centre = np.abs(places[1] - (self.columns - 1) / 2)
        self.coordinates = table(np.pad([places[0] / 4, off_centre / 4], [(0, 0), (0, 1)]).T)

        mover, cell = np.indices((self.figures, self.cells))
        striker, target = np.indices((self.figures, self.figures))
        own_board = range(self.cells // 2)
        self.figure = self.by_action(self.figures, deploy=-1, move=mover, attack=striker)
        self.cell = self.by_action(-1, obstacle=own_board, deploy=own_board, move=cell)
        self.target = self.by_action(self.figures, attack=target)

    def forward(self, observation: Tensor, row: Tensor, action: Tensor) -> Tensor:
        figures, values, patterns = (self.block(observation, name) for name in ("figures", "values", "patterns"))
        cells = (8 * (figures[..., ROW] * self.columns + figures[..., COLUMN])).round().long()
        cells = torch.where(figures[..., ON_BOARD] > 0, cells, self.cells)
        (friends, enemies), life = figures[..., ON_BOARD].unbind(1), 2 * values[:, 1, :, 0]
        shown = torch.stack([enemies, life, patterns[:, 1, :, LONG_REACH].mean(dim=2), friends], dim=1)
        planes = shown.new_zeros(len(shown), 5, self.cells + 1).scatter_(2, cells[:, [1, 1, 1, 0]], shown)[..., :-1]
        planes[:, 4] = self.block(observation, "obstacles").flatten(1)
        around = summed(planes.contiguous(), self.offsets)

        next_to_deploy = (figures[:, 0, :, ALIVE] - friends).argmax(dim=1)
        figure, cell = self.figure[action], self.cell[action]
        figure = torch.where(figure < 0, next_to_deploy[row], figure)
        origin = torch.nn.functional.pad(cells[:, 0], (0, 1), value=self.cells)[row, figure]
        cell = torch.where(cell < 0, origin, cell)
        parts = [
            around[row, :, cell].flatten(1),
            around[row, 0, origin],
            self.coordinates[cell],
            padded(torch.cat([figures[:, 0, :, HOLDER:], 2 * values[:, 0], patterns[:, 0]], dim=2))[row, figure],
            padded(2 * values[:, 1])[row, self.target[action]],
        ]
        return torch.cat(parts, dim=1)
