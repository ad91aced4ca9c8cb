"""`search:N` in the three games. Each game's search takes most of a minute to compile."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game, every_table, random_game
from contract.playthroughs import SEARCH, assert_as_recorded
from ludarium_training import evaluate
from search.search_probes import deliberation, search_some_decisions, twin_decisions

pytestmark = pytest.mark.slow


@every_game
def test_seeded_games_are_as_recorded(name):
    assert_as_recorded(ludarium.game(name), SEARCH)


@every_game
def test_it_thinks_alike_whatever_the_secrets_and_the_dice_to_come(name):
    game, searched = ludarium.game(name), 0
    for number, pair in enumerate(twin_decisions(game, games=2)):
        agents = [ludarium.agent("search:60", game, number) for _ in pair]
        assert deliberation(agents[0], pair[0]) == deliberation(agents[1], pair[1])
        searched += agents[0].playouts > 0
    assert searched >= 20


@every_game
def test_it_leaves_the_position_alone_and_forgets_earlier_decisions(name):
    game = ludarium.game(name)
    state, used = game.new_state(0, record=True), ludarium.agent("search:60", game, 0)
    while not state.is_over:
        before, fresh = state._positions.records.tobytes(), ludarium.agent("search:60", game, 0)
        fresh._decisions = used._decisions.copy()
        action = used.act(state.view()).item()
        assert action == fresh.act(state.view()).item() and state._positions.records.tobytes() == before
        state.step(action)


@every_table
def test_it_beats_random_players_at_every_table(table):
    game = table.game()
    assert evaluate(game, "search:40", "random", games=24, workers=1).interval[0] > 1 / game.num_players


@every_game
def test_it_plays_with_random_components(name):
    rng = np.random.default_rng(1)
    assert sum(search_some_decisions(random_game(name, rng), 30) for _ in range(40)) > 200


@every_game
def test_it_stays_within_its_arrays(name):
    done = subprocess.run(
        [sys.executable, "-m", "search.search_probes", name],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        cwd=Path(__file__).parents[1],
    )
    assert done.returncode == 0 and int(done.stdout) > 0, done.stderr
