"""How often the arena calls two equal methods different, and how often it finds a true difference, in simulation.

    python benchmarks/method_error_rates.py --trials 1000

Each trial draws a rating for every training seed, simulates the whole tournament between those and the heuristic, and
gives it to the arena's own analysis. A seat wins by a Luce model. A deal may favour a method in all its seeds' games.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ludarium_training.arena.play.entrants import Entrant
from ludarium_training.arena.play.schedule import all_lineups, members, seatings
from ludarium_training.arena.play.tally import Tally
from ludarium_training.arena.statistics.analysis import Analysis
from ludarium_training.arena.statistics.bootstrap import Bootstrap
from ludarium_training.arena.statistics.luce import ELO


def normal(rng, seeds):
    return rng.standard_normal(seeds)


def skewed(rng, seeds):
    """Most seeds do well, and a few far worse."""
    return 1 - rng.standard_exponential(seeds)


class World(NamedTuple):
    spreads: tuple[float, float] = (30, 30)
    """The standard deviation of each method's seeds, in rating points."""
    shapes: tuple[Callable, Callable] = (normal, normal)
    gap: float = 0
    deal_luck: float = 0
    """The standard deviation of a method's form in a deal, in rating points."""
    deals: int = 200


WORLDS = {
    "equal, with seeds 30 points apart": World(),
    "equal, with seeds 15 and 90 points apart": World((15, 90)),
    "equal, both skewed": World((60, 60), (skewed, skewed)),
    "equal, only one skewed": World((30, 60), (normal, skewed)),
    "equal seeds, and deals that favour a method": World((0, 0), deal_luck=400),
    "60 points apart": World(gap=60),
    "120 points apart": World(gap=120),
}
SEEDS = (3, 5)
bootstrap_of = lru_cache(maxsize=20)(Bootstrap)


def difference(world, seeds, rng):
    """What the arena says of method a less method b: whether they differ, and the interval."""
    form = {"heuristic": np.zeros(world.deals)}
    for name, mean, spread, shape in zip("ab", (world.gap, 0), world.spreads, world.shapes, strict=True):
        luck = world.deal_luck * rng.standard_normal(world.deals)
        form |= {f"{name}/{seed}": (mean + spread * one + luck) / ELO for seed, one in enumerate(shape(rng, seeds))}
    tallies = []
    for lineup in all_lineups(list(form), 2, 0, 0):
        strengths = np.array([form[key] for key in members(lineup)]).T
        seated = strengths[np.arange(world.deals)[:, None, None], seatings(lineup, range(world.deals))]
        merit = seated + rng.gumbel(size=seated.shape)
        winners = merit == merit.max(axis=2, keepdims=True)
        tallies.append(Tally(lineup, world.deals))
        tallies[-1].add(range(world.deals), winners, winners.astype(int))
    entrants = [Entrant(key, key, key, key) for key in form]
    entrants[1:] = [replace(entrant, method=entrant.key[0]) for entrant in entrants[1:]]
    (found,) = Analysis(entrants, tallies, bootstrap_of(world.deals, int(rng.integers(20)))).method_differences()
    low, high = found.interval
    return found.significant, (low, high) if found.higher == "a" else (-high, -low)


def rates(world, seeds, trials):
    """How often the methods were called different, and how often the interval covered the true gap."""
    rng = np.random.default_rng(seeds)
    called, intervals = zip(*(difference(world, seeds, rng) for _ in range(trials)), strict=True)
    return np.mean(called), np.mean([low <= world.gap <= high for low, high in intervals])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=1000, help="tournaments for each cell")
    args = parser.parse_args()
    print("Percent called different and, in brackets, percent of intervals that covered the true gap.")
    print(f"| the methods are | {' | '.join(f'{seeds} seeds' for seeds in SEEDS)} |\n| --- |{' --- |' * len(SEEDS)}")
    for name, world in WORLDS.items():
        cells = ("{:.1f} ({:.1f})".format(*100 * np.array(rates(world, seeds, args.trials))) for seeds in SEEDS)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
