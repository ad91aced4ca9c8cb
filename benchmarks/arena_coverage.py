"""How often the arena's 95% intervals cover the truth, on simulated agents of known strength; and choix's ratings.

    python benchmarks/arena_coverage.py --trials 200

The seat with the highest strength plus Gumbel noise wins, which is exactly a Luce model. In a part of the games, the
noise belongs to the deal: either to its seats, so that rotation cancels it, or to its agents, so that a deal's games
all end alike and a bootstrap over games would be far too sure of itself.
"""

import argparse
import time
from typing import NamedTuple

import numpy as np

from ludarium_training.arena import luce
from ludarium_training.arena.analysis import Analysis, win_share
from ludarium_training.arena.bootstrap import Bootstrap
from ludarium_training.arena.entrants import Entrant
from ludarium_training.arena.schedule import all_tables, members, one_against_rest, seatings
from ludarium_training.arena.tally import Tally


class World(NamedTuple):
    ratings: dict
    players: int = 4
    deals: int = 100
    seat_luck: float = 0
    agent_luck: float = 0


FIELD = {"heuristic": 0, "twin": 0, "strong": 150, "weak": -200}
WORLDS = {
    "independent games": World(FIELD),
    "half the luck in the seats": World(FIELD, seat_luck=0.5),
    "most luck in who suits the deal": World(FIELD, agent_luck=0.9),
    "two players, 25 deals": World(FIELD, players=2, deals=25),
    "agents that hardly win or lose": World({**FIELD, "strong": 1200, "weak": -1200}, players=2),
    "3,000 deals, in groups": World(FIELD, players=2, deals=3000, agent_luck=0.5),
}


def simulated_games(world, rng, mixed=3):
    """For each table, who sat where and who won: both [deals, rotations, seats]."""
    keys, deals = sorted(world.ratings), np.arange(world.deals)[:, None, None]
    of_seats = rng.gumbel(size=(world.deals, 1, world.players))
    of_agents = rng.gumbel(size=(world.deals, len(keys), world.players))
    for table in all_tables(keys, world.players, mixed, 0):
        sitting = seatings(table, range(world.deals))
        agents = np.array([keys.index(key) for key in members(table)])[sitting]
        earlier_copies = np.tril(agents[..., None] == agents[..., None, :], -1).sum(axis=-1)
        draw = rng.random((*sitting.shape[:2], 1))
        noise = np.where(draw < world.seat_luck, of_seats, rng.gumbel(size=sitting.shape))
        noise = np.where(draw > 1 - world.agent_luck, of_agents[deals, agents, earlier_copies], noise)
        merit = np.array([world.ratings[key] for key in keys])[agents] / luce.ELO + noise
        yield table, agents, merit == merit.max(axis=2, keepdims=True)


def analysis_of(games, seed=0):
    tallies = []
    for table, _, winners in games:
        tallies.append(Tally(table, len(winners)))
        tallies[-1].add(range(len(winners)), winners, np.zeros(winners.shape, np.int32))
    keys = sorted({key for tally in tallies for key in tally.table})
    return Analysis([Entrant(key, key, key, key) for key in keys], tallies, Bootstrap(len(winners), seed))


def coverage(world, trials):
    """The shares of ratings and of payoffs that were covered, and of trials that told the twins apart."""
    rng, ratings, payoffs, false_alarms = np.random.default_rng(0), [], [], []
    strength = {key: 10 ** (rating / 400) for key, rating in world.ratings.items()}
    for trial in range(trials):
        analysis = analysis_of(simulated_games(world, rng), trial)
        for key in set(world.ratings) - {"heuristic"}:
            low, high = analysis.rated[key].interval
            ratings.append(low <= world.ratings[key] <= high)
            tally = analysis.tallies[one_against_rest(key, "heuristic", world.players)]
            low, high = win_share(tally, key, analysis.bootstrap).interval
            payoffs.append(low <= strength[key] / (strength[key] + world.players - 1) <= high)
        twins = [gap for gap in analysis.differences() if {gap.higher, gap.lower} == {"heuristic", "twin"}]
        false_alarms.append(twins[0].significant)
    return np.mean(ratings), np.mean(payoffs), np.mean(false_alarms)


def gap_to_choix(world):
    """The largest difference, in Elo points, from choix's maximum-likelihood ratings of the same games."""
    import choix

    games, keys = list(simulated_games(world, np.random.default_rng(0))), sorted(world.ratings)
    data = [
        (int(seated[won][0]), seated[~won].tolist())
        for _, agents, winners in games
        for seated, won in zip(agents.reshape(-1, world.players), winners.reshape(-1, world.players), strict=True)
    ]
    theirs, ours = choix.ilsr_top1(len(keys), data) * luce.ELO, analysis_of(games).rated
    theirs -= theirs[keys.index("heuristic")]
    return max(abs(ours[key].value - rating) for key, rating in zip(keys, theirs, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=200, help="tournaments for each row")
    args = parser.parse_args()
    print("| simulation | ratings covered | win shares covered | equal agents called different |\n|---|---|---|---|")
    for name, world in WORLDS.items():
        print(f"| {name} |", *(f"{share:.1%} |" for share in coverage(world, args.trials)), flush=True)
    for players in (2, 4):
        gap = gap_to_choix(World(FIELD, players, deals=2000 // players, seat_luck=0.5))
        print(f"Largest difference from choix, {players} players, 2,000 games a table: {gap:.3f} Elo points")
    print(f"{time.process_time():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
