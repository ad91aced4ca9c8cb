"""The Gymnasium vector environment's speed against `random`, beside the batch's. Opponents' decisions count."""

import argparse
import statistics
import time

import gymnasium
import numpy as np

import ludarium
from ludarium.core.generic_loops import sample_legal
from ludarium.core.registry import game_ids

WARM_UP = 200


class Counted:
    def __init__(self, agent):
        self.agent, self.decisions = agent, 0

    def act(self, view):
        self.decisions += len(view)
        return self.agent.act(view)


def at_random(masks, seed):
    actions = np.empty(len(masks), np.int64)
    sample_legal()(masks, np.arange(len(masks)), seed, actions)
    return actions


def batch_steps(game, size):
    """Yields the decisions of each call."""
    batch = ludarium.batch(game, size, seed=0)
    step = batch.reset()
    for seed in range(2**62):
        step = batch.step(at_random(step.action_mask, seed))
        yield size


def vector_steps(game, size, mode):
    opponent = Counted(ludarium.agent("random", game, 0))
    envs = gymnasium.make_vec(f"ludarium/{game.id}", size, opponents=opponent, autoreset_mode=mode)
    (_, info), idle = envs.reset(seed=0), 0
    for seed in range(2**62):
        opponent.decisions = 0
        _, _, ended, _, info = envs.step(at_random(info["action_mask"].view(np.bool_), seed))
        yield size - idle + opponent.decisions
        idle = np.count_nonzero(ended) if mode == "NextStep" else 0


def rate(steps, seconds):
    start, decisions = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        decisions += next(steps)
    return decisions / spent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_ids())
    parser.add_argument("--envs", type=int, nargs="+", default=[256, 1024])
    arguments = parser.parse_args()
    print("| game | envs | batch, decisions a second | next-step | same-step |\n| --- | --- | --- | --- | --- |")
    for game in map(ludarium.game, arguments.games):
        for size in arguments.envs:
            loops = [batch_steps(game, size), *(vector_steps(game, size, mode) for mode in ("NextStep", "SameStep"))]
            for loop in loops * WARM_UP:
                next(loop)
            turns = [[rate(loop, 0.2) for loop in loops] for _ in range(5)]
            batch, *vectors = map(statistics.median, zip(*turns, strict=True))
            shares = " | ".join(f"{vector / batch:.2f} x" for vector in vectors)
            print(f"| {game.id} | {size} | {round(batch, -3):,.0f} | {shares} |")
