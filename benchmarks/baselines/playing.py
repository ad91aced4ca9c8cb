"""Games with a new deal each, and estimates from them."""

from typing import NamedTuple

import numpy as np

import ludarium
from ludarium.core.stream import derive, numbered_seeds
from ludarium_training import train
from ludarium_training.arena.statistics.pooling import student_quantile

SEED = 100
"""Of every figure here. No checkpoint or setting is chosen on its deals."""

TABLES = ("alea-2", "alea-3", "alea-4", "alea-5", "cetatea-2", "cetatea-3", "cetatea-6", "aleph-2")
DEFAULT_TABLES = ("alea-4", "cetatea-3", "aleph-2")


def game_at(table):
    name, players = table.split("-")
    return ludarium.game(name, num_players=int(players))


def run_in(folder, overrides):
    """Trains from wherever an earlier attempt stopped."""
    return train(*overrides, f"out={folder}", "resume=true", "progress=false")


def deals(games):
    return numbered_seeds(derive(SEED, "baselines"), np.arange(games))


class Played(NamedTuple):
    actions: list[np.ndarray]
    """Each game's."""
    choices: np.ndarray
    """The number of legal actions at each decision of all the games."""
    shares: np.ndarray
    """[games, seats]: of the win."""


def play(game, agent, **starts):
    """Plays `deals=` or `states=` to their ends, with the agent in every seat."""
    (size,) = map(len, starts.values())
    batch = ludarium.batch(game, size)
    step = batch.reset(**starts)
    history, choices, shares = [], [], np.zeros((size, game.num_players))
    while len(rows := np.flatnonzero(step.active)):
        history.append(np.full(size, -1, np.int16))
        history[-1][rows] = agent.act(batch.view(rows))
        choices.append(step.action_mask[rows].sum(axis=1))
        step = batch.step(history[-1][rows], rows)
        ended = rows[step.done[rows]]
        shares[ended] = step.win_shares[ended]
    return Played([row[row >= 0] for row in np.transpose(history)], np.concatenate(choices), shares)


def state_after(game, deal, actions, *, record=False):
    state = game.new_state(int(deal), record=record)
    for action in actions.tolist():
        state.step(action)
    return state


def ratio(counts, totals=1):
    """The sum of `counts` over that of `totals`, and the half-width of its 95% interval. Each entry is one game."""
    counts, totals = np.broadcast_arrays(np.asarray(counts, float), totals)
    if not totals.any():
        return None
    value = counts.sum() / totals.sum()
    error = (counts - value * totals).std(ddof=1) / np.sqrt(len(counts)) / totals.mean()
    return [value, student_quantile(len(counts) - 1) * error]


def brief(result):
    """What is kept of an evaluation."""
    return {key: getattr(result, key) for key in ("games", "win_share", "interval", "wins", "draws", "losses")}
