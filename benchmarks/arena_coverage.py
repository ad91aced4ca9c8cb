"""How often the arena's 95% intervals cover the truth, and how often it calls equal agents different, in simulation.

    python benchmarks/arena_coverage.py --trials 200

The seat with the highest strength plus Gumbel noise wins, which is exactly a Luce model. In a part of the games, the
noise belongs to the deal's agents, so that its games all end alike and a bootstrap over games would be far too sure of
itself. In an undecided deal the first seat wins, whoever sits there. It also compares the ratings with choix's.
"""

import argparse
import time
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ludarium_training.arena.play.entrants import Entrant
from ludarium_training.arena.play.schedule import all_lineups, members, seatings
from ludarium_training.arena.play.tally import Tally
from ludarium_training.arena.statistics import luce
from ludarium_training.arena.statistics.analysis import Analysis
from ludarium_training.arena.statistics.bootstrap import Bootstrap
from ludarium_training.arena.statistics.pooling import over_seeds


class World(NamedTuple):
    ratings: tuple
    """Pairs of a name and its rating."""
    players: int = 2
    agent_luck: float = 0
    rivals: bool = False
    """In each decisive deal, one of `heuristic` and `twin` wins all its games and the other none."""
    deals: int = 100
    decisive: float = 1
    """The chance that a deal is."""


EQUALS = (("heuristic", 0), ("twin", 0))
FIELD = (*EQUALS, ("strong", 150), ("weak", -200))
WORLDS = {
    "two equals": World(EQUALS, agent_luck=1),
    "two, 3 wins to 1": World((("heuristic", 0), ("strong", 191)), agent_luck=1),
    "two, 30 wins to 1": World((("heuristic", 0), ("strong", 591)), agent_luck=0.5),
    "four, in four seats": World(FIELD, players=4, agent_luck=0.5),
    "four, two of them rivals": World(FIELD, rivals=True),
    "four, far apart": World((*EQUALS, ("strong", 800), ("weak", -800)), agent_luck=0.9),
}
SIZES = ((5, 5), (20, 20), (1000, 1000), (5, 500), (20, 500), (1000, 5000))
"""The expected number of decisive deals, and the number of all deals."""
WIN_POINTS, MEAN_BONUS = 20, 5
DEALS_FOR_THE_TRUTH = 100_000

bootstrap_of = lru_cache(maxsize=20)(Bootstrap)


def simulated_games(world, rng, mixed=3):
    """For each lineup, who sat where and who won: both [deals, rotations, seats]."""
    keys, ratings = zip(*sorted(world.ratings), strict=True)
    deals = np.arange(world.deals)[:, None, None]
    of_agents = rng.gumbel(size=(world.deals, len(keys), world.players))
    form = np.zeros((world.deals, len(keys))) + np.divide(ratings, luce.ELO)
    if world.rivals:
        form[:, [keys.index("heuristic"), keys.index("twin")]] = np.outer(rng.choice([-99, 99], world.deals), [1, -1])
    undecided = rng.random((world.deals, 1, 1)) >= world.decisive
    for lineup in all_lineups(keys, world.players, mixed, 0):
        agents = np.array([keys.index(key) for key in members(lineup)])[seatings(lineup, range(world.deals))]
        earlier_copies = np.tril(agents[..., None] == agents[..., None, :], -1).sum(axis=-1)
        shared = rng.random((*agents.shape[:2], 1)) < world.agent_luck
        noise = np.where(shared, of_agents[deals, agents, earlier_copies], rng.gumbel(size=agents.shape))
        merit = np.where(undecided, -np.arange(world.players), form[deals, agents] + noise)
        yield lineup, agents, merit == merit.max(axis=2, keepdims=True)


def analysis_of(games, seed=0):
    """A seat scores for a win, and gets a bonus with a long tail."""
    tallies, rng = [], np.random.default_rng(seed)
    for lineup, _, winners in games:
        scores = WIN_POINTS * winners + rng.geometric(1 / MEAN_BONUS, winners.shape)
        tallies.append(Tally(lineup, len(winners)))
        tallies[-1].add(range(len(winners)), winners, scores)
    keys = sorted({key for tally in tallies for key in tally.lineup})
    return Analysis([Entrant(key, key, key, key) for key in keys], tallies, bootstrap_of(len(winners), seed % 20))


@cache
def _decisive_shares(world):
    """By lineup: its agents' numbers, seat by seat, and what one seat of each agent wins in a decisive deal."""
    shares = {}
    for lineup, agents, winners in simulated_games(world._replace(deals=DEALS_FOR_THE_TRUTH), np.random.default_rng(1)):
        seats = np.sort(agents[0, 0])
        shares[lineup] = seats, np.array([winners[agents == agent].mean() for agent in seats])
    return shares


