"""The scripts behind the published figures count what they say, and the pages show the stored results."""

import csv
import json

import numpy as np
import pytest
from benchmarks.baselines import (
    armies,
    extras,
    facts,
    habits,
    learning,
    methods,
    page,
    payoffs,
    results,
    shipped,
    tuning,
)
from benchmarks.baselines.cells import pooled
from benchmarks.baselines.playing import DEFAULT_TABLES, TABLES, deals, game_at, play, ratio, state_after

import ludarium
from ludarium_training.benchmarking import PROTOCOLS


def test_the_pages_are_current():
    for path, text in page.current().items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m benchmarks.baselines.page"


def test_the_readmes_figures_are_the_stored_ones():
    readme = page.current()[page.ROOT / "README.md"]
    for table in DEFAULT_TABLES:
        first, second = (results.read(results.PUBLISHED, part)[table] for part in ("strength", "strength-v1"))
        assert f" {page.share(first)} | {page.share(second['against']['heuristic'])} |" in readme


@pytest.mark.parametrize(
    "part", ["strength", "habits", "armies", "exploiter", "protocol", "strength-v1", "armies-v1", "exploiter-v1"]
)
def test_the_results_are_those_of_the_shipped_weights(part):
    agent = shipped.agent_of(part)
    stored = {table: result["weights_sha256"] for table, result in results.read(results.PUBLISHED, part).items()}
    assert stored == {table: shipped.weights(table, agent) for table in stored}, "run: python -m benchmarks.baselines"


@pytest.mark.parametrize("table", TABLES)
def test_the_protocols_results_have_its_numbers_of_games(table):
    game, against = game_at(table), results.read(results.PUBLISHED, "protocol")[table]["against"]
    assert tuple(result["games"] for result in against.values()) == PROTOCOLS[1].games[game.id, game.num_players]


def test_a_games_actions_play_it_again():
    game, starts = game_at("alea-3"), deals(6)
    played = play(game, ludarium.agent("random", game, 0), deals=starts)
    assert len(played.choices) == sum(map(len, played.actions)) and played.choices.min() >= 1
    for deal, actions, shares in zip(starts, played.actions, played.shares, strict=True):
        assert list(state_after(game, deal, actions).winners) == np.flatnonzero(shares).tolist()


def test_a_ratios_interval_counts_games_and_not_their_parts():
    rng = np.random.default_rng(0)
    totals = rng.integers(1, 30, (200, 60))
    found = [ratio(total * (rng.random(60) < 0.4), total) for total in totals]
    assert 0.9 <= np.mean([abs(value - 0.4) <= error for value, error in found]) <= 0.99
    assert ratio([0, 0], [0, 0]) is None


def test_alephs_secrets_end_with_the_set_up():
    game = game_at("aleph-2")
    state, agent, found = game.new_state(0), ludarium.agent("random", game, 0), []
    while state.action_name(state.legal_actions()[-1]) != "end":
        found.append(facts.worlds(state) > 1)
        state.step(agent.act(state.view())[0])
    assert (found[0], found[-1], facts.worlds(state)) == (False, True, 1)


@pytest.mark.parametrize("table", habits.READERS)
def test_habits_add_up(table):
    rows = habits.watched(table, "heuristic", 6)
    values = {label: pair[0] for label, pair in rows if pair}

    def total(start):
        return sum(value for label, value in values.items() if label.startswith(start))

    assert total("seat ") == pytest.approx(1)
    assert all(0 <= value <= 1 for label, value in values.items() if label.endswith("%"))
    if table == "aleph-2":
        assert total("armies that are") == pytest.approx(1)
    else:
        assert total("... from") == pytest.approx(values["a player's score"])


def test_every_army_of_aleph_is_mustered_as_it_is_listed():
    game = game_at("aleph-2")
    listed = list(armies.every_army(game))
    assert len(set(listed)) == 2 * (7 + 2 * 5 + 3 * 3 + 4)  # with 0, 1, 2 and 3 special figures
    for army in listed:
        agent = armies.Led(game, armies.Fixed(game, army), ludarium.agent("random", game, 0))
        assert armies.mustered(game, agent, 0) == army


