"""What the deciding seat can work out in the battle: odds, threats and ways to a target.

The action features and the heuristic share it. Sets of figures are bits, by their numbers.
"""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, Small, kernel, scratch
from ludarium.games.aleph.rules.battle import BLOCK, damage_of
from ludarium.games.aleph.rules.geometry import Walk, explore, new_walk, widen
from ludarium.games.aleph.rules.state import (
    CELLS,
    DIRECTIONS,
    EMPTY,
    FIGURE,
    MAX_DISTANCE,
    MAX_FIGURES,
    OBSTACLE,
    OFF_BOARD,
    SIDES,
    STRAIGHTS,
    AlephPosition,
    Box,
    Figure,
    Side,
)

UNBLOCKED = (BLOCK - 1) / SIDES
FAR = 24  # steps: this many or more, or no way at all


class Odds(Record):
    """What one attack does on average. Damage beyond the target's life does not count."""

    damage: float
    share: float  # of the target's life
    kill: float


class Duel(Record):
    """An own figure and an enemy."""

    dealt: Odds
    taken: Odds


class Map(Record):
    on: Annotated[Array[Annotated[int, np.uint16]], CELLS]


class Outlook(Record):
    """One own figure's view of the board."""

    duels: Annotated[Array[Duel], MAX_FIGURES]
    targets: Map  # the enemies that it would reach from each cell
    steps: Map  # from each cell to the nearest that has a target, were its friends out of the way


class Survey(Record):
    watchers: Map  # the enemies that reach each cell from where they stand
    hunters: Map  # those that could strike it in their next turn
    outlooks: Annotated[Array[Outlook], MAX_FIGURES]
    board: Annotated[Array[Small], CELLS]


class Rays(Record):
    count: int
    origins: Annotated[Array[int], CELLS]
    figures: Annotated[Array[int], CELLS]  # the set that each origin stands for
    tips: Annotated[Array[int], CELLS]


new_survey, new_rays = scratch(Survey), scratch(Rays)


@kernel
def work_out_odds(box: Box, striker: Figure, target: Figure, odds: Odds) -> None:
    """L10. A miss changes nothing here, as a roll of 1 never exceeds another."""
    damage = kill = 0.0
    for lead in range(1, SIDES):
        chance = UNBLOCKED * (SIDES - lead) / SIDES**2
        dealt = min(damage_of(box.kinds[striker.kind], box.kinds[target.kind], lead), target.life)
        damage += chance * dealt
        kill += chance * (dealt == target.life)
    odds.damage, odds.share, odds.kill = damage, damage / target.life, kill


@kernel
def mark_reach(board: Array[int], box: Box, pattern: int, rays: Rays, marks: Map) -> None:
    """L9. Marks the cells that a pattern reaches from each origin, which are also those that it reaches it from.

    All rays go one cell on together, since a loop along each one would branch unpredictably.
    """
    for direction in range(DIRECTIONS):
        distances = pattern >> (1 if direction < STRAIGHTS else 1 + MAX_DISTANCE) & (1 << MAX_DISTANCE) - 1
        cells = rays.origins
        while distances:
            reached = int(distances & 1)
            for index in range(rays.count):
                cell = box.neighbours[cells[index] * DIRECTIONS + direction]
                marks.on[cell] |= reached * int(rays.figures[index])
                rays.tips[index] = OFF_BOARD if board[cell] == OBSTACLE else cell
            cells, distances = rays.tips, distances >> 1


@kernel
def count_steps(board: Array[int], box: Box, walk: Walk, outlook: Outlook) -> None:
    walk.seen.fill(False)
    count = 0
    for cell in range(box.cells):
        outlook.steps.on[cell], walk.cells[count] = FAR, cell
        walk.seen[cell] = (outlook.targets.on[cell] != 0) & (board[cell] == EMPTY)
        count += int(walk.seen[cell])
    walk.count, first = count, 0
    for steps in range(FAR):
        for index in range(first, walk.count):
            outlook.steps.on[walk.cells[index]] = steps
        first = widen(board, box, walk, first)
        if first == walk.count:
            break


@kernel
def survey_targets(state: AlephPosition, box: Box, survey: Survey, walk: Walk, rays: Rays) -> None:
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    rays.count = enemy.count
    for other in range(enemy.count):
        rays.origins[other], rays.figures[other] = enemy.figures[other].cell, 1 << other
    for number in range(own.count):
        figure, outlook = own.figures[number], survey.outlooks[number]
        if figure.life == 0:
            continue
        for other in range(enemy.count):
            if enemy.figures[other].life:
                work_out_odds(box, figure, enemy.figures[other], outlook.duels[other].dealt)
                work_out_odds(box, enemy.figures[other], figure, outlook.duels[other].taken)
        mark_reach(survey.board, box, box.kinds[figure.kind].pattern, rays, outlook.targets)
        if not figure.moved:
            count_steps(survey.board, box, walk, outlook)


@kernel
def survey_threats(state: AlephPosition, box: Box, survey: Survey, walk: Walk, rays: Rays) -> None:
    enemy = state.sides[1 - state.seat]
    for other in range(enemy.count):
        figure = enemy.figures[other]
        if figure.life:
            kind = box.kinds[figure.kind]
            explore(survey.board, box, figure.cell, kind.move, walk)
            for index in range(walk.count):
                rays.origins[index], rays.figures[index] = walk.cells[index], 1 << other
            rays.count = 1
            mark_reach(survey.board, box, kind.pattern, rays, survey.watchers)
            rays.count = walk.count
            mark_reach(survey.board, box, kind.pattern, rays, survey.hunters)


@kernel
def take_survey(state: AlephPosition, box: Box, survey: Survey) -> None:
    """Enemies are taken to make way for each other, and own figures that may still move to be in nobody's way."""
    own, enemy, board = state.sides[state.seat], state.sides[1 - state.seat], survey.board
    walk, rays = new_walk(), new_rays()
    for cell in range(box.cells):
        board[cell] = state.board[cell]
    for number in range(own.count):
        board[own.figures[number].cell] = EMPTY
    board[OFF_BOARD] = OBSTACLE
    survey_targets(state, box, survey, walk, rays)

    for other in range(enemy.count):
        board[enemy.figures[other].cell] = EMPTY
    for number in range(own.count):
        board[own.figures[number].cell] = FIGURE if own.figures[number].moved else EMPTY
    board[OFF_BOARD] = OBSTACLE
    survey_threats(state, box, survey, walk, rays)


@kernel
def distance(box: Box, cell: int, other: int) -> int:
    """In steps, on an empty board."""
    return abs(box.row[cell] - box.row[other]) + abs(box.column[cell] - box.column[other])


@kernel
def nearest(box: Box, side: Side, cell: int) -> int:
    """The distance to the nearest figure of a side."""
    least = FAR
    for number in range(side.count):
        if side.figures[number].life:
            least = min(least, distance(box, cell, side.figures[number].cell))
    return least


@kernel
def off_centre(box: Box, cell: int) -> float:
    """In steps, from the middle of the whole board."""
    return abs(box.row[cell] - box.depth + 0.5) + abs(box.column[cell] - (box.width - 1) / 2)


@kernel
def pattern_size(pattern: int) -> int:
    """How many cells a pattern has."""
    cells = 0
    while pattern:
        cells += STRAIGHTS
        pattern &= pattern - 1
    return cells
