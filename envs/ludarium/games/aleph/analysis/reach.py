"""Who can strike where, now and after a move."""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, Small, kernel, scratch
from ludarium.games.aleph.analysis.distances import FAR
from ludarium.games.aleph.analysis.odds import Odds, work_out_odds
from ludarium.games.aleph.rules import geometry
from ludarium.games.aleph.rules.geometry import EMPTY, MAX_DISTANCE, OBSTACLE, OFF_BOARD, STRAIGHTS, Walk
from ludarium.games.aleph.rules.state import CELLS, DIRECTIONS, MAX_FIGURES, AlephPosition, Box, Side

ByCell = Annotated[Array[Annotated[int, np.uint16]], CELLS]
Board = Annotated[Array[Small], CELLS]


class Reach(Record):
    """For one own figure."""

    targets: ByCell  # the enemies that it would reach from there
    steps: ByCell  # from there to the nearest cell that has a target, were its friends out of the way


class Analysis(Record):
    """The battle as the deciding seat sees it."""

    dealt: Odds  # own figures strike
    taken: Odds  # enemies strike
    reaches: Annotated[Array[Reach], MAX_FIGURES]
    watchers: ByCell  # the enemies that reach a cell from where they stand
    hunters: ByCell  # those that could strike it in their next turn, after a move if need be


class Workspace(Record):
    """A board with some figures taken off, and the cells from which a pattern is being traced on it."""

    board: Board
    count: int
    origins: Annotated[Array[int], CELLS]
    figures: Annotated[Array[int], CELLS]  # the set that each origin stands for
    tips: Annotated[Array[int], CELLS]  # how far the ray from each origin has got


new_workspace = scratch(Workspace)


@kernel
def mark_reach(work: Workspace, box: Box, pattern: int, marks: Array[int]) -> None:
    """L9. Marks the cells that a pattern reaches from each origin, which are also those that it reaches it from.

    All rays go one cell on together, since a loop along each one would branch unpredictably.
    """
    for direction in range(DIRECTIONS):
        distances = pattern >> (1 if direction < STRAIGHTS else 1 + MAX_DISTANCE) & (1 << MAX_DISTANCE) - 1
        cells = work.origins
        while distances:
            reached = int(distances & 1)
            for index in range(work.count):
                cell = box.neighbours[cells[index] * DIRECTIONS + direction]
                marks[cell] |= reached * int(work.figures[index])
                work.tips[index] = OFF_BOARD if work.board[cell] == OBSTACLE else cell
            cells = work.tips
            distances >>= 1


@kernel
def count_steps(board: Array[int], box: Box, walk: Walk, reach: Reach) -> None:
    """L8. A breadth-first search from all empty cells that have a target."""
    walk.seen.fill(False)
    count = 0
    for cell in range(box.cells):
        reach.steps[cell] = FAR
        walk.cells[count] = cell
        walk.seen[cell] = (reach.targets[cell] != 0) & (board[cell] == EMPTY)
        count += int(walk.seen[cell])
    walk.count, first = count, 0
    for steps in range(FAR):
        for index in range(first, walk.count):
            reach.steps[walk.cells[index]] = steps
        first = geometry.widen(board, box, walk, first)
        if first == walk.count:
            break


@kernel
def copy_board_without(state: AlephPosition, box: Box, side: Side, board: Array[int]) -> None:
    for cell in range(box.cells):
        board[cell] = state.board[cell]
    for number in range(side.count):
        board[side.figures[number].cell] = EMPTY
    board[OFF_BOARD] = OBSTACLE


@kernel
def find_targets(state: AlephPosition, box: Box, work: Workspace, walk: Walk, out: Analysis) -> None:
    """Own figures are taken to make way for each other."""
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    copy_board_without(state, box, own, work.board)
    work.count = enemy.count
    for other in range(enemy.count):
        work.origins[other], work.figures[other] = enemy.figures[other].cell, 1 << other
    for number in range(own.count):
        figure = own.figures[number]
        if figure.life:
            mark_reach(work, box, box.kinds[figure.kind].pattern, out.reaches[number].targets)
            if not figure.moved:
                count_steps(work.board, box, walk, out.reaches[number])


@kernel
def find_threats(state: AlephPosition, box: Box, work: Workspace, walk: Walk, out: Analysis) -> None:
    """Enemies are taken to make way for each other, and own figures that may still move to be in nobody's way."""
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    copy_board_without(state, box, enemy, work.board)
    for number in range(own.count):
        if own.figures[number].life and not own.figures[number].moved:
            work.board[own.figures[number].cell] = EMPTY
    for other in range(enemy.count):
        figure = enemy.figures[other]
        if figure.life:
            kind = box.kinds[figure.kind]
            geometry.explore(work.board, box, figure.cell, kind.move, walk)
            for index in range(walk.count):
                work.origins[index], work.figures[index] = walk.cells[index], 1 << other
            work.count = 1
            mark_reach(work, box, kind.pattern, out.watchers)
            work.count = walk.count
            mark_reach(work, box, kind.pattern, out.hunters)


@kernel
def analyse(state: AlephPosition, box: Box, out: Analysis) -> None:
    work, walk = new_workspace(), geometry.new_walk()
    work_out_odds(box, state.sides[state.seat], state.sides[1 - state.seat], out.dealt)
    work_out_odds(box, state.sides[1 - state.seat], state.sides[state.seat], out.taken)
    find_targets(state, box, work, walk, out)
    find_threats(state, box, work, walk, out)
