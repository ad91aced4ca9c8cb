"""Sets of cells, with one bit for each. Kernels compute with `Cells`, and records hold a `CellSet`."""

from typing import Annotated, Any

import numpy as np

from ludarium.authoring import Array, Record, count_bits, inlined, natural

WORD, WORDS = 64, 4
ZERO, ONE = np.uint64(0), np.uint64(1)

Cells = tuple[Any, Any, Any, Any]
NO_CELLS: Cells = (ZERO, ZERO, ZERO, ZERO)


class CellSet(Record):
    words: Annotated[Array[np.uint64], WORDS]


@inlined
def load(stored: CellSet) -> Cells:
    words = stored.words
    return words[0], words[1], words[2], words[3]


@inlined
def store(stored: CellSet, cells: Cells) -> None:
    words = stored.words
    words[0], words[1], words[2], words[3] = cells


@inlined
def contains(stored: CellSet, cell: int) -> bool:
    return bool(stored.words[natural(cell >> 6)] >> int(cell & 63) & ONE)


@inlined
def flip(stored: CellSet, cell: int) -> None:
    """Adds a cell that is not in the set, or removes one that is."""
    stored.words[natural(cell >> 6)] ^= ONE << int(cell & 63)


@inlined
def union(one: Cells, other: Cells) -> Cells:
    return one[0] | other[0], one[1] | other[1], one[2] | other[2], one[3] | other[3]


@inlined
def common(one: Cells, other: Cells) -> Cells:
    return one[0] & other[0], one[1] & other[1], one[2] & other[2], one[3] & other[3]


@inlined
def without(one: Cells, other: Cells) -> Cells:
    return one[0] & ~other[0], one[1] & ~other[1], one[2] & ~other[2], one[3] & ~other[3]


@inlined
def size_of(cells: Cells) -> int:
    return count_bits(cells[0]) + count_bits(cells[1]) + count_bits(cells[2]) + count_bits(cells[3])


@inlined
def any_in(cells: Cells) -> bool:
    return bool(cells[0] | cells[1] | cells[2] | cells[3])
