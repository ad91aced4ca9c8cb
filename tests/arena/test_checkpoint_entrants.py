"""Checkpoints in the arena, from runs of a few updates."""

import json
import shutil

import pytest

import ludarium_training
from ludarium_training import evaluate, tournament
from ludarium_training.checkpoints import checkpoints_of, read_info

torch = pytest.importorskip("torch")

TINY = ["experiment=smoke", "total_steps=600", "checkpoint_every=300", "eval.games=0", "progress=false"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    train = ludarium_training.train
    for seed in (1, 2):
        train(*TINY, "game.num_players=2", "opponents=self", f"seed={seed}", f"out={root / 'sweep' / f'seed={seed}'}")
    train(*TINY, "game.num_players=2", "opponents=heuristic", "action_features=false", f"out={root / 'plain'}")
    return root


def test_results_say_how_a_checkpoint_was_trained(duel, runs):
    state = torch.get_rng_state()
    result = evaluate(duel, f"a={runs / 'sweep/seed=1'}", f"p={runs / 'plain'}", games=2)
    assert torch.equal(state, torch.get_rng_state())
    about = {label: (about["track"], about["trained_against_heuristic"]) for label, about in result.agents.items()}
    assert about == {"a": ("assisted", False), "p": ("plain", True)}
    assert result.agents["p"]["weights_sha256"] == read_info(checkpoints_of(runs / "plain")[-1]).weights_sha256
    assert "plain, trained against heuristic" in str(result)


def test_a_sweep_is_opened_up_and_its_seeds_are_pooled(duel, runs, tmp_path, with_plots):
    result = tournament(duel, [f"s={runs / 'sweep'}", "heuristic"], games=2, checkpoints=2, out=tmp_path)
    steps = [[read_info(path).steps for path in checkpoints_of(runs / f"sweep/seed={seed}")] for seed in (1, 2)]
    curves = [[f"s/seed={seed}@{saved[0]}", f"s/seed={seed}@{saved[-1]}"] for seed, saved in enumerate(steps, 1)]
    assert result.curves == curves
    assert {name: method.agents for name, method in result.methods.items()} == {"s/seed=*": [c[-1] for c in curves]}
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "s/seed=* (2 seeds)" in page and result.agents[curves[0][0]]["weights_sha256"] in page


def test_other_configs_are_pooled_only_under_one_label_and_one_run_never(duel, runs):
    one, other = runs / "sweep/seed=1", runs / "plain"
    assert not tournament(duel, [one, other], games=2).methods
    assert tournament(duel, [f"m={one}", f"m={other}"], games=2).methods["m"].agents == ["m/1", "m/2"]
    assert not tournament(duel, [f"m={path}" for path in checkpoints_of(one)], games=2).methods


def test_a_run_that_was_resumed_for_more_steps_is_one_run(duel, runs, tmp_path):
    short, longer = runs / "plain", shutil.copytree(runs / "plain", tmp_path / "longer")
    ludarium_training.train(f"out={longer}", "resume=true", "total_steps=1200", "progress=false")
    saved = checkpoints_of(longer)
    copies = [shutil.copytree(path, tmp_path / path.name) for path in (saved[0], saved[-1])]
    for agents in ([longer], [f"m={path}" for path in saved], [f"m={copies[0]}", f"m={saved[-1]}"], copies):
        result = tournament(duel, [*agents, "heuristic"], games=2, checkpoints="all")
        assert ([len(curve) for curve in result.curves], result.methods) == ([len(result.ratings) - 1], {})
    assert len(tournament(duel, [short, longer], games=2, checkpoints=2).curves) == 2


def test_stored_games_follow_the_weights_and_not_their_folder(duel, runs, tmp_path):
    def stored_after(agent, **options):
        evaluate(duel, agent, "random", games=2, out=tmp_path / "out", **options)
        return len(list(ludarium_training.arena.stored_games(tmp_path / "out")))

    shutil.copytree(runs / "plain", tmp_path / "moved")
    assert [stored_after(runs / "plain"), stored_after(tmp_path / "moved")] == [2, 2]
    assert stored_after(tmp_path / "moved", greedy=True) == 4
    shutil.rmtree(checkpoints_of(tmp_path / "moved")[-1])
    assert stored_after(tmp_path / "moved") == 6


def test_a_checkpoint_that_does_not_fit_or_is_not_trusted_is_refused(duel, runs, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="for 2 players, not alea-v0 for 4"):
        evaluate("alea", runs / "plain")
    folder = shutil.copytree(checkpoints_of(runs / "plain")[-1], tmp_path / "outside")
    info = json.loads((folder / "checkpoint.json").read_text(encoding="utf-8"))
    module, _, name = info["network"]["_target_"].rpartition(".")
    (tmp_path / "outside_network.py").write_text(f"from {module} import {name}", encoding="utf-8")
    info["network"]["_target_"] = f"outside_network.{name}"
    (folder / "checkpoint.json").write_text(json.dumps(info), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match="--trust"):
        tournament(duel, [folder, "random"], games=2)
    assert not tournament(duel, [folder, "random"], games=2, trust=True).failures


@pytest.mark.parametrize("greedy", [False, True])
def test_the_exploiter_trains_against_the_frozen_agent_alone(duel, runs, tmp_path, greedy):
    arguments = (duel, f"target={runs / 'plain'}", *TINY, f"init={runs / 'plain'}")
    result = ludarium_training.exploit(*arguments, games=8, greedy=greedy, out=tmp_path)
    opponents = read_info(checkpoints_of(tmp_path)[-1]).config["opponents"]
    (other,) = opponents["others"]
    assert (opponents["heuristic"], opponents["pool"], other["share"]) == (0, 0, 1)
    assert other["agent"].endswith(str(checkpoints_of(runs / "plain")[-1]))
    assert ("greedy_checkpoint" in other["agent"]) == greedy
    assert result.lower_bound == max(0, result.evaluation.interval[0] - 0.5)
    assert "Lower bound on the exploitability of target" in str(result)
    assert ludarium_training.exploit(*arguments, games=8, greedy=greedy, out=tmp_path) == result


def test_the_exploiter_takes_a_factory_with_an_argument(duel, tmp_path):
    name = "arena_players:Predictable:temple"
    result = ludarium_training.exploit(duel, name, *TINY, games=2, out=tmp_path)
    assert result.evaluation.against == name and "trained against other agents" in str(result)


def test_the_exploiter_refuses_what_would_change_its_task(duel, tmp_path):
    with pytest.raises(ValueError, match=r"exploit sets opponents\.pool itself"):
        ludarium_training.exploit(duel, "random", "opponents.pool=0.5", out=tmp_path)
    with pytest.raises(ValueError, match="raised RuntimeError"):
        ludarium_training.exploit(duel, "arena_players:Raises", out=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_exploiter_beats_a_predictable_agent_by_a_wide_margin(duel, tmp_path):
    result = ludarium_training.exploit(duel, "arena_players:First", "total_steps=1e5", "eval.games=0", out=tmp_path)
    assert result.lower_bound > 0.3


@pytest.mark.slow
def test_workers_play_checkpoints_as_one_process_does(duel, runs):
    agents = [runs / "plain", runs / "sweep"]
    assert tournament(duel, agents, games=100, workers=2) == tournament(duel, agents, games=100, workers=1)
