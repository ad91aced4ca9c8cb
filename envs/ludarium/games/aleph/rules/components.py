"""Which components make a game of Aleph, and how they go into the box."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ludarium.authoring import Components, ComponentsError, Name, Section, keyed, listed, one_of, whole
from ludarium.games.aleph.rules.cells import WORD
from ludarium.games.aleph.rules.geometry import MAX_DISTANCE, OFF_BOARD
from ludarium.games.aleph.rules.state import (
    CELLS,
    DISTANCES_SHOWN,
    MAX_ARMIES,
    MAX_CELLS,
    MAX_DEPTH,
    MAX_FIGURES,
    MAX_KINDS,
    MAX_WIDTH,
    NO_OFFSET,
    SPOTS_IN_ROW,
    STRAIGHTS,
    Box,
    Kind,
)

MAX_TURNS = 200
MAX_MOVE = 8
MAX_VALUE = 1000
MAX_LISTED = 100
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))

Value = Annotated[int, whole(0, MAX_VALUE)]
Positive = Annotated[int, whole(1, MAX_VALUE)]
Distances = Annotated[list[Positive], listed(0, MAX_LISTED)]


class Pattern(Section):
    straight: Distances = []  # noqa: RUF012 (pydantic copies a default)
    diagonal: Distances = []  # noqa: RUF012


class Values(Section):
    cost: Value
    life: Positive
    attack: Value
    defence: Positive
    move: Annotated[int, whole(0, MAX_MOVE)]
    red: Pattern = Pattern()
    green: Pattern = Pattern()


class AlephComponents(Components):
    width: Annotated[int, whole(1, MAX_WIDTH)]
    depth: Annotated[int, whole(1, MAX_DEPTH)]
    camp_rows: Annotated[int, whole(1, MAX_DEPTH)]
    obstacles: Value
    army_points: Value
    turn_limit: Annotated[int, whole(1, MAX_TURNS)]
    at_limit: Annotated[str, one_of("draw", "holder")]
    armies: Annotated[
        dict[Name, Annotated[dict[Name, Values], keyed(1, MAX_KINDS, ordered=True)]], keyed(1, MAX_ARMIES, ordered=True)
    ]

    def recruits(self, army: str) -> list[str]:
        """An army's kinds but the commander, in the order of the file."""
        return [name for name in self.armies[army] if name != "commander"]

    def largest(self, army: str) -> int:
        """The most figures that an army can muster."""
        kinds = self.armies[army]
        cheapest = min((kinds[name].cost for name in self.recruits(army)), default=1)
        return 1 + (self.army_points - kinds["commander"].cost) // cheapest

    def check(self, num_players: int) -> None:
        if self.camp_rows > self.depth:
            raise ComponentsError("camp_rows", f"must be from 1 to the depth, {self.depth}, not {self.camp_rows}")
        if self.obstacles > (room := self.width * (self.depth - self.camp_rows)):
            problem = f"{self.obstacles} do not fit outside the camp; at most {room} are allowed on this board"
            raise ComponentsError("obstacles", problem)
        for army in self.armies:
            self._check_costs(army)
            largest, camp = self.largest(army), self.width * self.camp_rows
            if largest > min(camp, MAX_FIGURES):
                limit = f"the camp holds at most {camp}" if camp < MAX_FIGURES else f"at most {MAX_FIGURES} are allowed"
                raise ComponentsError(f"armies.{army}", f"army_points pays for up to {largest} figures; {limit}")

    def _check_costs(self, army: str) -> None:
        """That L3 always ends exactly."""
        kinds, key = self.armies[army], f"armies.{army}"
        if "commander" not in kinds:
            raise ComponentsError(key, "missing commander; every army needs one")
        left = self.army_points - kinds["commander"].cost
        if left < 0:
            problem = f"must be at most army_points, {self.army_points}, not {kinds['commander'].cost}"
            raise ComponentsError(f"{key}.commander.cost", problem)
        costs = {name: kinds[name].cost for name in self.recruits(army)}
        if not costs:
            if left:
                raise ComponentsError(key, f"has {left} points left after its commander; it needs a kind to recruit")
            return
        name, cheapest = min(costs.items(), key=lambda item: item[1])
        if cheapest == 0:
            raise ComponentsError(f"{key}.{name}.cost", "must be at least 1 for any figure but the commander, not 0")
        unit = f"a multiple of {cheapest}, the cost of {name}, the cheapest recruit"
        for other, cost in costs.items():
            if cost % cheapest:
                raise ComponentsError(f"{key}.{other}.cost", f"must be {unit}, not {cost}")
        if left % cheapest:
            raise ComponentsError(key, f"army_points leaves {left} after the commander; that must be {unit}")


