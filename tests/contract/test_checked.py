"""Compiled code checks no bounds, so these tests also run it where bounds are checked."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ludarium
from contract.checked_play import play_random_components, trace
from contract.contract_tables import every_game, random_game


def run_checked(setting, job):
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-m", "contract.checked_play"],
        input=json.dumps(job),
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, setting: "1"},
        cwd=Path(__file__).parents[1],
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def mixed_actions(game, deal):
    """A whole game, in which the heuristic makes half of the choices."""
    state, actions = game.new_state(deal), []
    agents = [ludarium.agent(name, game, seed=deal) for name in ("random", "heuristic")]
    while not state.is_over:
        actions.append(agents[len(actions) // 3 % 2].act(state.view()).item())
        state.step(actions[-1])
    return actions


@every_game
def test_with_the_jit_off_games_are_the_same(name):
    """This is slow, so it takes the default components and, of six random ones, the two with the shortest games."""
    rng = np.random.default_rng(0)
    played = [
        (game, mixed_actions(game, 0)) for game in [ludarium.game(name), *(random_game(name, rng) for _ in range(6))]
    ]
    chosen = [
        (game, (0, actions, 1 + len(actions) // 6))
        for game, actions in [played[0], *sorted(played[1:], key=lambda pair: len(pair[1]))[:2]]
    ]
    traces = run_checked("NUMBA_DISABLE_JIT", {"name": name, "games": [(game.options, *rest) for game, rest in chosen]})
    for (game, rest), interpreted in zip(chosen, traces, strict=True):
        np.testing.assert_allclose(interpreted, trace(game, *rest), rtol=1e-5, atol=1e-5)


@every_game
def test_random_components_play_to_the_end(name):
    assert all(play_random_components(name, 8))


@pytest.mark.slow
@every_game
def test_random_components_play_to_the_end_with_bounds_checks_on(name):
    decisions = run_checked("NUMBA_BOUNDSCHECK", {"name": name, "files": 100})
    assert len(decisions) == 100 and all(decisions)
