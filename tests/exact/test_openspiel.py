"""Every game in OpenSpiel, checked by OpenSpiel's own tests and algorithms."""

import copy
import dataclasses
import pickle
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pyspiel
import pytest
import yaml
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import cfr, exploitability, generate_playthrough
from open_spiel.python.observation import make_observation

import auction
import ludarium
from contract.contract_tables import TABLES
from exact.small_tables import Arbitrary, every_mini, mini, tiny
from ludarium.core import registry
from ludarium.core.sets import SERIES
from ludarium.openspiel import AgentPolicy
from ludarium_training import nash_conv


def load(name, players, **params):
    return pyspiel.load_game(f"ludarium_{name}", {"players": players, **params})


def load_tiny(folder, players):
    (folder / "tiny.yaml").write_text(yaml.safe_dump(tiny(players).components), encoding="utf-8")
    return load("cetatea", players, components=str(folder / "tiny.yaml"), chance="outcomes")


def step_at_random(state, rng):
    if state.is_chance_node():
        outcomes, chances = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(rng.choice(outcomes, p=chances))
    else:
        state.apply_action(rng.choice(state.legal_actions()))


def played(game, moves, seed=0):
    state, rng = game.new_initial_state(), np.random.default_rng(seed)
    while state.move_number() < moves and not state.is_terminal():
        step_at_random(state, rng)
    return state


def given_to(state, seat):
    strings = state.information_state_string(seat), state.observation_string(seat)
    return *strings, tuple(state.information_state_tensor(seat)), tuple(state.observation_tensor(seat))


def is_quick(table):
    return table.num_players == 2 and table.variant is None


@pytest.mark.parametrize(
    "table", [pytest.param(t, marks=[] if is_quick(t) else pytest.mark.slow) for t in TABLES], ids=str
)
def test_a_full_table_passes_random_sim_test(table):
    game = load(table.name, table.num_players, variant=table.variant or "")
    assert (game.table.options, game.observation_tensor_size()) == (table.game().options, table.game().observation_size)
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@every_mini
@pytest.mark.parametrize("chance", ["", "draws"])
def test_a_mini_passes_random_sim_test(name, players, chance):
    pyspiel.random_sim_test(load(name, players, components="mini", chance=chance), 3, serialize=False, verbose=False)


def test_an_outsiders_game_is_registered_whenever_it_comes(monkeypatch):
    monkeypatch.setattr(registry, "_locations", dict(registry._locations))
    monkeypatch.setattr(registry, "on_register", [ludarium.openspiel._register])
    registry.register("bidding-v2", dataclasses.replace(auction.DEFINITION, id="bidding-v2"))
    game = pyspiel.load_game("ludarium_bidding_v2")
    assert game.num_players() == 3
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_chance_first_picks_one_of_many_sets():
    game = load("aleph", 2, components="test")
    root = game.new_initial_state()
    assert root.chance_outcomes() == [(number, 0.01) for number in range(100)]
    assert root.child(7).node.state.components == ludarium.generate("aleph", SERIES["test"][7])


def after_draws(state, weight, found):
    """The chance of each seat's keys at the next decision."""
    if not state.is_chance_node():
        found[tuple(map(state.information_state_string, range(state.num_players())))] += weight
    else:
        for outcome, share in state.chance_outcomes():
            after_draws(state.child(outcome), weight * share, found)
    return found


def test_a_tied_roll_is_thrown_again():
    state = load("aleph", 2, components="mini", chance="draws").new_initial_state()
    while not state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    assert state.chance_outcomes() == [(face, 0.1) for face in range(10)]
    tied = state.child(4).child(4)
    assert tied.is_chance_node() and tied.chance_outcomes() == state.chance_outcomes()
    assert given_to(tied.child(9).child(0), 1) == given_to(state.child(5).child(2), 1)
    assert tied.child(9).child(0).current_player() != tied.child(0).child(9).current_player()


def test_the_draws_of_a_deal_come_to_its_listed_outcomes():
    draws, listed = (load("cetatea", 2, components="mini", chance=form) for form in ("draws", "outcomes"))
    expected = after_draws(listed.new_initial_state(), 1, defaultdict(float))
    assert len(expected) == 24 and after_draws(draws.new_initial_state(), 1, defaultdict(float)) == pytest.approx(
        expected
    )


def test_a_tile_or_a_card_is_drawn_by_how_many_of_its_kind_are_left():
    state, rng, draws = load("alea", 4).new_initial_state(), np.random.default_rng(0), []
    while not state.is_terminal():
        if state.is_chance_node():
            draws.append([share for _, share in state.chance_outcomes()])
        step_at_random(state, rng)
    assert list(map(sum, draws)) == pytest.approx([1] * len(draws), abs=1e-12)
    assert any(len(set(chances)) > 1 for chances in draws)


def test_a_secret_choice_changes_nothing_that_the_other_seat_is_given():
    state = load("aleph", 2).new_initial_state()
    first, second = state.child(0), state.child(1)
    assert given_to(first, 1) == given_to(second, 1) == given_to(state, 1) and given_to(first, 0) != given_to(second, 0)


