"""The loops that people really run. They use only what version 0.1.0 made public, so any commit can run them."""

import functools
import itertools

import gymnasium
import numpy as np

import ludarium

from .playing import mean_first_length, random_actions

SIZE = 1024
VECTOR_WARM_UP = 100  # steps, which spread the envs over their games


def steps_of(batch, name):
    agent = ludarium.agent(name, batch.game, seed=0)
    while True:
        yield batch.step(agent.act(batch.view()))


@functools.cache
def spread_batch(game, agent):
    """A batch whose games this agent has spread over all their phases, and their mean length."""
    batch = ludarium.batch(game, SIZE, seed=0)
    batch.reset()
    steps = steps_of(batch, agent)
    return batch, mean_first_length(lambda: next(steps).done[None].copy())


def repeated(work, decisions=SIZE):
    work()
    yield {}
    while True:
        work()
        yield decisions


def play(game, agent):
    return repeated(steps_of(spread_batch(game, agent)[0], agent).__next__)


def features(game):
    batch, _ = spread_batch(game, "heuristic")
    return repeated(lambda: batch.view().action_features())


def default_vector(game):
    """The learner plays at random. A step that only deals the next game is none of its decisions."""
    envs, rng = gymnasium.make_vec(f"ludarium/{game}-v0", SIZE), np.random.default_rng(0)
    (_, info), dealing = envs.reset(seed=0), 0
    for step in itertools.count():
        if step == VECTOR_WARM_UP:
            yield {}
        _, _, ended, _, info = envs.step(random_actions(info["action_mask"].view(np.bool_), rng))
        if step >= VECTOR_WARM_UP:
            yield SIZE - dealing
        dealing = int(np.count_nonzero(ended))
