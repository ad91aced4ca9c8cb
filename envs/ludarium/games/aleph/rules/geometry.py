"""L1, L8 and L9: the board, where a figure can go, and what it can strike."""

from typing import Any

from ludarium.authoring import Array, inlined, kernel, lowest_bit, natural
from ludarium.games.aleph.rules.cells import ONE, WORD, ZERO, Cells, common, contains, load, union
from ludarium.games.aleph.rules.state import MAX_CELLS, NO_OFFSET, STRAIGHTS, AlephPosition, Box, take_figure

OFF_BOARD = MAX_CELLS
"""One more cell, where absent figures are. It lies on no line and in no set."""
MAX_DISTANCE = 15


@kernel
def turned(box: Box, seat: int, cell: int) -> int:
    """L1. The number that a seat gives a cell, counting from its own rear corner; and the other way round."""
    return natural(box.cells - 1 - cell if seat else cell)


@inlined
def mark(box: Box, cells: Cells, seat: int, out: Array[Any], start: int, value: int) -> None:
    """Writes a value for each cell of a set. From `start` on, `out` has the cells as this seat numbers them."""
    for word in range(box.words):
        bits = cells[word]
        while bits:
            out[natural(start + turned(box, seat, WORD * word + lowest_bit(bits)))] = value
            bits &= bits - ONE


@inlined
def stepped(box: Box, cells: Cells, direction: int) -> Cells:
    """Where one step in this direction takes these cells. Those at the edge drop out."""
    a, b, c, d = common(cells, load(box.inner[natural(direction)]))
    step = int(box.steps[natural(direction)])
    up, down = step & 63, -step & 63
    if box.words == 1:  # one rotation serves for steps up and down
        return a << up | a >> down, ZERO, ZERO, ZERO
    ab, bc, cd = b << up | a >> down, c << up | b >> down, d << up | c >> down
    return (a << up, ab, bc, cd) if step > 0 else (ab, bc, cd, d >> down)


@inlined
def widened(box: Box, cells: Cells, empty: Cells) -> Cells:
    """L8. These cells, and the empty ones beside them."""
    wider = cells
    for direction in range(STRAIGHTS):
        wider = union(wider, stepped(box, cells, direction))
    return union(cells, common(wider, empty))


@inlined
def walk_from(box: Box, origin: int, move: int, empty: Cells) -> Cells:
    """L8. A figure's cell, and every cell that it can move to."""
    cells = load(box.single[natural(origin)])
    for _ in range(move):
        cells = widened(box, cells, empty)
    return cells


@kernel
def can_step(state: AlephPosition, box: Box, origin: int) -> bool:
    """L8."""
    free = False
    for direction in range(STRAIGHTS):
        free |= contains(state.empty, box.neighbours[natural(origin * STRAIGHTS + direction)])
    return free


@inlined
def line_between(box: Box, origin: int, target: int) -> int:
    """The bit of a pattern that stands for `target`, as seen from `origin`."""
    return int(box.lines[natural(NO_OFFSET + box.spot[natural(target)] - box.spot[natural(origin)])])


@kernel
def reaches(state: AlephPosition, box: Box, pattern: int, origin: int, target: int) -> bool:
    """L9. Whether a figure with this pattern, standing on `origin`, can strike at `target`."""
    line = line_between(box, origin, target)
    if not pattern >> line & 1:
        return False
    distance = line - MAX_DISTANCE if line > MAX_DISTANCE else line
    for between in range(1, distance):
        if contains(state.obstacles, origin + between * (target - origin) // distance):
            return False
    return True


@inlined
def targets_from(state: AlephPosition, box: Box, pattern: int, origin: int) -> int:
    """L9. A bit for each enemy of the deciding seat that such a figure can strike. Most are not even in its pattern."""
    enemy, targets = state.sides[natural(1 - state.seat)], 0
    left = int(enemy.living)
    while left:
        other, left = take_figure(left)
        targets |= (pattern >> line_between(box, origin, enemy.figures[other].cell) & 1) << other
    left = targets
    while left:
        other, left = take_figure(left)
        targets ^= int(not reaches(state, box, pattern, origin, enemy.figures[other].cell)) << other
    return targets