def test_draws_tell_nothing_before_their_step_is_over_and_others_traps_stay_secret():
    game = load("cetatea", 2, components="mini", chance="draws")
    root = game.new_initial_state()
    assert given_to(root.child(0), 0) == given_to(root.child(1), 0) == given_to(root, 0)
    first, second = (root.child(0).child(trap).child(0).child(0) for trap in (0, 1))
    assert not first.is_chance_node()
    assert given_to(first, 0) == given_to(second, 0) and given_to(first, 1) != given_to(second, 1)


@pytest.mark.parametrize("moves", [0, 3, 40, 41, 42])
def test_copies_and_stored_states_go_on_alike(moves):
    game = load("cetatea", 3)
    state = played(game, moves)
    history, stored = state.history(), pyspiel.serialize_game_and_state(game, state)
    copies = [state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    for twin in (*copies, pyspiel.deserialize_game_and_state(stored)[1]):
        twin.apply_action(twin.legal_actions()[-1])
        assert given_to(twin, 1) == given_to(state.child(state.legal_actions()[-1]), 1)
    assert state.history() == history and len(stored) < 1000


def test_a_game_can_be_pickled():
    game = pickle.loads(pickle.dumps(load("cetatea", 2, components="mini")))
    assert game.table.components == mini("cetatea", 2).components and played(game, 99).is_terminal()


def test_it_writes_a_playthrough():
    assert "IsTerminal() = True" in generate_playthrough.playthrough("ludarium_aleph(components=mini)", None, seed=0)


def test_the_learning_environment_runs():
    env, rng = rl_environment.Environment(load("aleph", 2, components="mini")), np.random.default_rng(0)
    step = env.reset()
    while not step.last():
        step = env.step([rng.choice(step.observations["legal_actions"][step.observations["current_player"]])])
    assert sorted(step.rewards) == [-1, 1]


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"players": 4}, "not for 4 players"),
        ({"variant": "siege"}, "unknown variant"),
        ({"players": 6, "components": "mini"}, "not for 6"),
        ({"chance": "draw"}, "did you mean 'draws'"),
        ({"chance": "outcomes"}, "too many outcomes"),
    ],
)
def test_wrong_parameters_are_refused(params, cause):
    with pytest.raises(ValueError, match=cause):
        pyspiel.load_game("ludarium_cetatea", params)


def test_other_mistakes_are_refused():
    game = load("aleph", 2, components="mini")
    state = game.new_initial_state()
    with pytest.raises(ValueError, match="action 5 is illegal"):
        state.apply_action(5)
    assert state.history() == []
    assert make_observation(game, pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)) is None
    with pytest.raises(ValueError, match="heuristic has none"):
        AgentPolicy(game, "heuristic")

    class Remembering(Arbitrary):
        def probabilities(self, view):
            return view.episode

    with pytest.raises(ValueError, match="has a memory"):
        AgentPolicy(game, Remembering()).action_probabilities(state)


def agrees(game):
    theirs = exploitability.nash_conv(game, AgentPolicy(game, Arbitrary()), return_only_nash_conv=False)
    ours = nash_conv(game.table, Arbitrary())
    assert ours.nash_conv > 0.1 and ours.gains == pytest.approx(theirs.player_improvements, abs=1e-9)


@pytest.mark.parametrize("players", [2, 3])
def test_its_nash_conv_is_ours_on_a_tiny_table(players, tmp_path):
    agrees(load_tiny(tmp_path, players))


@pytest.mark.slow
@every_mini
def test_its_nash_conv_is_ours_on_a_mini(name, players):
    agrees(load(name, players, components="mini"))


class Tabular(Arbitrary):
    """One of OpenSpiel's tabular policies as an agent: an information state is a key in hexadecimal."""

    def __init__(self, policy):
        self.policy = policy

    def probabilities(self, view):
        return np.array([self.policy.policy_for_key(f"{key:016x}") for key in view.information_key.tolist()])


def converges(game, iterations, share):
    solver = cfr.CFRPlusSolver(game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    left = nash_conv(game.table, Tabular(solver.average_policy())).nash_conv
    assert left < share * nash_conv(game.table, "random").nash_conv


def test_its_cfr_converges_on_a_tiny_table(tmp_path):
    converges(load_tiny(tmp_path, 2), 16, 0.05)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "iterations"), [("cetatea", 16), ("aleph", 50)])
def test_its_cfr_converges_on_a_mini(name, iterations):
    converges(load(name, 2, components="mini"), iterations, 0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("import ludarium.openspiel, pyspiel; state = pyspiel.load_game('ludarium_aleph').new_initial_state()", 0, ""),
        ("import sys; sys.modules['pyspiel'] = None; import ludarium.openspiel", 1, "needs the extra [openspiel]"),
    ],
)
def test_a_process_ends_cleanly_and_a_missing_extra_is_named(code, status, message):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert done.returncode == status and message in done.stderr