def test_a_cell_of_the_payoff_table_is_its_rows_win_share():
    def result(share):
        return {"win_share": share, "interval": [share - 0.03, share + 0.02]}

    listed = [{"army": army, "against_mix": result(0.5)} for army in (["sol", "archer"], ["luna", "mage"])]
    duels, warriors = [{"sides": [0, 1], **result(0.7)}], {"games": 8, **result(0.6)}
    text = page.payoffs({"musters": {"sol archer": 4}, "armies": listed, "duels": duels, "warriors": warriors})
    assert "| A | `sol`: 1 x `archer` | 100.0 |  | 70 |" in text
    assert "| B | `luna`: 1 x `mage` | 0.0 | 30 |  |" in text
    assert "good to 3.0 points" in text


def test_seeds_that_disagree_widen_the_interval():
    def width(*shares):
        low, high = pooled([{"win_share": share, "interval": [share - 0.01, share + 0.01]} for share in shares])[
            "interval"
        ]
        return high - low

    assert width(0.4, 0.4, 0.4) == pytest.approx(0.02)
    assert width(0.38, 0.4, 0.42) == pytest.approx(2 * np.hypot(4.303 * 0.02 / 3**0.5, 0.01), rel=1e-3)


@pytest.mark.parametrize("job", tuning.JOBS)
def test_a_baseline_has_the_settings_of_its_best_trial(job):
    tuned, learned = results.read(results.PUBLISHED, "tuning")[job], results.read(results.PUBLISHED, "learning")
    assert (len(tuned["trials"]), tuned["steps"]) == (5, tuning.STEPS)
    best = max(tuned["trials"], key=lambda trial: trial["score"])["overrides"]
    for seed in learning.SEEDS:
        assert learned[f"{job}.{seed}"]["overrides"] == [*best, *learning.budget(learning.STEPS), f"seed={seed}"]


def test_the_curves_file_has_every_run():
    with page.CURVES.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {"{table}.{method}.{seed}".format(**row) for row in rows} == set(learning.JOBS)
    assert len(rows) == 10 * len(learning.JOBS) and all(0 <= float(row["win_share"]) <= 1 for row in rows)


def test_a_gain_counts_the_seeds_and_the_deals():
    def side(*shares):
        return [{"win_share": share, "interval": [share - 0.03, share + 0.03]} for share in shares]

    assert methods.gain(side(0.5, 0.5, 0.5), side(0.4, 0.4, 0.4)) == "+10.0 (+5.8 to +14.2)"  # 3 times the root of 2
    assert methods.gain(side(0.4, 0.5, 0.6), side(0.4, 0.4, 0.4)).startswith("+10.0 (-")


@pytest.mark.slow
def test_every_part_gives_what_the_page_reads(tmp_path):
    pytest.importorskip("torch")
    tuned = tuning.measure("alea-4.mmd", tmp_path / "trials", games=8, steps=10)
    assert methods.tuned(dict.fromkeys(tuning.JOBS, tuned)).count("`game=alea learner=mmd") == len(tuning.JOBS)
    run = learning.measure("alea-4.plain.1", tmp_path / "run", games=8, steps=10)
    every = dict.fromkeys(learning.JOBS, run)
    assert methods.finals(every).count("PPO, plain") == 3
    assert methods.plot(every).count("stroke-opacity: 0.25") == len(every)  # a faint line for each run
    added = {name: extras.measure(f"alea-4.{name}.1", tmp_path / name, games=8, steps=10) for name in extras.VARIANTS}
    text = methods.additions({job: added[job.split(".")[1]] for job in extras.JOBS})
    assert [line.endswith("|  |") for line in text.splitlines()[2:5]] == [True, True, False]  # the critic's error
    first = {"alea-4": shipped.exploiter("alea-4", tmp_path / "v0", 8, 10)}
    assert "| Alea for four | v0 |" in page.exploiters(first)
    exploited = {"alea-2": shipped.exploiter_v1("alea-2", tmp_path / "x", 8, 10)}
    assert "| Alea for two | v1 |" in page.exploiters({}, exploited)
    assert "| `alea-2` |" in page.agents_v1({"alea-2": shipped.strength_v1("alea-2", None, 8)})
    measured = {"alea-2": facts.measure("alea-2", None, games=16)}
    assert all("| Alea for two |" in make(measured) for make in page.SECTIONS["facts"])
    assert page.armies(json.loads(json.dumps(armies.measure("aleph-2", None, 8, 2)))).count("| the favourite |") == 6
    assert "| A | " in page.payoffs(json.loads(json.dumps(payoffs.measure("aleph-2", None, 8, 2))))
