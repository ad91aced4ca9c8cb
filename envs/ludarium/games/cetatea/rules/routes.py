"""What follows from the boards alone: where a march may end (C7), and how soon a lone piece gets somewhere."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.authoring import ComponentsError
from ludarium.games.cetatea.rules.state import MAX_STEPS, MOVES_AHEAD

MAX_PATHS = 1_000_000
MOVES_COUNTED = 64  # indexes may keep a pawn on the track for ever


class Network(NamedTuple):
    """A time map whose places are numbered from 0."""

    places: int
    roads: tuple[tuple[int, ...], ...]
    stars: tuple[int, ...]
    start: int
    exit: int

    @property
    def links(self) -> list[tuple[int, int]]:
        return sorted({(min(pair), max(pair)) for road in self.roads for pair in pairwise(road)})


def step_chances(main_cards: Sequence[int]) -> NDArray[np.float64]:
    """By steps: the chance that a duel of two unknown cards is won by so many."""
    differences = [abs(first - second) for first, second in combinations(main_cards, 2)]
    return np.bincount(differences, minlength=MAX_STEPS + 1) / len(differences)


def moves_to_finish(last_square: int, index: Mapping[int, int], main_cards: Sequence[int]) -> NDArray[np.float64]:
    """By square: the moves that a lone pawn needs to leave the track (C6), on average."""
    rests = np.array([max(0, square + index.get(square, 0)) for square in range(last_square + MAX_STEPS + 1)])
    following = np.lib.stride_tricks.sliding_window_view(rests, MAX_STEPS + 1)
    moves, likelihood = np.zeros(len(rests)), step_chances(main_cards)
    for _ in range(MOVES_COUNTED):
        moves[: last_square + 1] = 1 + moves[following] @ likelihood
    return moves[: last_square + 1]


@lru_cache(maxsize=8)
def march_ends(network: Network, longest: int) -> NDArray[np.bool_]:
    """C7. [steps, origin, end]: whether a march may end there."""
    links: list[set[int]] = [set() for _ in range(network.places)]
    for first, second in network.links:
        links[first].add(second)
        links[second].add(first)
    ends, tried = np.zeros((longest + 1, network.places, network.places), np.bool_), 0
    for origin in range(network.places):
        paths = [(origin, 1 << origin)]
        for steps in range(1, longest + 1):
            longer: list[tuple[int, int]] = []
            for place, visited in paths:
                longer += [(onward, visited | 1 << onward) for onward in links[place] if not visited >> onward & 1]
                if tried + len(longer) > MAX_PATHS:
                    problem = f"are too densely linked for moves of up to {longest} steps"
                    raise ComponentsError("time_map.roads", f"{problem}; at most {MAX_PATHS:,} paths are allowed")
            paths, tried = longer, tried + len(longer)
            reached = {place for place, _ in paths}
            ends[steps, origin, list(reached if reached.isdisjoint(network.stars) else {*reached, *network.stars})] = 1
    return ends


@lru_cache(maxsize=8)
def reach_chances(network: Network, main_cards: tuple[int, ...]) -> NDArray[np.float64]:
    """[moves, origin, goal]: the best chance of a lone soldier to end a march on the goal within so many moves."""
    ends, likelihood = march_ends(network, max(main_cards) - min(main_cards)), step_chances(main_cards)
    marches = []
    for steps in likelihood.nonzero()[0]:
        # Each origin's ends are listed, and the last is repeated to fill its row.
        counts, ranked = ends[steps].sum(axis=1), np.argsort(~ends[steps], axis=1, kind="stable")
        filled = np.minimum(np.arange(max(counts.max(), 1)), counts[:, None] - 1)
        marches.append((likelihood[steps], counts[:, None] > 0, np.take_along_axis(ranked, filled, axis=1).T))
    chances = np.zeros((MOVES_AHEAD + 1, network.places, network.places))
    for moves in range(1, MOVES_AHEAD + 1):
        on_arrival = chances[moves - 1].copy()
        on_arrival[network.exit] = on_arrival[network.start]
        np.fill_diagonal(on_arrival, 1)
        for chance, can_march, listed in marches:
            chances[moves] += chance * np.where(can_march, on_arrival[listed].max(axis=0), chances[moves - 1])
    return chances
