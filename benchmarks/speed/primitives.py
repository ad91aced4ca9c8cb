"""The loops of a search, of an agent with a memory, and of a game with many boards."""

import itertools
import time

import numpy as np

import ludarium

from .paths import SIZE, repeated, spread_batch, steps_of

POOL = 50_000
WARM_UP = 600  # steps, which spread the rows over their games and let the logs grow


def _warm(batch):
    batch.reset()
    steps = steps_of(batch, "random")
    for _ in range(WARM_UP):
        next(steps)
    return steps


def choosing(game):
    """What random play spends outside the step."""
    batch, _ = spread_batch(game, "random")
    agent = ludarium.agent("random", batch.game, seed=0)
    return repeated(lambda: agent.act(batch.view()))


def copies(game, determinized, scattered):
    """Copies a batch into a pool, and steps the copies."""
    source, pool = ludarium.batch(game, SIZE, seed=0), ludarium.batch(game, POOL, seed=0)
    _warm(source)
    pool.reset()
    order = np.random.default_rng(0).permutation(POOL) if scattered else np.arange(POOL)
    lots = itertools.cycle(order[: POOL - POOL % SIZE].reshape(-1, SIZE))
    actions, seeds = ludarium.agent("random", source.game, seed=0).act(source.view()), itertools.count()

    def work():
        rows = next(lots)
        pool.load(source.view() if determinized else source, rows, seed=next(seeds) if determinized else None)
        pool.step(actions, rows)

    return repeated(work)


def memory(game):
    steps = _warm(batch := ludarium.batch(game, SIZE, seed=0, record=True))
    return repeated(lambda: (batch.view().new_events(), next(steps)))


def boards(game):
    began = time.perf_counter()
    batch = ludarium.batch(game, SIZE, seed=0, components="train")
    made = time.perf_counter() - began
    loop = repeated(_warm(batch).__next__)
    yield next(loop) | {"seconds": made}
    yield from loop