def truth(world):
    """What endless games would give: the ratings, and the win shares by agent and opponent."""
    keys, wins, payoffs = sorted(dict(world.ratings)), np.zeros(len(world.ratings)), {}
    lineups = _decisive_shares(world._replace(deals=0, decisive=1))
    for lineup, (seats, decisive_shares) in lineups.items():
        shares = world.decisive * decisive_shares + (1 - world.decisive) / world.players
        np.add.at(wins, seats, shares)
        for at, key in enumerate(lineup):
            if len(set(others := lineup[:at] + lineup[at + 1 :])) == 1:
                payoffs[key, others[0]] = shares[at]
    seats = np.array([seats for seats, _ in lineups.values()])
    elo = luce.ELO * luce.fit(wins[None], [(seats, np.ones((1, len(seats))))])[0]
    ratings = dict(zip(keys, elo - elo[keys.index("heuristic")], strict=True))
    return ratings | ({"twin": 0} if "twin" in keys and world.players == 2 else {}), payoffs


def covers(result, value):
    low, high = result.interval
    low = -np.inf if result.unbounded in ("below", "both") else low
    high = np.inf if result.unbounded in ("above", "both") else high
    return low <= value <= high


def coverage(world, trials):
    """For each kind of interval, how often it covered the truth; and how often a finding was false."""
    rng, covered, false = np.random.default_rng(0), defaultdict(list), []
    ratings, shares = truth(world)
    for trial in range(trials):
        analysis = analysis_of(simulated_games(world, rng), trial)
        for payoff in analysis.payoffs():
            pair = payoff.agent, payoff.against
            covered["win share"].append(payoff.interval[0] <= shares[pair] <= payoff.interval[1])
            low, high = payoff.score_interval
            covered["mean score"].append(low <= WIN_POINTS * shares[pair] + MEAN_BONUS <= high)
        for key, rating in analysis.ratings().items():
            if key != "heuristic":
                covered["rating"].append(covers(rating, ratings[key]))
        gaps = {(gap.higher, gap.lower): gap for gap in analysis.differences()}
        for (higher, lower), gap in gaps.items():
            covered["difference"].append(covers(gap, ratings[higher] - ratings[lower]))
        strength = dict(world.ratings)
        wrong = [gap for gap in gaps.values() if gap.significant and strength[gap.higher] <= strength[gap.lower]]
        false.append(bool(wrong or (len(strength) > 2 and analysis.cycles())))
    return {kind: np.mean(hits) for kind, hits in covered.items()}, np.mean(false)


def pooled_coverage(seeds, deals, trials):
    """How often a method's interval covers its mean win share, 50%. Its seeds are about 5 points apart."""
    rng, covered = np.random.default_rng(0), []
    for trial in range(trials):
        won = rng.random(deals) < rng.normal(0.5, 0.05, (seeds, 1))
        shares = [bootstrap_of(deals, trial % 20).mean(row.astype(float)) for row in won]
        _, (low, high) = over_seeds([share.value for share in shares], [share.interval for share in shares])
        covered.append(low <= 0.5 <= high)
    return np.mean(covered)


def gap_to_choix(world):
    """The largest difference, in Elo points, from choix's maximum-likelihood ratings of the same games."""
    import choix

    games = list(simulated_games(world, np.random.default_rng(0)))
    keys = sorted(dict(world.ratings))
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
    parser.add_argument("--trials", type=int, default=200, help="tournaments of each world and size")
    args = parser.parse_args()
    print("Percent covered: on average over the worlds and, in brackets, in the world that did worst.")
    print("| decisive deals | win share | mean score | rating | difference | false findings |\n" + "| --- " * 6 + "|")
    for decisive, deals in SIZES:
        worlds = (world._replace(deals=deals, decisive=decisive / deals) for world in WORLDS.values())
        covered, false = zip(*(coverage(world, args.trials) for world in worlds), strict=True)
        shares = [100 * np.array([one[kind] for one in covered]) for kind in covered[0]]
        cells = [f"{share.mean():.1f} ({share.min():.1f})" for share in shares]
        cells.append(f"{100 * np.mean(false):.1f} ({100 * max(false):.1f})")
        print(f"| {decisive:,} of {deals:,} | {' | '.join(cells)} |", flush=True)
    for seeds in (2, 3, 5):
        shares = (f"{pooled_coverage(seeds, deals, args.trials):.1%} on {deals:,} deals" for deals in (5, 20, 1000))
        print(f"A method's interval over {seeds} seeds covers {', '.join(shares)}")
    for players in (2, 4):
        gap = gap_to_choix(World(FIELD, players, deals=2000 // players))
        print(f"Largest difference from choix, {players} players, 2,000 games a lineup: {gap:.3f} Elo points")
    print(f"{time.process_time():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
