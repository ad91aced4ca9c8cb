"""Which games are played: lineups, their seatings, the shared deals, and the chunks in which they are played."""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ludarium.core.checks import whole_number
from ludarium.core.stream import derive, numbered_seeds

Lineup = tuple[str, ...]
"""The keys of the agents that play a game together, one for each seat, sorted."""

FIRST_CHUNK, LARGEST_CHUNK = 16, 128
MOST_MIXED_CANDIDATES = 5_000_000


def deals_for(games: int, players: int) -> int:
    """Each deal is played once in each rotation of the seats."""
    return -(-whole_number("games", games, 1) // players)


def deal_seeds(seed: int, deals: range) -> NDArray[np.uint64]:
    """The seeds of the deals with these numbers. All lineups share them, and training never meets them."""
    return numbered_seeds(derive(seed, "evaluation"), np.arange(deals.start, deals.stop))


def chunks(deals: int, *, small_first: bool, largest: int = LARGEST_CHUNK, start: int = 0) -> Iterator[range]:
    """Cuts a lineup's deals into the units that are played, and stored, together.

    The cuts never depend on the machine, as each chunk has its own agents' seeds. A network is fastest on large chunks.
    With `small_first`, even a few games of a slow agent are stored as they go, and spread over cores.
    `start` is the first deal of a chunk, and leaves out those before it.
    """
    least = FIRST_CHUNK if small_first else LARGEST_CHUNK
    while start < deals:
        stop = min(deals, start + min(max(start, least), largest))
        yield range(start, stop)
        start = stop


def members(lineup: Lineup) -> list[str]:
    return sorted(set(lineup))


@cache
def _circles(pattern: tuple[int, ...]) -> NDArray[np.int64]:
    """The orders in which these can sit in a circle, not counting rotations."""
    orders = set(itertools.permutations(pattern))
    return np.array(sorted({min(order[at:] + order[:at] for at in range(len(order))) for order in orders}))


def seatings(lineup: Lineup, deals: range) -> NDArray[np.int64]:
    """[deals, rotations, seats]: who sits where, as an index into `members(lineup)`.

    Where it matters who follows whom, successive deals take the possible orders in turn.
    """
    circles, seats = _circles(tuple(map(members(lineup).index, lineup))), np.arange(len(lineup))
    return circles[np.arange(deals.start, deals.stop) % len(circles)][:, (seats - seats[:, None]) % len(lineup)]


def one_against_rest(one: str, rest: str, players: int) -> Lineup:
    return tuple(sorted([one] + [rest] * (players - 1)))


def mixed_lineups(keys: Sequence[str], players: int, most: int, seed: int) -> list[Lineup]:
    """Lineups in which no agent has all seats, or all but one: all of them, or a sample of `most`.

    The sample is those with the lowest hashes, so a further agent brings in no lineup but its own.
    """
    if most == 0 or players < 3:
        return []
    if math.comb(len(keys) + players - 1, players) > MOST_MIXED_CANDIDATES:
        raise ValueError(f"{len(keys)} agents make too many mixed lineups to draw from; enter fewer, or set mixed to 0")
    lineups = itertools.combinations_with_replacement(sorted(keys), players)
    mixed = (lineup for lineup in lineups if lineup[0] != lineup[-2] and lineup[1] != lineup[-1])
    return sorted(heapq.nsmallest(most, mixed, key=lambda lineup: derive(seed, "mixed", *lineup)))


def all_lineups(keys: Sequence[str], players: int, mixed: int, seed: int) -> list[Lineup]:
    """Each agent alone, with each other one in all the other seats; then the mixed lineups."""
    pairs = {one_against_rest(one, rest, players) for one, rest in itertools.permutations(keys, 2)}
    return sorted(pairs) + mixed_lineups(keys, players, mixed, seed)
