"""Each mini's size and value, and how far simple policies are from an equilibrium."""

import time

import numpy as np

import ludarium
from ludarium_training import nash_conv
from ludarium_training.exact.tree import tree_of

from .equilibria import maximin

TABLES = {"cetatea-2": "Cetatea for two", "cetatea-3": "Cetatea for three", "aleph-2": "Aleph"}


def mini_at(table):
    name, players = table.split("-")
    return ludarium.game(name, num_players=int(players), components="mini")


def timed(work):
    began = time.process_time()
    return work(), time.process_time() - began


class Planned:
    """Plays by a realization plan, and at random where that never leads."""

    needs_events = True

    def __init__(self, tree, plan):
        self.rows = {}
        self.rng = np.random.default_rng(0)
        for level in tree.levels:
            positions = level.positions
            weights = 1e-12 * positions.masks
            weights[level.owner, level.action] += plan[level.sequences]
            keys = positions.information_keys(positions.all, positions.seats).tolist()
            self.rows |= dict(zip(keys, weights / weights.sum(axis=1, keepdims=True), strict=True))

    def probabilities(self, view):
        return [self.rows[key] for key in view.information_key.tolist()]

    def act(self, view):
        return self.rng.multinomial(1, self.probabilities(view)).argmax(axis=1)


def measure(table, _work):
    game = mini_at(table)
    ludarium.agent("heuristic", game, 0).act(game.starts()[0][1].view())  # loads the compiled code
    tree, tree_seconds = timed(lambda: tree_of(game))
    random, random_seconds = timed(lambda: nash_conv(game, "random"))
    heuristic, heuristic_seconds = timed(lambda: nash_conv(game, "heuristic"))
    found = {
        "endings": tree.endings,
        "information_sets": tree.information_sets,
        "random": random.nash_conv,
        "random_sampled": nash_conv(game, "random", samples=heuristic.samples).nash_conv,
        "heuristic": heuristic.nash_conv,
        "cpu_seconds": {"tree": tree_seconds, "random": random_seconds, "heuristic": heuristic_seconds},
    }
    if game.num_players == 2:
        solutions = [maximin(tree, seat) for seat in range(2)]
        found["value"] = solutions[0].value
        found["pure"] = -sum(maximin(tree, seat, pure=True).value for seat in range(2))
        equilibrium = Planned(tree, solutions[0].plan + solutions[1].plan)
        found["equilibrium_sampled"] = nash_conv(game, equilibrium, samples=heuristic.samples).nash_conv
    return found
