"""Random play that is the same for Ludarium and for the peers."""

import itertools
import random

import numpy as np

GAMES_FOR_LENGTH = 64


def mean_length(games):
    """Of a generator of whole games' decisions."""
    return float(np.mean(list(itertools.islice(games, GAMES_FOR_LENGTH))))


def mean_first_length(next_done):
    """Steps a batch until every row has ended a game, which also spreads the rows over all phases.

    `next_done` makes some steps, and returns [steps, rows]: where a game ended.
    """
    done = [next_done()]
    ended = done[0].any(axis=0)
    while not ended.all():
        done.append(next_done())
        ended |= done[-1].any(axis=0)
    return float(np.concatenate(done).argmax(axis=0).mean() + 1)


def random_actions(masks, rng):
    """A uniformly random legal action for each row, in NumPy."""
    counts = np.count_nonzero(masks, axis=1)
    places = counts.cumsum() - 1 - (rng.random(len(masks)) * counts).astype(int)
    return np.flatnonzero(masks).take(places) % masks.shape[1]


def aec_games(env):
    """PettingZoo's usual loop. Yields the decisions of each game."""
    uniform = random.Random(0).random
    env.reset(seed=0)
    while True:
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(int(legal[int(uniform() * len(legal))]))
                decisions += 1
        yield decisions
        env.reset()
