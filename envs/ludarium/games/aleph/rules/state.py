"""Aleph's two records: the box, which holds the components, and the position."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Position, Record, Setup, Small, Span, inlined, lowest_bit
from ludarium.games.aleph.rules.cells import CellSet

SEATS = 2
MAX_WIDTH = 16
MAX_DEPTH = 8
MAX_FIGURES = 16  # of one side
MAX_ARMIES = 16
MAX_KINDS = 32  # of one army, its commander included
MAX_CELLS = MAX_WIDTH * 2 * MAX_DEPTH
CELLS = MAX_CELLS + 1  # with OFF_BOARD
DIRECTIONS = 8
STRAIGHTS = 4  # of the directions, and they come first
SPOTS_IN_ROW = 2 * MAX_WIDTH
NO_OFFSET = 2 * SPOTS_IN_ROW * 2 * MAX_DEPTH  # the middle of `Box.lines`, and the spot of OFF_BOARD
COMMANDER = 0  # its number among a side's figures, and among an army's kinds
DISTANCES_SHOWN = 4

ROLL_OFF_STREAM, COMBAT_STREAM = range(2)  # seat s strikes with COMBAT_STREAM + s


class Phase(IntEnum):
    """Everyone knows the phase. How far a side has got within it is kept in its `Side`."""

    MUSTER = 0
    DEPLOYMENT = 1
    BATTLE = 2


class Task(IntEnum):
    """What a side must do next in the set-up."""

    ARMY = 0
    RECRUIT = 1
    OBSTACLE = 2
    DEPLOY = 3
    NOTHING = 4


class EventKind(IntEnum):
    """The kinds of event, and the values of each."""

    ARMY = 0  # army; secret
    RECRUIT = 1  # kind; secret
    OBSTACLE = 2  # cell; secret
    DEPLOY = 3  # figure, kind, cell; secret
    ARMY_SHOWN = 4  # army
    FIGURE_SHOWN = 5  # figure, kind
    OBSTACLE_SHOWN = 6  # cell
    ROLL_OFF = 7  # seat 0's roll, seat 1's
    ALEPH = 8  # figure, kind
    DEPLOYMENT_SHOWN = 9  # figure, kind, cell
    TURN = 10  # that seat's turns so far, this one included
    MOVE = 11  # kind, cell left, cell reached
    ATTACK = 12  # kind, its cell, the target's cell
    ROLLS = 13  # the striker's, the target's first and second; 0 if not rolled
    DAMAGE = 14  # kind, damage, life left
    FALL = 15  # figure, kind, cell
    END = 16  # 1 if chosen, 0 if nothing else was left


class Actions(Record):
    army: Span
    recruit: Span
    obstacle: Span
    deploy: Span
    move: Span
    attack: Span
    end: Span


class Layout(Record):
    rules: Span
    phase: Span
    to_move: Span
    task: Span
    to_muster: Span
    armies: Span
    defender: Span
    turns_left: Span
    totals: Span
    figures: Span
    values: Span
    patterns: Span
    obstacles: Span


class Kind(Record):
    cost: int
    life: int
    attack: int
    defence: int
    move: int
    pattern: int  # red and green together: a bit for each `Box.lines` value that it reaches
    values_shown: Annotated[Array[float], 3]  # as in the observation
    pattern_shown: Annotated[Array[float], 2 * DISTANCES_SHOWN]


class Box(Setup):
    """A cell's number is row x width + column, from seat 0's left rear corner. A kind's is army x MAX_KINDS + rank."""

    width: int
    depth: int
    cells: int
    words: int  # of a set, that its cells take up
    camp_cells: int  # of one player
    obstacles: int
    army_points: int
    turn_limit: int
    holder_wins: bool
    armies: int
    most_recruits: int  # kinds, in the army that has the most
    most_figures: int  # in the largest army that can be mustered
    actions: Actions
    layout: Layout
    army_kinds: Annotated[Array[int], MAX_ARMIES]
    kinds: Annotated[Array[Kind], MAX_ARMIES * MAX_KINDS]
    row: Annotated[Array[int], CELLS]
    column: Annotated[Array[int], CELLS]
    cell_shown: Annotated[Array[float], CELLS * 2]  # its column and row, as in the observation
    off_centre: Annotated[Array[Annotated[float, np.float64]], CELLS]
    neighbours: Annotated[Array[Annotated[int, np.int16]], CELLS * STRAIGHTS]  # at an edge, the cell itself
    board: CellSet  # all cells
    single: Annotated[Array[CellSet], CELLS]  # each cell alone
    inner: Annotated[Array[CellSet], DIRECTIONS]  # the cells from which a step in each direction stays on the board
    steps: Annotated[Array[int], DIRECTIONS]  # what that step adds to a cell's number
    spot: Annotated[Array[int], CELLS]  # the difference of two spots tells the rows and columns between their cells
    # For each such difference: the distance on a straight line, MAX_DISTANCE + that on a diagonal, or else 0.
    lines: Annotated[Array[Small], 2 * NO_OFFSET + 1]
    distances: Annotated[Array[Small], CELLS * CELLS]


class Figure(Record):
    kind: int
    life: int
    cell: int


class Side(Record):
    """Figures keep the numbers that they were recruited with, also when others fall."""

    army: int
    points: int  # left to spend
    obstacles: int  # placed
    deployed: int
    count: int
    living: int  # sets of figures, with a bit for each: those that have life left,
    moved: int  # those that have moved in this turn,
    struck: int  # and those that have attacked in it
    figures: Annotated[Array[Figure], MAX_FIGURES]


class AlephPosition(Position):
    phase: Phase
    turn: int  # turns finished, by both players
    defender: int
    holder: int  # the defender's figure that has the Aleph
    winner: int
    sides: Annotated[Array[Side], SEATS]
    obstacles: CellSet
    empty: CellSet


@inlined
def has(figures: int, number: int) -> bool:
    """Whether a figure is in a set."""
    return bool(figures >> number & 1)


@inlined
def take_figure(figures: int) -> tuple[int, int]:
    """The first number in a set of figures, and the set without it."""
    return lowest_bit(figures), figures & figures - 1
