"""How many games are saved by playing each deal in every rotation of the seats.

    python benchmarks/shared_deals.py alea [--agents runs/a]

It compares the variance of the mean over one deal's games with what it would be had each of them its own deal. Both
plans rotate the seats, so the saving is that of sharing deals alone. Its interval is a bootstrap over deals.
"""

import argparse
import tempfile

import numpy as np

import ludarium
from ludarium_training.arena import evaluate, stored_games


class Slipping:
    """The heuristic, but some decisions are random. By default, an agent of like strength that plays differently."""

    def __init__(self, game, seed, chance=0.05):
        self.heuristic, self.random = (ludarium.agent(name, game, seed) for name in ("heuristic", "random"))
        self.rng, self.chance = np.random.default_rng(seed), chance

    def act(self, view):
        return np.where(self.rng.random(len(view)) < self.chance, self.random.act(view), self.heuristic.act(view))


def results_by_deal(game, agent, against, games):
    """[deals, seats]: the agent's share of the win, and its lead over the others' mean score."""
    wins, leads = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        evaluate(game, f"one={agent}", f"rest={against}", games, out=folder, workers=1)
        for played in stored_games(folder):
            seat, blank = played.seats.index("one"), [0] * game.num_players
            others = (sum(played.scores) - played.scores[seat]) / (game.num_players - 1)
            wins.setdefault(played.seed, blank.copy())[seat] = (seat in played.winners) / len(played.winners)
            leads.setdefault(played.seed, blank.copy())[seat] = played.scores[seat] - others
    return np.array(list(wins.values())), np.array(list(leads.values()))


def saving(results):
    """The part of the games that independent deals would need, and shared deals do not."""
    apart = results.var(axis=0).sum()
    return 1 - results.sum(axis=1).var() / apart if apart else np.nan


def described(results):
    rng = np.random.default_rng(0)
    low, high = np.quantile([saving(rng.choice(results, len(results))) for _ in range(1000)], (0.025, 0.975))
    return f"{saving(results):.0%} ({low:.0%} to {high:.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--agents", nargs="+", default=["heuristic", "shared_deals:Slipping"])
    parser.add_argument("--against", default="heuristic")
    parser.add_argument("--games", type=int, default=4000)
    args = parser.parse_args()
    game = ludarium.game(args.game)
    for agent in args.agents:
        wins, leads = results_by_deal(game, agent, args.against, args.games)
        print(f"{game}, {agent} against {args.against}, {wins.size:,} games: win share {wins.mean():.1%}")
        print(f"  games saved: {described(wins)} for the win share, {described(leads)} for the lead in points")


if __name__ == "__main__":
    main()
