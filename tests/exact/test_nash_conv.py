"""`nash_conv` and `exploit --exact`."""

import dataclasses
import json
from collections import defaultdict

import numpy as np
import pytest

import ludarium
import ludarium_training
from exact.small_tables import Arbitrary, mini, tiny
from ludarium.core.positions import Positions
from ludarium.games import cetatea
from ludarium_training import nash_conv
from ludarium_training.cli import main
from ludarium_training.exact import tree as trees

COMMAND = ["exploit", "cetatea", "--players", "2", "--components", "mini"]


def best_response(histories, seat, agent):
    """By plain recursion over states: what some weighted histories are worth to a seat that plays at its best."""
    total, sets = 0, defaultdict(list)
    while histories:
        weight, state = histories.pop()
        if state.is_over:
            total += weight * state.rewards[seat]
        elif state.seat == seat:
            sets[state.information_key(seat)].append((weight, state))
        else:
            chances = agent.probabilities(state.view())[0]
            for action in chances.nonzero()[0]:
                histories += [(weight * chances[action] * share, after) for share, after in state.outcomes(action)]
    for members in sets.values():
        total += max(
            best_response([(w * share, after) for w, s in members for share, after in s.outcomes(action)], seat, agent)
            for action in members[0][1].legal_actions()
        )
    return total


@pytest.mark.parametrize("players", [2, 3])
def test_it_agrees_with_a_plain_recursion(players):
    game = tiny(players)
    result = nash_conv(game, Arbitrary())
    best = [best_response(game.starts(), seat, Arbitrary()) for seat in range(players)]
    assert np.add(result.gains, result.values) == pytest.approx(best, abs=1e-6)
    assert result.nash_conv == pytest.approx(sum(best), abs=1e-6) and min(result.gains) > 0.01
    assert result.method == "exact" and "estimate" not in str(result)


def test_the_values_are_those_of_real_games():
    game, agent = mini("cetatea", 3), Arbitrary()
    batch = ludarium.batch(game, 20_000, record=True)
    step, total = batch.reset(deals=range(20_000)), 0
    while len(rows := step.active.nonzero()[0]):
        step = batch.step(agent.act(batch.view(rows)), rows)
        total += step.rewards.sum(axis=0)
    assert total / 20_000 == pytest.approx(nash_conv(game, agent).values, abs=0.015)


def test_neither_the_reward_nor_the_size_of_a_lot_matters(monkeypatch):
    expected = nash_conv(mini("cetatea", 3), Arbitrary())
    monkeypatch.setattr(trees, "LOT", 100)
    result = nash_conv(ludarium.game("cetatea", components="mini", reward="margin"), Arbitrary())
    assert result.gains == pytest.approx(expected.gains, abs=1e-12)


def test_a_list_of_sets_gives_the_mean_over_them():
    sets = [tiny().components, tiny().components]
    sets[1]["time_map"]["treasures"][2] = 0
    alone = [nash_conv(ludarium.game("cetatea", num_players=2, components=one), Arbitrary()).gains for one in sets]
    together = nash_conv(ludarium.game("cetatea", num_players=2, components=sets), Arbitrary())
    assert together.gains == pytest.approx(np.mean(alone, axis=0)) and alone[0] != alone[1]


def test_a_tree_is_built_once_and_each_set_is_asked_about_once():
    game, keys = tiny(), []
    assert trees.tree_of(game) is trees.tree_of(tiny())

    class Noting(Arbitrary):
        def probabilities(self, view):
            keys.extend(view.information_key.tolist())
            return super().probabilities(view)

    nash_conv(game, Noting())
    assert len(set(keys[1:])) == len(keys[1:]) > 10  # the first is a trial for a memory


def test_an_agent_without_probabilities_is_sampled_and_called_an_estimate():
    game = tiny()
    result = nash_conv(game, "heuristic")
    assert (result.method, result.samples) == ("estimate", 1000) and "an estimate from 1,000 samples" in str(result)
    assert result == nash_conv(game, "heuristic") != nash_conv(game, "heuristic", seed=1)


def test_an_estimate_nears_the_exact_answer():
    exact, estimate = nash_conv(tiny(), Arbitrary()), nash_conv(tiny(), Arbitrary(), samples=400)
    assert estimate.method == "estimate" and 0 < abs(estimate.nash_conv - exact.nash_conv) < 0.05


