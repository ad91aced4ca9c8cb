"""Aleph's heuristic and its two passive opponents."""

from collections import Counter

import numpy as np
import pytest

import ludarium
from games.aleph.aleph_scene import after, aleph, battle, play
from ludarium_training import evaluate

SENTRY, IDLE = "ludarium.games.aleph.foils:sentry", "ludarium.games.aleph.foils:idle"


def choice(agent, state, seed=0):
    return state.action_name(ludarium.agent(agent, state.game, seed).act(state.view()).item())


@pytest.mark.parametrize(("against", "floor"), [("random", 0.98), (SENTRY, 0.8), (IDLE, 0.9)])
@pytest.mark.parametrize("variant", [None, "siege"])
def test_the_heuristic_clears_its_floors(variant, against, floor):
    assert evaluate(aleph(variant), "heuristic", against=against, games=300, seed=0).win_share >= floor


def test_the_heuristic_recruits_uniformly_at_random():
    armies = Counter(choice("heuristic", after(), seed) for seed in range(200))
    recruits = Counter(choice("heuristic", after("army sol"), seed) for seed in range(400))
    assert len(armies) == 2 and min(armies.values()) > 75
    assert len(recruits) == 4 and min(recruits.values()) > 70


def test_the_heuristic_strikes_the_wounded_one_of_two_alike():
    state = play(battle("sol: guardian d3", "luna: stalker c5, stalker e5 1"), "move d3 d4")
    assert choice("heuristic", state) == "attack d4 e5"


def test_in_a_siege_the_heuristic_goes_for_the_holder_at_the_end():
    for variant, target in ((None, "e5"), ("siege", "c5")):
        state = battle("sol: guardian d3", "luna: commander c5, stalker e5", turn=78, game=aleph(variant))
        assert choice("heuristic", play(state, "move d3 d4")) == f"attack d4 {target}"


def test_a_sentry_strikes_any_enemy_in_reach_and_never_moves():
    state = battle("sol: commander d4, knight a1", "luna: commander d5, mage e5, mage h8")
    assert {choice(SENTRY, state, seed) for seed in range(20)} == {"attack d4 d5", "attack d4 e5"}
    assert choice(SENTRY, battle("sol: commander d4", "luna: commander d7")) == "end"


def test_an_idler_only_ends_its_turn():
    assert choice(IDLE, battle("sol: commander d4", "luna: commander d5")) == "end"


@pytest.mark.parametrize("agent", [SENTRY, IDLE])
def test_the_passive_opponents_set_up_at_random_by_their_seed(agent):
    def scores(seed):
        batch, player = ludarium.batch(aleph(), 16), ludarium.agent(agent, aleph(), seed)
        step, total = batch.reset(deals=range(16)), 0
        while step.active.any():
            step = batch.step(player.act(batch.view()))
            total = total + step.scores
        return total

    assert np.array_equal(scores(1), scores(1)) and not np.array_equal(scores(1), scores(2))
    assert len(np.unique(scores(1))) > 8


def test_the_passive_opponents_refuse_another_game():
    with pytest.raises(ValueError, match="only Aleph, not alea-v0"):
        ludarium.agent(SENTRY, ludarium.game("alea"))
