"""Which differences are significant, and where the results go round in a circle."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from statistics import NormalDist

from ludarium_training.arena.bootstrap import NORMAL_QUANTILE, Estimate

LEVEL = 0.05
Beats = Mapping[str, Collection[str]]
"""For each agent, those that it beats."""


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Replicate by replicate, so the luck that both share cancels."""
    return Estimate(one.value - other.value, one.replicates - other.replicates)


def p_value(gap: Estimate) -> float:
    """Two-sided, for "the gap is 0". It is under 0.05 exactly when the interval leaves 0 out.

    The replicates are too few for the far tail, so that is taken as normal, with the spread of the side that faces 0.
    """
    if abs(gap.value) < 1e-6:
        return 1.0
    spread = abs(gap.value - gap.interval[gap.value < 0]) / NORMAL_QUANTILE
    return 2 * NormalDist().cdf(-abs(gap.value) / spread) if spread else 0.0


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
