"""Distances on an empty board, and the sizes of sets."""

from ludarium.authoring import kernel
from ludarium.games.aleph.rules.geometry import STRAIGHTS
from ludarium.games.aleph.rules.state import Box, Side

FAR = 24  # steps: this many or more, or no way at all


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
def count_bits(bits: int) -> int:
    count = 0
    for place in range(32):  # a loop of fixed length needs no branches
        count += bits >> place & 1
    return count


@kernel
def pattern_size(pattern: int) -> int:
    """How many cells a pattern has."""
    return STRAIGHTS * count_bits(pattern)
