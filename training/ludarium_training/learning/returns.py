"""What a seat is paid in training, and the advantages that follow. Gamma is 1."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

import ludarium
from ludarium.core.game import engine_of, positions_of
from ludarium_training.learning.config import PpoConfig

Floats = NDArray[np.float32]
UNFINISHED, LAST = -1, -2
"""In place of a decision's successor: the rollout ended first, or the game did."""


def earned_so_far(batch: ludarium.Batch, rows: NDArray[np.int64], config: PpoConfig) -> Floats:
    """[rows, seats]: the weighted `margin` reward of the true scores so far. A seat is paid every change in it."""
    game = batch.game
    points, _, _ = positions_of(batch).results(rows)
    lead = (points * game.num_players - points.sum(axis=1, keepdims=True)) / (game.num_players - 1)
    return config.margin_weight * np.asarray(lead / engine_of(game).definition.margin_scale, np.float32)


def is_draw(step: ludarium.Step, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
    """[rows]: whether all seats share the win."""
    return np.asarray((step.win_shares[rows] > 0).all(axis=1))


def earned_in_all(step: ludarium.Step, rows: NDArray[np.int64], so_far: Floats, config: PpoConfig) -> Floats:
    """[rows, seats]: the whole return, in games that have just ended."""
    totals = config.reward_weight * step.rewards[rows] + so_far - config.draw_penalty * is_draw(step, rows)[:, None]
    return np.asarray(totals, np.float32)


def advantages(
    rewards: Floats, values: Floats, successors: NDArray[np.int64], edges: list[int], gae_lambda: float
) -> Floats:
    """Generalised advantage estimates, along each seat's own decisions. That of an unfinished decision is 0.

    `edges` cut the decisions into the steps in which they were made, so each one's successor is in a later part.
    """
    found = np.zeros(edges[-1], np.float32)
    for stop, start in pairwise(reversed(edges)):
        successor = successors[start:stop]
        following = np.maximum(successor, 0)
        future = np.where(successor >= 0, values[following] + gae_lambda * found[following], 0)
        known = successor != UNFINISHED
        gains = np.where(known, rewards[start:stop], 0) + future - values[start:stop]
        found[start:stop] = np.where(known, gains, 0)
    return found
