"""The race and the evaluation, as plain Python; and the stored results."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import ludarium
import search_strength
from contract.contract_tables import every_game
from ludarium.agents.evaluation import chance_to_win, load_weights
from ludarium.agents.race import Race, count_trial, line_up, places_left, review
from ludarium.core.record import zeros


def raced(gaps, results, most=64):
    """The actions that still run, the leader first, after these results [trials, actions]."""
    race = zeros(Race)[0]
    race.spread, race.temperature = 1, 5
    line_up(race, np.arange(len(gaps)), np.array(gaps, float), 64)
    for trial in results:
        race.results[: race.count] = np.asarray(trial)[race.actions[: race.count]]
        count_trial(race)
    review(race, most)
    return race.actions[race.running[: race.count]].tolist()


def test_the_best_rated_line_up():
    race = zeros(Race)[0]
    line_up(race, np.array([0, 1, 2, 4, 5]), np.array([2, math.inf, 0, -1, 3, 1]), 3)
    assert race.actions[: race.count].tolist() == [2, 5, 0]


def test_luck_that_candidates_share_cancels():
    luck = np.random.default_rng(0).uniform(0.1, 0.9, (40, 1))
    assert raced([0, 0.1], luck + np.array([0, 0.03])) == [1]


def test_a_noisy_lead_does_not_overrule_the_heuristic_until_it_has_lasted():
    results = [[0, 1], [1, 0]] * 9 + [[0, 1], [0, 0]]
    assert raced([0, 1], results) == [0, 1]
    assert raced([0, 1], results * 40)[0] == 1


def test_level_results_leave_the_heuristics_choice():
    assert raced([0.5, 0, 0.2], [[1, 1, 1]] * 12, most=1) == [1]


def test_the_field_is_halved_after_each_part_of_the_budget():
    assert [places_left(6, spent, 900) for spent in (0, 299, 300, 599, 600, 900)] == [6, 6, 3, 3, 2, 2]


@every_game
def test_the_evaluation_is_the_network_in_its_file(name):
    game = ludarium.game(name)
    guide, rng = game._engine.definition.guide, np.random.default_rng(0)
    stored, names = json.loads(guide.weights.read_text(encoding="utf-8")), list(guide.traits.MEANINGS)
    traits = rng.normal(0, 0.1, (game.num_players, len(names))).astype(np.float32)
    units = np.maximum(traits @ [stored["inputs"][trait] for trait in names] + stored["biases"], 0)
    odds = np.exp((traits @ [stored["linear"][trait] for trait in names] + units @ stored["outputs"]) / 3)
    chances = [chance_to_win(load_weights(guide)[0], traits, 3.0, seat) for seat in range(game.num_players)]
    assert chances == pytest.approx(odds / odds.sum(), rel=1e-3)


def test_the_page_gives_the_stored_results():
    page = (Path(__file__).parents[2] / "docs" / "search.md").read_text(encoding="utf-8")
    assert search_strength.tables(search_strength.read(search_strength.RESULTS)) in page


def test_the_benchmark_stores_its_results_and_resumes(tmp_path, monkeypatch):
    arguments = ["auction:DEFINITION", "--games", "60", "--against", "random", "--timed", "1", "--workers", "1"]
    arguments += ["--store", str(tmp_path / "games"), "--out", str(results := tmp_path / "results.json")]
    search_strength.main(arguments)
    first = search_strength.read(results)["auction-v0"]
    shares = [first["agents"][agent]["win_share"] for agent in search_strength.AGENTS]
    assert first["difference"]["win_share"] == pytest.approx(shares[1] - shares[0])

    monkeypatch.setattr("ludarium_training.arena.play.running.play", None)
    search_strength.main(arguments)
    assert search_strength.read(results)["auction-v0"]["difference"] == first["difference"]
