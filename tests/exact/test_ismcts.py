"""examples/ismcts.py."""

from pathlib import Path

import numpy as np
import pytest

import ismcts
import ludarium
from exact.small_tables import mini, tiny
from ludarium_training import evaluate


class Blank:
    """In place of a checkpoint: it knows nothing, so whatever the search gains is its own."""

    def __init__(self, game, seed):
        self.act, self.probabilities = (bot := ludarium.agent("random", game, seed)).act, bot.probabilities

    def values(self, view):
        return np.zeros(len(view), np.float32)


def searcher(game, simulations):
    return ismcts.Ismcts(game, 0, simulations, f"{__name__}:Blank", weights=(1, 0))


def test_it_is_short():
    assert len(Path(ismcts.__file__).read_text(encoding="utf-8").splitlines()) < 150


def test_it_beats_its_prior():
    game = tiny()
    assert evaluate(game, searcher(game, 64), "random", 512).interval[0] > 0.5


def test_its_choice_does_not_depend_on_a_secret():
    game = mini("cetatea", 2)
    batch, bot = ludarium.batch(game, 64, seed=0, record=True), ludarium.agent("random", game, 0)
    batch.reset()
    for _ in range(4):
        batch.step(bot.act(batch.view()))
    twins = ludarium.batch(game, 64, record=True)
    twins.load(batch.view(), seed=1)
    assert (batch.observe(1 - batch.view().seat) != twins.observe(1 - batch.view().seat)).any()
    assert searcher(game, 16).act(batch.view()).tolist() == searcher(game, 16).act(twins.view()).tolist()


@pytest.mark.parametrize("name", ["alea", "cetatea", "aleph"])
def test_it_runs_on_a_shipped_checkpoint_and_spends_its_simulations(name):
    game = ludarium.game(name)
    batch = ludarium.batch(game, 3, seed=0, record=True)
    batch.reset()
    view, rows = batch.view(), np.arange(3)
    forest = ludarium.agent("ismcts:Ismcts:8", game, 0).search(view, rows)
    roots, added = forest.find(rows, view.information_key)
    assert not added.any() and (forest.visits[roots] * view.action_mask).sum(axis=1).tolist() == [7, 7, 7]
