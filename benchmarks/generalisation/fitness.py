"""Whether each of the sets `train` and `test` is fit to play, by the heuristic's games on it.

The worst of 300 noisy estimates is mostly noise. So each set gets a few games, and those that look the worst by some
measure get many more, on other deals.
"""

import time

import numpy as np

import ludarium
from ludarium.core.sets import SERIES
from ludarium.core.stream import derive, numbered_seeds

from ..baselines.playing import SEED, game_at, play, ratio

SEEDS = (*SERIES["train"], *SERIES["test"])
SUSPECTS, MORE = 3, 16
GAMES = {
    "alea-2": 120,
    "alea-3": 120,
    "alea-4": 360,
    "alea-5": 160,
    "cetatea-2": 48,
    "cetatea-3": 48,
    "cetatea-6": 24,
    "aleph-2": 360,
}
"""Of each set, in self-play. Cetatea's seats are alike by its rules, so few games will do."""
AGAINST_RANDOM = 30
WORST_IS_HIGH = {"shortest": False, "longest": True, "seat": True, "army": True, "skill": False}


def stronger_army(game, played):
    """Its win share in the games between two different armies."""
    chosen = np.array([actions[actions < game.action_layout["army"].stop] for actions in played.actions])
    mixed = chosen[:, 0] != chosen[:, 1]
    shares = played.shares[mixed, chosen[mixed].argmin(axis=1)]
    return max(ratio(shares), ratio(1 - shares))


def in_self_play(game, deals):
    played = play(game, ludarium.agent("heuristic", game, int(deals[0])), deals=deals)
    length = ratio([len(actions) for actions in played.actions])
    found = {"shortest": length, "longest": length, "seat": max(map(ratio, played.shares.T))}
    return found | ({"army": stronger_army(game, played)} if "army" in game.action_layout else {})


def against_random(game, deals):
    """The heuristic has one seat, which goes round from game to game."""
    heuristic, random = (ludarium.agent(name, game, int(deals[0])) for name in ("heuristic", "random"))
    batch, seats = ludarium.batch(game, len(deals)), np.arange(len(deals)) % game.num_players
    step, shares = batch.reset(deals=deals), np.zeros(len(deals))
    while step.active.any():
        actions, own = random.act(batch.view()), step.seat == seats
        actions[own] = heuristic.act(batch.view(own))
        step = batch.step(actions)
        shares[step.done] = step.win_shares[step.done, seats[step.done]]
    return {"skill": ratio(shares)}


def measure(table, seeds=SEEDS, games=None, suspects=SUSPECTS, more=MORE):
    """For each measure, the default set's value and the worst set's, each with the half-width of its 95% interval."""
    began, default = time.process_time(), game_at(table)
    games = {in_self_play: games or GAMES[table], against_random: AGAINST_RANDOM}

    def judged(method, seed, times):
        components = None if seed is None else ludarium.generate(default.id, seed, default.num_players)
        game = ludarium.game(default.id, num_players=default.num_players, components=components)
        return method(game, numbered_seeds(derive(SEED, "fitness", str(seed), times), np.arange(games[method] * times)))

    found = {}
    for method in games:
        screened = {seed: judged(method, seed, 1) for seed in seeds}
        usual = judged(method, None, more)
        for name in usual:
            ranked = sorted(seeds, key=lambda seed: screened[seed][name], reverse=WORST_IS_HIGH[name])
            times = 2 if name in ("shortest", "longest") else more  # lengths are hardly noisy
            again = {seed: judged(method, seed, times)[name] for seed in ranked[:suspects]}
            worst = (max if WORST_IS_HIGH[name] else min)(again, key=again.get)
            found[name] = {"default": usual[name], "worst": again[worst], "seed": worst}
    return {"sets": len(seeds), "measures": found, "cpu_seconds": time.process_time() - began}
