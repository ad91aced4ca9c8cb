"""Which games are played: tables, their seatings, the shared deals, and the chunks in which they are played."""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ludarium.core.checks import whole_number
from ludarium.core.stream import derive, numbered_seeds

Table = tuple[str, ...]
"""The keys of the agents at a table, one for each seat, sorted."""

FIRST_CHUNK, LARGEST_CHUNK = 16, 128
MOST_MIXED_CANDIDATES = 5_000_000


def deals_for(games: int, players: int) -> int:
    """Each deal is played once in each rotation of the seats."""
    return -(-whole_number("games", games, 1) // players)


def deal_seeds(seed: int, deals: range) -> NDArray[np.uint64]:
    """The seeds of the deals with these numbers. All tables share them, and training never meets them."""
    return numbered_seeds(derive(seed, "evaluation"), np.arange(deals.start, deals.stop))


def chunks(deals: int, *, small_first: bool, largest: int = LARGEST_CHUNK) -> Iterator[range]:
    """Cuts a table's deals into the units that are played, and stored, together.

    The cuts never depend on the machine, as each chunk has its own agents' seeds. A network is fastest on large chunks.
    With `small_first`, even a few games of a slow agent are stored as they go, and spread over cores.
    """
    start, least = 0, FIRST_CHUNK if small_first else LARGEST_CHUNK
    while start < deals:
        stop = min(deals, start + min(max(start, least), largest))
        yield range(start, stop)
        start = stop


def members(table: Table) -> list[str]:
    return sorted(set(table))


@cache
def _circles(pattern: tuple[int, ...]) -> NDArray[np.int64]:
    """The orders in which these can sit in a circle, not counting rotations."""
    orders = set(itertools.permutations(pattern))
    return np.array(sorted({min(order[at:] + order[:at] for at in range(len(order))) for order in orders}))


def seatings(table: Table, deals: range) -> NDArray[np.int64]:
    """[deals, rotations, seats]: who sits where, as an index into `members(table)`.

    Where it matters who follows whom, successive deals take the possible orders in turn.
    """
    circles, seats = _circles(tuple(map(members(table).index, table))), np.arange(len(table))
    return circles[np.arange(deals.start, deals.stop) % len(circles)][:, (seats - seats[:, None]) % len(table)]


def one_against_rest(one: str, rest: str, players: int) -> Table:
    return tuple(sorted([one] + [rest] * (players - 1)))


def mixed_tables(keys: Sequence[str], players: int, most: int, seed: int) -> list[Table]:
    """Tables at which no agent has all seats, or all but one: all of them, or a sample of `most`.

    The sample is those with the lowest hashes, so a further agent brings in no table but its own.
    """
    if most == 0:
        return []
    if math.comb(len(keys) + players - 1, players) > MOST_MIXED_CANDIDATES:
        raise ValueError(f"{len(keys)} agents make too many mixed tables to draw from; enter fewer, or set mixed to 0")
    tables = itertools.combinations_with_replacement(sorted(keys), players)
    mixed = (table for table in tables if table[0] != table[-2] and table[1] != table[-1])
    return sorted(heapq.nsmallest(most, mixed, key=lambda table: derive(seed, "mixed", *table)))


def all_tables(keys: Sequence[str], players: int, mixed: int, seed: int) -> list[Table]:
    """Each agent alone against a table of each other, then the mixed tables."""
    pairs = {one_against_rest(one, rest, players) for one, rest in itertools.permutations(keys, 2)}
    return sorted(pairs) + mixed_tables(keys, players, mixed, seed)
