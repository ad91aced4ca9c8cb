"""Which of a few candidate actions is best, from playouts of all of them on the same determinizations.

Candidates are compared in pairs, so luck that both had cancels. What the playouts say of a pair is weighed against
what the heuristic says, each by the inverse of its variance.
"""

import math
from typing import Annotated

import numpy as np

from ludarium.core.jit import kernel
from ludarium.core.record import Array, Record

MOST_CANDIDATES = 64
LEAST_TRIALS = 12  # of each candidate, before any is dropped
SURE = 2.0  # standard errors
NEGLIGIBLE = 0.0005  # of a win
CLOSE_TO_DECIDED = 0.02

Numbers = Annotated[Array[Annotated[float, np.float64]], MOST_CANDIDATES]


class Race(Record):
    """Gaps and the spread are in the guide's units, and results in wins."""

    spread: float
    temperature: float
    trials: int  # of each candidate that still runs
    count: int
    runner_up: int  # when there last was one
    margin: float  # its gap to the leader then
    running: Annotated[Array[int], MOST_CANDIDATES]  # the first `count` of these; after `review`, the leader first
    actions: Annotated[Array[int], MOST_CANDIDATES]
    gaps: Numbers
    results: Numbers  # of the latest trial
    sums: Numbers
    squares: Annotated[Array[Numbers], MOST_CANDIDATES]  # the sums of each pair's squared differences


@kernel
def line_up(race: Race, legal: Array[int], gaps: Array[float], width: int) -> None:
    """Starts a race of the actions with the smallest finite gaps, which it uses up."""
    race.count = race.trials = 0
    while race.count < width:
        best = legal[0]
        for index in range(len(legal)):
            best = legal[index] if gaps[legal[index]] < gaps[best] else best
        if gaps[best] == math.inf:
            break
        one = race.count
        race.running[one], race.actions[one], race.gaps[one], race.sums[one] = one, best, gaps[best], 0
        race.squares[one].fill(0)
        race.count, gaps[best] = one + 1, math.inf


@kernel
def count_trial(race: Race) -> None:
    race.trials += 1
    for place in range(race.count):
        one = race.running[place]
        race.sums[one] += race.results[one]
        for other_place in range(race.count):
            other = race.running[other_place]
            race.squares[one][other] += (race.results[one] - race.results[other]) ** 2


@kernel
def slope_at(race: Race, one: int, other: int) -> float:
    """What one of the guide's units is worth in wins."""
    chance = (race.sums[one] + race.sums[other]) / (2 * race.trials)
    chance = min(max(chance, CLOSE_TO_DECIDED), 1 - CLOSE_TO_DECIDED)
    return chance * (1 - chance) / race.temperature


@kernel
def compare(race: Race, one: int, other: int) -> tuple[float, float]:
    """By how much one candidate seems to lead another, and how far more trials may yet move that."""
    trials, mean = race.trials, (race.sums[one] - race.sums[other]) / race.trials
    slope = slope_at(race, one, other)
    prior_variance = (race.spread * slope) ** 2
    # The prior's variance is added so that a few trials which happen to agree do not pass for certainty.
    variance = (max(race.squares[one][other] - trials * mean**2, 0.0) + 4 * prior_variance) / trials**2
    weight = prior_variance / (prior_variance + variance)
    return weight * mean + (1 - weight) * slope * (race.gaps[other] - race.gaps[one]), math.sqrt(weight * variance)


@kernel
def review(race: Race, most: int) -> None:
    """Ranks the candidates, and keeps at most so many of those that may still turn out better than the leader."""
    running = race.running
    for place in range(1, race.count):
        while place and compare(race, running[place], running[place - 1])[0] > 0:
            running[place], running[place - 1] = running[place - 1], running[place]
            place -= 1
    if race.count > 1:
        race.runner_up = running[1]
        race.margin = compare(race, running[0], running[1])[0] / slope_at(race, running[0], running[1])
    kept = 1
    for place in range(1, race.count):
        lead, error = compare(race, running[0], running[place])
        if kept < most and lead + NEGLIGIBLE < SURE * error:
            running[kept] = running[place]
            kept += 1
    race.count = kept


@kernel
def line_up_final(race: Race, spread: float) -> None:
    """Starts a race of the last one's winner and runner-up, whose margin takes the place of the heuristic's opinion."""
    race.count, race.trials, race.spread, race.running[1] = 2, 0, spread, race.runner_up
    for place in range(2):
        one = race.running[place]
        race.gaps[one], race.sums[one] = place * race.margin, 0
        race.squares[one].fill(0)


@kernel
def places_left(starters: int, spent: int, budget: int) -> int:
    """Sequential halving: the budget is cut into equal parts, and after each only half of the field may go on."""
    parts = 1
    while 1 << parts < starters:
        parts += 1
    halvings = min(spent * parts // budget, parts - 1)
    return (starters + (1 << halvings) - 1) >> halvings
