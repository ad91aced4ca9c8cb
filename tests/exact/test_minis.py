"""The tables named mini: small, with secrets that matter, and as playable as any other."""

import numpy as np
import pytest
from benchmarks.minis.equilibria import maximin

import ludarium
from exact.small_tables import every_mini, mini
from ludarium.conformance import check
from ludarium_training import evaluate, nash_conv
from ludarium_training.exact.convergence import values_and_best
from ludarium_training.exact.tree import tree_of

for_two = pytest.mark.parametrize("name", ["cetatea", "aleph"])
UNUSED = {("cetatea", 2): {"attack"}, ("cetatea", 3): {"trap"}, ("aleph", 2): {"obstacle"}}


@every_mini
def test_it_is_small_and_random_play_is_far_from_an_equilibrium(name, players):
    result = nash_conv(mini(name, players), "random")
    assert result.setting["endings"] <= 300_000 and result.nash_conv > 0.2


@every_mini
def test_it_has_nearly_every_kind_of_action(name, players):
    game = mini(name, players)
    actions = np.concatenate([level.action for level in tree_of(game).levels])
    unused = {kind for kind, span in game.action_layout.items() if not np.isin(actions, np.r_[span]).any()}
    assert unused == UNUSED[name, players]


@for_two
def test_the_linear_programme_finds_a_plan_with_no_gain_left(name):
    tree = tree_of(mini(name, 2))
    solutions = [maximin(tree, seat) for seat in range(2)]
    values, best = values_and_best(tree, solutions[0].plan + solutions[1].plan)
    assert best == pytest.approx(values, abs=1e-7)
    assert values == pytest.approx([solution.value for solution in solutions], abs=1e-7)


@pytest.mark.parametrize("name", [pytest.param("cetatea", marks=pytest.mark.slow), "aleph"])
@pytest.mark.parametrize("seat", [0, 1])
def test_no_pure_strategy_secures_the_value_of_the_game(name, seat):
    tree = tree_of(mini(name, 2))
    assert maximin(tree, seat, pure=True).value < maximin(tree, seat).value - 0.05


@every_mini
def test_real_games_stay_inside_the_tree(name, players):
    game = mini(name, players)
    levels = [level.positions for level in tree_of(game).levels]
    known = np.concatenate([level.information_keys(level.all, level.seats) for level in levels])
    batch, agent, met = ludarium.batch(game, 2000, seed=0, record=True), ludarium.agent("random", game, 0), []
    batch.reset()
    for _ in range(50):
        met.append(batch.view().information_key)
        batch.step(agent.act(batch.view()))
    assert np.isin(met, known).all() and len(np.unique(met)) > len(known) / 3


@every_mini
def test_it_keeps_the_contract(name, players):
    cases = check(mini(name, players), games=8)
    assert cases["outcomes"] and cases["twins_look_alike"] and cases["pictures"]


@for_two
def test_the_heuristic_beats_random_play(name):
    assert evaluate(mini(name, 2), "heuristic", "random", 2000, workers=1).interval[0] > 1 / 2


@pytest.mark.slow
@every_mini
def test_search_beats_random_play(name, players):
    assert evaluate(mini(name, players), "search:100", "random", 6000, workers=1).interval[0] > 1 / players
