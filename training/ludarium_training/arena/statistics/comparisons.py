"""Which differences are significant, and where the results go round in a circle."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ludarium_training.arena.statistics.bootstrap import Estimate, Floats, Interval

LEVEL = 0.05
Beats = Mapping[str, Collection[str]]
"""For each agent, those that it beats."""


class Comparison(NamedTuple):
    """Of two agents."""

    gap: float
    interval: Interval
    p_value: float
    """Two-sided, for "the gap is 0". It is under `LEVEL` exactly when the interval leaves 0 out."""


def chance_of_reversal(leads: Floats, at_stake: float) -> float:
    """The chance that the bootstrap's weights make the sum of these leads, one a deal, negative. It is exact.

    The imagined deal is lost by `at_stake`, or by the largest lead if that is more. If all these have one size, this is
    the one-sided sign test. It is a race of two sums of exponential terms; each step ends a term of one of them.
    """
    leads = leads.round(9)  # a deal that decides nothing must be 0
    ahead = leads[leads > 0]
    behind = np.append(-leads[leads < 0], max(at_stake, np.abs(leads).max()))
    chances = np.zeros(len(ahead) + 1)  # by how many terms of `ahead` have ended
    chances[0] = 1
    for step in range(len(ahead) + len(behind) - 1):
        first, stop = max(0, step + 1 - len(behind)), min(step + 1, len(ahead))
        rivals = behind[step + 1 - stop : step + 1 - first][::-1]
        ending = chances[first:stop] * (rivals / (rivals + ahead[first:stop]))
        chances[first:stop] -= ending
        chances[first + 1 : stop + 1] += ending
    return float(chances[-1])


def compared(gap: Estimate, leads: Floats, at_stake: float) -> Comparison:
    """A gap is significant only if both its interval and the exact test of the leads say so.

    Args:
        gap: The first agent's number less the second's.
        leads: In each deal, how many more games the first won.
        at_stake: How many games a deal has between these two alone.
    """
    low, high = gap.interval
    side = np.sign(round(gap.value, 6))
    p_value = min(1.0, 2 * chance_of_reversal(side * leads, at_stake))
    if low <= 0 <= high:
        reversed_ = float(np.mean((side * gap.replicates).min(axis=0) <= 0))
        p_value = max(p_value, LEVEL, min(1.0, 2 * reversed_))
    return Comparison(gap.value, (low, high) if p_value < LEVEL else (min(low, 0.0), max(high, 0.0)), p_value)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusts p-values so that, over all of them together, the chance of one false finding is at most their level."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return adjusted


def paths_from(start: str, beats: Beats) -> dict[str, list[str]]:
    """For each agent that a chain of wins reaches, the shortest such chain, from `start` to the one before it."""
    paths: dict[str, list[str]] = {}
    queue = deque([[start]])
    while queue:
        path = queue.popleft()
        for beaten in sorted(beats[path[-1]]):
            if beaten not in paths:
                paths[beaten] = path
                queue.append([*path, beaten])
    return paths


def cycles(beats: Beats) -> list[list[str]]:
    """One shortest cycle for each group of agents that all beat each other, directly or not."""
    paths = {agent: paths_from(agent, beats) for agent in beats}
    found: list[list[str]] = []
    for cycle in sorted((paths[agent][agent] for agent in beats if agent in paths[agent]), key=lambda c: (len(c), c)):
        if not any(other[0] in paths[cycle[0]] and cycle[0] in paths[other[0]] for other in found):
            found.append(cycle)
    return found