def test_a_checkpoint_is_exact_and_greedy_is_obeyed(tmp_path):
    table = ["game=cetatea", "game.num_players=2", "game.components=mini", "network=mlp", "network.hidden=[8]"]
    run = ludarium_training.train(*table, "experiment=smoke", "total_steps=1", "eval.games=0", f"out={tmp_path}")
    sampling, greedy = (nash_conv(mini("cetatea", 2), run, greedy=greedy) for greedy in (False, True))
    assert (sampling.method, greedy.method, greedy.about["greedy"]) == ("exact", "exact", True)
    assert greedy.gains == pytest.approx(nash_conv(mini("cetatea", 2), run, greedy=True, samples=1).gains)
    assert greedy.gains != pytest.approx(sampling.gains)


@pytest.mark.parametrize(
    ("read", "sign"),
    [
        (lambda view: view.episode, "reads view.episode"),
        (lambda view: view.new_events(), "reads view.new_events"),
        (lambda view: view.events(0), "reads view.events"),
        (lambda view: view.observation, "has needs_events"),
    ],
)
def test_an_agent_with_a_memory_is_refused_before_the_tree_is_built(read, sign, monkeypatch):
    class Remembering(Arbitrary):
        def probabilities(self, view):
            read(view)
            return view.action_mask / view.action_mask.sum(axis=1, keepdims=True)

    monkeypatch.setattr(trees, "_grown", None)
    with pytest.raises(ValueError, match=f"has a memory, as it {sign}"):
        nash_conv(tiny(), Remembering())


def test_a_language_model_is_refused_before_it_is_asked():
    prompts = []
    with pytest.raises(ValueError, match="has a memory"):
        nash_conv(tiny(), ludarium.TextAgent(tiny(), prompts.append))
    assert prompts == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda chances: chances[:, 1:], "have the shape"),
        (lambda chances: chances * np.nan, "not a number"),
        (lambda chances: -chances, "negative"),
        (lambda chances: chances * 2, "sums to 2"),
        (lambda chances: np.full_like(chances, 1 / chances.shape[1]), "illegal action"),
    ],
)
def test_wrong_probabilities_are_refused(spoil, cause):
    class Wrong(Arbitrary):
        def probabilities(self, view):
            return spoil(super().probabilities(view))

    with pytest.raises(ValueError, match=cause):
        nash_conv(tiny(), Wrong())


@pytest.mark.parametrize(
    ("name", "advice"),
    [("alea", "has no components named mini"), ("cetatea", "mini, for 2 or 3 players"), ("aleph", "mini, for 2")],
)
def test_a_full_table_is_refused_before_the_agent_is_made(name, advice):
    with pytest.raises(ValueError, match=f"too large for an exact answer: .*{advice}"):
        nash_conv(name, "no_such_module:agent")


def test_a_table_whose_size_was_underestimated_is_refused_too(monkeypatch):
    game = ludarium.game("cetatea", num_players=2, components=tiny().components, reward="rank")
    trees.check_size(game)
    monkeypatch.setattr(trees, "MOST_ENDINGS", 10)
    with pytest.raises(ValueError, match="its tree has more than 10 endings"):
        nash_conv(game, "random")


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        (lambda positions, rows, seats: seats, "other legal actions"),
        (lambda positions, rows, seats: np.packbits(positions.masks[rows], axis=1) @ [2, 512] + seats, "other earlier"),
    ],
)
def test_keys_that_merge_too_much_are_found(keys, fault, monkeypatch):
    game = ludarium.Game(dataclasses.replace(cetatea.DEFINITION), num_players=2, components=tiny().components)
    monkeypatch.setattr(Positions, "information_keys", keys)
    with pytest.raises(ValueError, match=f"two positions with one key have {fault}"):
        trees.tree_of(game)


@pytest.mark.parametrize(("words", "samples", "method"), [([], None, "exact"), (["--samples", "5"], 5, "estimate")])
def test_the_command_prints_the_same_result(words, samples, method, capsys):
    expected = nash_conv(mini("cetatea", 2), "random", samples=samples, seed=3)
    assert main([*COMMAND, "random", "--exact", "--seed", "3", "--json", *words]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["format"], printed["version"], printed["method"]) == ("ludarium-nash-conv", 1, method)
    assert (printed["nash_conv"], printed["gains"]) == (expected.nash_conv, expected.gains)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--exact", "total_steps=5"], "leave out total_steps=5"),
        (["--exact", "--games=2000", "--concurrency", "2"], "leave out --games, --concurrency"),
        (["--samples", "5"], "--samples needs --exact"),
    ],
)
def test_the_command_refuses_what_it_would_ignore(words, message, capsys):
    with pytest.raises(SystemExit):
        main([*COMMAND, "random", *words])
    assert message in capsys.readouterr().err
