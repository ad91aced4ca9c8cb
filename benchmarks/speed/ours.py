"""Ludarium's loops, each at a game's default table."""

import functools
import hashlib
import itertools
import time

import gymnasium
import numpy as np

import ludarium
from ludarium.core.generic_loops import sample_legal
from ludarium.core.record import raw

from .playing import aec_games, mean_first_length
from .worker import resident_mb

SIZE = 1024
PLAYOUTS_A_CALL = 32
DECISIONS_COMPARED = 200_000


def random_steps(batch):
    agent = ludarium.agent("random", batch.game, seed=0)
    while True:
        yield batch.step(agent.act(batch.view()))


@functools.cache
def spread_batch(name):
    """A batch whose games are spread over all their phases, and their mean length."""
    batch = ludarium.batch(name, SIZE, seed=0)
    batch.reset()
    steps = random_steps(batch)
    return batch, mean_first_length(lambda: next(steps).done[None].copy())


def aec(name):
    games = aec_games(ludarium.env(name))
    next(games)
    yield {}
    yield from games


def large_batch(small, size, threads):
    """It starts from copies of a spread batch's positions, which part at the first random actions."""
    games, rows = ludarium.batch(small.game, size, seed=1, threads=threads), np.arange(size) % len(small)
    games.reset()
    for mine, theirs in (raw(games._records), raw(small._records)), (games._masks, small._masks):
        theirs.take(rows, axis=0, out=mine, mode="clip")
    games._seats[:] = small._seats[rows]
    return games


def batch(name, size=SIZE, threads=1):
    small, length = spread_batch(name)
    game, games = small.game, large_batch(small, size, threads)
    steps = random_steps(games)
    for _ in range(5):
        next(steps)
    yield {
        "version": ludarium.__version__,
        "observation": game.observation_size,
        "actions": game.num_actions,
        "length": length,
        "position_bytes": games._records.itemsize,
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
            sample_legal()(info["action_mask"].view(np.bool_), rows, seed, actions)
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


def digest(name, size, threads):
    """Of all that a batch returns."""
    games, total = large_batch(spread_batch(name)[0], size, threads), hashlib.sha256()
    for step in itertools.islice(random_steps(games), DECISIONS_COMPARED // size):
        for values in step:
            total.update(values)
    yield {"digest": total.hexdigest()}


def endurance(name, decisions):
    """The process's memory after each tenth of so many decisions."""
    games, readings = ludarium.batch(name, SIZE, seed=0), []
    games.reset()
    steps = random_steps(games)
    for _ in range(10):
        for _ in range(-(-decisions // (10 * SIZE))):
            next(steps)
        readings.append(resident_mb())
    yield {"decisions": decisions, "mb": readings}


def compile_heuristic(name):
    game = ludarium.game(name)
    ludarium.agent("heuristic", game).act(game.new_state(0).view())
    yield {}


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
