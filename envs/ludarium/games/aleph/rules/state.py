"""Aleph's two records: the box, which holds the components, and the position."""

from enum import IntEnum
from typing import Annotated

from ludarium.authoring import Array, Position, Record, Setup, Small, Span

SEATS = 2
MAX_WIDTH = 16
MAX_DEPTH = 8
MAX_FIGURES = 16  # of one side
MAX_ARMIES = 16
MAX_KINDS = 32  # of one army, its commander included
MAX_CELLS = MAX_WIDTH * 2 * MAX_DEPTH
CELLS = MAX_CELLS + 1  # with OFF_BOARD
DIRECTIONS = 8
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
    pattern_shown: Annotated[Array[float], 2 * DISTANCES_SHOWN]


class Box(Setup):
    """A cell's number is row x width + column, from seat 0's left rear corner. A kind's is army x MAX_KINDS + rank."""

    width: int
    depth: int
    cells: int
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
    neighbours: Annotated[Array[int], CELLS * DIRECTIONS]
    # For each pair of cells: their distance on a straight line, MAX_DISTANCE + that on a diagonal, or else 0.
    lines: Annotated[Array[Small], CELLS * CELLS]


class Figure(Record):
    kind: int
    life: int
    cell: int
    moved: bool  # in this turn
    struck: bool


class Side(Record):
    """Figures keep the numbers that they were recruited with, also when others fall."""

    army: int
    points: int  # left to spend
    obstacles: int  # placed
    deployed: int
    count: int
    figures: Annotated[Array[Figure], MAX_FIGURES]


class AlephPosition(Position):
    phase: Phase
    turn: int  # turns finished, by both players
    defender: int
    holder: int  # the defender's figure that has the Aleph
    winner: int
    sides: Annotated[Array[Side], SEATS]
    board: Annotated[Array[Small], CELLS]