def _unpack_kind(values: Values, kind: Kind) -> None:
    kind.cost, kind.life, kind.move = values.cost, values.life, values.move
    kind.attack, kind.defence = values.attack, values.defence
    np.asarray(kind.values_shown)[:] = values.attack / 16, values.defence / 4, values.move / 4
    lines = (values.red.straight + values.green.straight, values.red.diagonal + values.green.diagonal)
    for diagonal, distances in enumerate(lines):
        for distance in set(distances) & set(range(MAX_DISTANCE + 1)):  # no board is larger
            kind.pattern |= 1 << (diagonal * MAX_DISTANCE + distance)
            entry = min(distance, DISTANCES_SHOWN)
            kind.pattern_shown[diagonal * DISTANCES_SHOWN + entry - 1] += 0.5 ** (distance - entry)


def _words(members: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """Sets of cells, from flags along the last axis."""
    flags = np.zeros((*members.shape[:-1], MAX_CELLS), bool)
    flags[..., : members.shape[-1]] = members
    return np.packbits(flags, axis=-1, bitorder="little").view("<u8")


def _unpack_geometry(width: int, rows: int, box: Box) -> None:
    cells = width * rows
    number = np.arange(cells)
    row, column = np.divmod(number, width)
    np.asarray(box.row)[:cells], np.asarray(box.column)[:cells] = row, column
    np.asarray(box.cell_shown).reshape(CELLS, 2)[:cells] = np.transpose([column, row]) / 8
    np.asarray(box.off_centre)[:cells] = abs(row - (rows - 1) / 2) + abs(column - (width - 1) / 2)
    distances = np.asarray(box.distances).reshape(CELLS, CELLS)
    distances[:cells, :cells] = abs(row[:, None] - row) + abs(column[:, None] - column)

    up, right = np.array(STEPS).T[:, :, None]
    inner = (row + up >= 0) & (row + up < rows) & (column + right >= 0) & (column + right < width)
    steps = up * width + right
    np.asarray(box.steps)[:] = steps[:, 0]
    np.asarray(box.neighbours).reshape(CELLS, STRAIGHTS)[:cells] = (number + steps * inner)[:STRAIGHTS].T
    box.words = -(-cells // WORD)
    np.asarray(box.board.words)[:] = _words(number >= 0)
    np.asarray(box.single)["words"][:cells] = _words(number[:, None] == number)
    np.asarray(box.inner)["words"] = _words(inner)

    np.asarray(box.spot)[:cells], box.spot[OFF_BOARD] = row * SPOTS_IN_ROW + column, NO_OFFSET
    distance = np.arange(1, MAX_DISTANCE + 1)
    lines = distance + MAX_DISTANCE * abs(up * right)
    np.asarray(box.lines)[NO_OFFSET + distance * (up * SPOTS_IN_ROW + right)] = lines


def unpack(components: AlephComponents, box: Box) -> None:
    box.width, box.depth = components.width, components.depth
    box.cells, box.camp_cells = components.width * 2 * components.depth, components.width * components.camp_rows
    box.obstacles, box.army_points = components.obstacles, components.army_points
    box.turn_limit, box.holder_wins = components.turn_limit, components.at_limit == "holder"
    box.armies = len(components.armies)
    box.most_recruits = max(len(components.recruits(army)) for army in components.armies)
    box.most_figures = max(components.largest(army) for army in components.armies)
    for number, (army, kinds) in enumerate(components.armies.items()):
        box.army_kinds[number] = len(kinds)
        for rank, name in enumerate(["commander", *components.recruits(army)]):
            _unpack_kind(kinds[name], box.kinds[number * MAX_KINDS + rank])
    _unpack_geometry(components.width, 2 * components.depth, box)
