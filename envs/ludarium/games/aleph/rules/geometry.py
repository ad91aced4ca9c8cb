"""L1, L8 and L9: the board, where a figure can go, and what it can strike."""

from typing import Annotated

from ludarium.authoring import Array, Record, kernel, scratch
from ludarium.games.aleph.rules.state import CELLS, DIRECTIONS, Box

OFF_BOARD = CELLS - 1
"""One more cell. It lies beyond every edge and on no line, counts as an obstacle, and is where absent figures are."""
EMPTY, OBSTACLE, FIGURE = range(3)
STRAIGHTS = 4  # of the directions, and they come first
MAX_DISTANCE = 15


class Walk(Record):
    """The cells that some starting cells lead to: those first, and then the others from the nearest on."""

    count: int
    cells: Annotated[Array[int], CELLS]
    seen: Annotated[Array[bool], CELLS]


new_walk = scratch(Walk)


@kernel
def turned(box: Box, seat: int, cell: int) -> int:
    """L1. The number that a seat gives a cell, counting from its own rear corner; and the other way round."""
    return box.cells - 1 - cell if seat else cell


@kernel
def widen(board: Array[int], box: Box, walk: Walk, first: int) -> int:
    """L8. Adds the empty cells one step from the walk's cells, from its `first` on. Returns where the new begin."""
    count = last = walk.count
    for index in range(first, last):
        around = walk.cells[index] * DIRECTIONS
        for direction in range(STRAIGHTS):
            cell = box.neighbours[around + direction]
            walk.cells[count] = cell  # kept only if counted, which is faster than a branch
            count += int((board[cell] == EMPTY) & (walk.seen[cell] == 0))
            walk.seen[cell] = True
    walk.count = count
    return last


@kernel
def explore(board: Array[int], box: Box, origin: int, move: int, walk: Walk) -> None:
    """L8. Lists a figure's cell, and then every cell that it can move to."""
    walk.seen.fill(False)
    walk.count, walk.cells[0], walk.seen[origin] = 1, origin, True
    first = 0
    for _ in range(move):
        first = widen(board, box, walk, first)


@kernel
def can_step(board: Array[int], box: Box, origin: int) -> bool:
    """L8."""
    for direction in range(STRAIGHTS):
        if board[box.neighbours[origin * DIRECTIONS + direction]] == EMPTY:
            return True
    return False


@kernel
def reaches(board: Array[int], box: Box, pattern: int, origin: int, target: int) -> bool:
    """L9. Whether a figure with this pattern, standing on `origin`, can strike at `target`."""
    line = int(box.lines[origin * CELLS + target])
    if not pattern >> line & 1:
        return False
    distance = line - MAX_DISTANCE if line > MAX_DISTANCE else line
    step = (target - origin) // distance
    for between in range(1, distance):
        if board[origin + between * step] == OBSTACLE:
            return False
    return True
