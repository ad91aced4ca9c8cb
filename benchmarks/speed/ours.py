"""Ludarium's loops, each at a game's default table."""

import hashlib
import itertools
import time

import gymnasium
import numpy as np

import ludarium
from ludarium.core.game import positions_of
from ludarium.core.generic_loops import sample_legal
from ludarium.core.record import raw
from ludarium.core.threads import share_out

from .paths import SIZE, repeated, spread_batch, steps_of
from .playing import aec_games
from .worker import resident_mb

PLAYOUTS_A_CALL = 32
DECISIONS_COMPARED = 50_000


def aec(name):
    games = aec_games(ludarium.env(name))
    next(games)
    yield {}
    yield from games


def large_batch(small, size, threads):
    """It starts from copies of a spread batch's positions, which part at the first random actions."""
    games, rows = ludarium.batch(small.game, size, seed=1, threads=threads), np.arange(size) % len(small)
    games.reset()
    mine, theirs = positions_of(games), positions_of(small)
    raw(theirs.records).take(rows, axis=0, out=raw(mine.records), mode="clip")
    mine.refresh()
    return games


def work_of(name, path, size, threads):
    """A function that does one piece of "random", "heuristic" or "features", and returns its arrays."""
    games = large_batch(spread_batch(name, "random" if path == "random" else "heuristic")[0], size, threads)
    return (lambda: games.view().action_features()) if path == "features" else steps_of(games, path).__next__


def threaded(name, path, size, threads):
    return repeated(work_of(name, path, size, threads), size)


def batch(name, size=SIZE):
    small, length = spread_batch(name, "random")
    game, games = small.game, large_batch(small, size, 1)
    steps = steps_of(games, "random")
    for _ in range(5):
        next(steps)
    yield {
        "version": ludarium.__version__,
        "observation": game.observation_size,
        "actions": game.num_actions,
        "length": length,
        "position_bytes": positions_of(games).records.itemsize,
        "process_mb": resident_mb(),
    }
    for _ in steps:
        yield size


def buffers(name):
    """No game is played: this only fills a batch's observations and masks with zeros."""
    step = ludarium.batch(name, SIZE).reset()
    yield {}
    while True:
        step.observation.view(np.uint8).fill(0)
        step.action_mask.fill(False)
        yield SIZE


class Counted:
    def __init__(self, agent):
        self.agent, self.decisions = agent, 0

    def act(self, view):
        self.decisions += len(view)
        return self.agent.act(view)


def vector(name, mode):
    game, rows, actions = ludarium.game(name), np.arange(SIZE), np.empty(SIZE, np.int64)
    opponent = Counted(ludarium.agent("random", game, 0))
    envs = gymnasium.make_vec(f"ludarium/{game.id}", SIZE, opponents=opponent, autoreset_mode=mode, on_illegal="raise")

    def steps():
        (_, info), restarting = envs.reset(seed=0), 0
        for seed in itertools.count():
            opponent.decisions = 0
            share_out(sample_legal(), 1, 0, info["action_mask"].view(np.bool_), rows, seed, actions)
            _, _, ended, _, info = envs.step(actions)
            yield SIZE - restarting + opponent.decisions
            restarting = int(np.count_nonzero(ended)) if mode == "NextStep" else 0

    running = steps()
    for _ in range(300):
        next(running)
    yield {}
    yield from running


def playouts(name):
    """From the first decision of a game, as OpenSpiel's are."""
    view = ludarium.game(name).new_state(0).view()
    view.play_out(1, 0)
    yield {}
    for seed in itertools.count():
        yield int(view.play_out(PLAYOUTS_A_CALL, seed).decisions.sum())


def digest(name, path, size, threads):
    work, total = work_of(name, path, size, threads), hashlib.sha256()
    for _ in range(DECISIONS_COMPARED // size):
        for values in work():
            total.update(values)
    yield {"digest": total.hexdigest()}


def endurance(name, decisions):
    """The process's memory after each tenth of so many decisions."""
    games, readings = ludarium.batch(name, SIZE, seed=0), []
    games.reset()
    steps = steps_of(games, "random")
    for _ in range(10):
        for _ in range(-(-decisions // (10 * SIZE))):
            next(steps)
        readings.append(resident_mb())
    yield {"decisions": decisions, "mb": readings}


def stock_ppo(name, updates):
    """Samples for each second of CPU time, in every update but the first."""
    from sb3_contrib import MaskablePPO

    model = MaskablePPO("MlpPolicy", gymnasium.make(f"ludarium/{name}-v0", opponents="random"), seed=0, device="cpu")
    rates = []
    for _ in range(1 + updates):
        began = time.process_time()
        model.learn(model.n_steps, reset_num_timesteps=False)
        rates.append(model.n_steps / (time.process_time() - began))
    yield {"rates": rates[1:]}
