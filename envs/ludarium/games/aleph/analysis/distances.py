"""Distances on an empty board, and the size of a pattern."""

from ludarium.authoring import count_bits, inlined, kernel, natural
from ludarium.games.aleph.rules.state import CELLS, STRAIGHTS, Box, Side

FAR = 24  # steps: this many or more, or no way at all


@inlined
def distance(box: Box, cell: int, other: int) -> int:
    """In steps, on an empty board. It is 0 if either is `OFF_BOARD`."""
    return natural(int(box.distances[natural(cell * CELLS + other)]))


@kernel
def nearest(box: Box, side: Side, cell: int) -> int:
    """The distance to the nearest figure of a side."""
    least = FAR
    for number in range(side.count):
        if side.figures[number].life:
            least = min(least, distance(box, cell, side.figures[number].cell))
    return least


@inlined
def off_centre(box: Box, cell: int) -> float:
    """In steps, from the middle of the whole board."""
    return box.off_centre[natural(cell)]


@kernel
def pattern_size(pattern: int) -> int:
    """How many cells a pattern has."""
    return STRAIGHTS * count_bits(pattern)
