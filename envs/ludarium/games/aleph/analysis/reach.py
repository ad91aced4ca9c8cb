"""Who can strike where, now and after a move."""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, Small, inlined, kernel, lowest_bit, natural
from ludarium.games.aleph.analysis.distances import FAR
from ludarium.games.aleph.analysis.odds import Odds, work_out_odds
from ludarium.games.aleph.rules.cells import (
    NO_CELLS,
    ONE,
    WORD,
    Cells,
    CellSet,
    any_in,
    common,
    load,
    store,
    union,
    without,
)
from ludarium.games.aleph.rules.geometry import MAX_DISTANCE, mark, stepped, targets_from, walk_from, widened
from ludarium.games.aleph.rules.state import (
    CELLS,
    DIRECTIONS,
    MAX_CELLS,
    MAX_FIGURES,
    STRAIGHTS,
    AlephPosition,
    Box,
    Side,
    has,
    take_figure,
)

ByCell = Annotated[Array[Small], MAX_CELLS]


class Reach(Record):
    """For one own figure. The arrays by cell are filled for its `cells` alone."""

    cells: CellSet  # where it can end this turn
    hunters: int  # the enemies that could strike any of them in their next turn
    all_targets: int  # and those that it would reach from any
    targets: Annotated[Array[Annotated[int, np.uint16]], MAX_CELLS]  # the enemies that it would reach from there
    steps: ByCell  # to the nearest cell that has a target, were its friends out of the way; 0 once it has moved


class Threat(Record):
    """For one enemy. It holds for the cells on which an own figure can end this turn."""

    watched: CellSet  # the cells that it reaches from where it stands
    hunted: CellSet  # those that it could strike in its next turn, after a move if need be


class Analysis(Record):
    """The battle as the deciding seat sees it."""

    dealt: Odds  # own figures strike
    taken: Odds  # enemies strike
    reaches: Annotated[Array[Reach], MAX_FIGURES]
    threats: Annotated[Array[Threat], MAX_FIGURES]
    cells: CellSet  # where any own figure can end this turn
    hunted: CellSet  # by any enemy
    nearest: ByCell  # the distance to the nearest enemy


@kernel
def covered(state: AlephPosition, box: Box, pattern: int, origins: Cells) -> Cells:
    """L9. The cells that a pattern reaches from any origin, which are also those that it reaches one from."""
    cells, obstacles = NO_CELLS, load(state.obstacles)
    for first in range(0, DIRECTIONS, STRAIGHTS):
        distances = pattern >> (1 + MAX_DISTANCE if first else 1) & (1 << MAX_DISTANCE) - 1
        for direction in range(first, first + STRAIGHTS):
            tips, left = origins, distances
            while left:
                tips = without(stepped(box, tips, direction), obstacles)
                if left & 1:
                    cells = union(cells, tips)
                left >>= 1
    return cells


@kernel
def cells_of(box: Box, side: Side, figures: int) -> Cells:
    cells = NO_CELLS
    while figures:
        number, figures = take_figure(figures)
        cells = union(cells, load(box.single[natural(side.figures[number].cell)]))
    return cells


@kernel
def count_steps(box: Box, posts: Cells, empty: Cells, reach: Reach) -> None:
    """L8. A breadth-first search from the empty `posts`, until it has passed all of the figure's cells."""
    found, left = common(posts, empty), load(reach.cells)
    for steps in range(1, FAR + 1):
        left = without(left, found)
        if not any_in(left):
            break
        found = widened(box, found, empty)
        mark(box, left if steps == FAR else common(left, found), 0, reach.steps, 0, steps)


@kernel
def find_targets(state: AlephPosition, box: Box, out: Analysis) -> None:
    """A post is a cell with a target. On the way to one, own figures are taken to make way for each other."""
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    enemies = cells_of(box, enemy, enemy.living)
    passable = union(load(state.empty), cells_of(box, own, own.living))
    left = int(own.living)
    while left:
        number, left = take_figure(left)
        figure, reach = own.figures[number], out.reaches[number]
        kind, posts = box.kinds[natural(figure.kind)], load(box.single[natural(figure.cell)])
        if has(own.moved, number):
            store(reach.cells, posts)
        else:
            store(reach.cells, walk_from(box, figure.cell, kind.move, load(state.empty)))
            posts = covered(state, box, kind.pattern, enemies)
            count_steps(box, posts, passable, reach)
        store(out.cells, union(load(out.cells), load(reach.cells)))
        posts = common(posts, load(reach.cells))
        for word in range(box.words):
            bits = posts[word]
            while bits:
                cell = WORD * word + lowest_bit(bits)
                reach.targets[cell] = targets_from(state, box, kind.pattern, cell)
                reach.all_targets |= reach.targets[cell]
                bits &= bits - ONE


@kernel
def find_threats(state: AlephPosition, box: Box, out: Analysis) -> None:
    """Enemies are taken to make way for each other, and own figures that may still move to be in nobody's way."""
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    passable = union(load(state.empty), cells_of(box, enemy, enemy.living))
    passable = union(passable, cells_of(box, own, own.living & ~own.moved))
    left = int(enemy.living)
    while left:
        other, left = take_figure(left)
        figure, threat = enemy.figures[other], out.threats[other]
        kind = box.kinds[natural(figure.kind)]
        origins = walk_from(box, figure.cell, kind.move, passable)
        hunted = common(covered(state, box, kind.pattern, origins), load(out.cells))
        if not any_in(hunted):
            continue
        store(threat.hunted, hunted)
        store(threat.watched, covered(state, box, kind.pattern, load(box.single[natural(figure.cell)])))
        store(out.hunted, union(load(out.hunted), hunted))
        for number in range(own.count):
            out.reaches[number].hunters |= int(any_in(common(hunted, load(out.reaches[number].cells)))) << other


@inlined
def find_nearest(box: Box, enemy: Side, out: Analysis) -> None:
    out.nearest.fill(FAR)
    left = int(enemy.living)
    while left:
        other, left = take_figure(left)
        origin = enemy.figures[other].cell
        for cell in range(box.cells):
            out.nearest[cell] = min(out.nearest[cell], box.distances[natural(origin * CELLS + cell)])


@kernel
def analyse(state: AlephPosition, box: Box, out: Analysis) -> None:
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    work_out_odds(box, own, enemy, out.dealt)
    work_out_odds(box, enemy, own, out.taken)
    find_targets(state, box, out)
    find_threats(state, box, out)
    find_nearest(box, enemy, out)
