"""The minis, a table that is smaller still, and an agent with an arbitrary policy."""

from functools import cache

import numpy as np
import pytest

import ludarium

MINIS = [("cetatea", 2), ("cetatea", 3), ("aleph", 2)]
every_mini = pytest.mark.parametrize(("name", "players"), MINIS)


@cache
def mini(name, players):
    return ludarium.game(name, num_players=players, components="mini")


def tiny(players=2):
    """Cetatea with one road, and no traps: a few hundred endings."""
    components = mini("cetatea", players).components
    components["traps"]["squares"], components["track"]["gates"] = [], [4]
    components["time_map"] |= {"roads": [[1, 0, 2, 3]]}
    return ludarium.game("cetatea", num_players=players, components=components)


class Arbitrary:
    """Other probabilities at each information set, some of them 0."""

    needs_events = True

    def __init__(self, _game=None, seed=0):
        self.rng = np.random.default_rng(seed)

    def probabilities(self, view):
        mask = view.action_mask
        weights = view.information_key[:, None] >> (2 * mask.cumsum(axis=1)).astype(np.uint64) & 3
        weights = np.where((weights * mask).any(axis=1, keepdims=True), weights * mask, mask)
        return weights / weights.sum(axis=1, keepdims=True)

    def act(self, view):
        return self.rng.multinomial(1, self.probabilities(view)).argmax(axis=1)
