"""Games, states and their events."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import ludarium
from ludarium.core.record import zeros
from ludarium.core.stream import Stream, below, derive, draw

GAME = ludarium.game("alea")


def finished(state):
    while not state.is_over:
        state.step(state.legal_actions()[0])
    return state


@pytest.mark.parametrize("name", ["alea", "alea-v0", "ludarium/alea-v0", "ludarium.games.alea:DEFINITION"])
def test_a_game_has_several_names(name):
    assert ludarium.game(name).id == "alea-v0"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ludarium.game("alae"), "did you mean 'alea'.*alea, cetatea, aleph"),
        (lambda: ludarium.game("alea-v1"), "unknown game"),
        (lambda: ludarium.game("no_such_module:GAME"), "cannot import"),
        (lambda: ludarium.game("math:pi"), "not the Definition"),
        (lambda: ludarium.game("alea", num_players=6), "2, 3, 4, 5"),
        (lambda: ludarium.game("alea", num_players=2.0), "2, 3, 4, 5"),
        (lambda: ludarium.game("alea", variant="siege"), "the choices are retail"),
        (lambda: ludarium.game("alea", reward="score"), "win, rank, margin"),
        (lambda: GAME.new_state(-1), "a seed is"),
        (lambda: GAME.new_state(1.5), "a seed is"),
        (lambda: GAME.new_state(0).observe(4), "from 0 to 3"),
        (lambda: GAME.new_state(0).determinize(-1, 0), "from 0 to 3"),
        (lambda: GAME.new_state(0).action_name(207), "from 0 to 206"),
        (lambda: GAME.new_state(0).scores, "not over"),
        (lambda: GAME.new_state(0).breakdown(0), "not over"),
        (lambda: GAME.new_state(0).events(0), "record=True"),
        (lambda: finished(GAME.new_state(0)).step(0), "the game is over"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_copy_has_the_same_future_dice_unless_it_is_given_a_seed():
    state = GAME.new_state(0)
    ends = [finished(twin).describe() for twin in (state.copy(), state.copy(1), state.copy(1), state.copy(2))]
    assert ends[0] == finished(state).describe()
    assert ends[1] == ends[2] and len(set(ends)) == 3


def test_a_states_view_outlives_its_decision():
    view = (state := GAME.new_state(0)).view()
    finished(state)
    assert (view.observation[0] == GAME.new_state(0).observe(0)).all()


def test_a_game_pickles_with_its_components_even_if_their_file_is_gone(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(GAME._engine.definition.components.read_text("utf-8").replace("dice: 8", "dice: 5"), "utf-8")
    game = ludarium.game("alea", components=path, variant="retail", reward="rank")
    path.unlink()
    again = pickle.loads(pickle.dumps(game))
    assert (again.components["dice"], again.options) == (5, game.options)
    assert (again.components_hash, again.layout_hash) == (game.components_hash, game.layout_hash)
    assert game.components_hash != GAME.components_hash and game.layout_hash != GAME.layout_hash


def test_a_die_is_fair_and_draws_are_without_replacement():
    stream = zeros(Stream)[0]
    counts = np.bincount([below(stream, 6) for _ in range(6000)])
    assert len(counts) == 6 and ((counts - 1000) ** 2 / 1000).sum() < 20.5  # chi-squared at p = 0.001
    left = np.array([2, 0, 3])
    assert sorted(draw(stream, left) for _ in range(6)) == [-1, 0, 0, 2, 2, 2]


def test_derived_seeds_differ_by_seed_and_by_purpose():
    assert len({derive(seed, purpose, number) for seed in (0, 1) for purpose in "ab" for number in (0, 1)}) == 8


def test_the_games_import_nothing_of_training():
    script = """
import importlib, pkgutil, sys, ludarium
for module in pkgutil.walk_packages(ludarium.__path__, "ludarium."):
    importlib.import_module(module.name)
print(*{"torch", "stable_baselines3", "hydra", "ludarium_training", "pytest"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout.strip()) == (0, ""), done.stderr
