"""Training runs: their files, and stopping and resuming them."""

import errno
import json
import shutil
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import pytest
import torch
from filelock import FileLock
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import ludarium
from ludarium_training import train
from ludarium_training.checkpoints import checkpoints_of, read_info
from ludarium_training.learning import learner, storage
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.trainer import Trainer
from training.own_parts import final_files, progress

SMALL = ["experiment=smoke", "network.hidden=[16]", "progress=false", "eval.games=0"]
MIXED = [
    *SMALL,
    "total_steps=5000",
    "opponents.heuristic=0.2",
    "opponents.pool=0.3",
    "opponents.snapshot_every=2",
    "opponents.pool_size=3",
    "opponents.others=[{agent:random,share:0.1}]",
    "opponents.random_kinds=[card]",
    "opponents.random_share=0.5",
]
TABLES = [("alea", n) for n in (2, 3, 4, 5)] + [("cetatea", n) for n in (2, 3, 6)] + [("aleph", 2)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fail_at_update(monkeypatch, number):
    update = Trainer.update

    def interrupted(trainer):
        if trainer.updates == number:
            raise KeyboardInterrupt
        return update(trainer)

    monkeypatch.setattr(Trainer, "update", interrupted)


def test_a_run_logs_and_evaluates_as_it_goes(trained):
    rows, saved = progress(trained), checkpoints_of(trained)
    assert [int(row["steps"]) for row in rows if row["eval/win_share"]] == [read_info(path).steps for path in saved]
    assert float(rows[-1]["train/learning_rate"]) < float(rows[0]["train/learning_rate"])
    board = EventAccumulator(str(trained / "tensorboard")).Reload()
    assert [event.step for event in board.Scalars("train/value_loss")] == [int(row["steps"]) for row in rows]
    assert [(path / "resume.json").exists() for path in saved] == [False, True]


@pytest.mark.parametrize("kernels", ["torch", "compiled"])
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch, kernels):
    if kernels == "compiled":
        monkeypatch.setattr(learner, "SHORT_RUN", 0)
    whole = train(*MIXED, f"out={tmp_path / 'whole'}")
    for update in (1, 8, 15):
        with monkeypatch.context() as patch:
            fail_at_update(patch, update)
            with pytest.raises(KeyboardInterrupt):
                train(*(MIXED if update == 1 else []), f"out={tmp_path / 'broken'}", "resume=true")
    broken = train(f"out={tmp_path / 'broken'}", "resume=true")
    assert final_files(broken) == final_files(whole)
    assert progress(broken) == progress(whole)
    assert read_info(checkpoints_of(broken)[-1]).trained_against == ["heuristic", "random"]
    assert final_files(train(*MIXED, "seed=1", f"out={tmp_path / 'other'}")) != final_files(whole)


@pytest.mark.slow
def test_a_killed_process_resumes_to_the_same_weights(tmp_path):
    command = [sys.executable, "-m", "ludarium_training", "train", *MIXED, "total_steps=6e4", "checkpoint_every=4000"]
    with subprocess.Popen([*command, f"out={tmp_path / 'killed'}"]) as process:
        while len(checkpoints_of(tmp_path / "killed")) < 3 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert read_info(checkpoints_of(tmp_path / "killed")[-1]).steps < 6e4
    resumed = train(f"out={tmp_path / 'killed'}", "resume=true")
    assert final_files(resumed) == final_files(train(*command[4:], f"out={tmp_path / 'whole'}"))


def test_only_the_learners_decisions_count_as_steps(tmp_path):
    def steps_of_one_update(override):
        run = train(*SMALL, "ppo.steps=64", "total_steps=1", override, f"out={tmp_path / override}")
        return int(progress(run)[0]["steps"]) / (32 * 64)

    assert steps_of_one_update("opponents=self") > 0.9
    assert 0.15 < steps_of_one_update("opponents=heuristic") < 0.4


def test_training_leaves_the_global_generators_alone(tmp_path):
    before = torch.get_rng_state(), np.random.get_state()[1].copy(), torch.get_num_threads()  # noqa: NPY002
    ludarium.agent(train(*SMALL, f"out={tmp_path}"), ludarium.game("alea"))
    assert torch.equal(before[0], torch.get_rng_state()) and before[2] == torch.get_num_threads()
    assert (before[1] == np.random.get_state()[1]).all()  # noqa: NPY002


def test_a_run_cannot_be_trained_twice_at_once(trained):
    with FileLock(trained / ".lock"), pytest.raises(ValueError, match="another process"):
        train(f"out={trained}", "resume=true")


def test_a_full_disk_costs_no_checkpoint(trained, tmp_path, monkeypatch):
    run = shutil.copytree(trained, tmp_path / "run")
    before, write = contents(run / "checkpoints"), storage.write_durably

    def full(path, data):
        if path.name == "resume.safetensors":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(storage, "write_durably", full)
        with pytest.raises(OSError, match="No space"):
            train(f"out={run}", "resume=true", "total_steps=3000")
    assert contents(run / "checkpoints") == before
    assert read_info(checkpoints_of(train(f"out={run}", "resume=true"))[-1]).steps >= 3000


def test_resuming_imports_nothing_that_a_stored_run_names(trained, tmp_path):
    run = shutil.copytree(trained, tmp_path / "run")
    stored = json.loads((run / "run.json").read_text())
    stored["config"] |= {"trust": True, "eval": {"against": "a_stranger:make", "games": 4}}
    (run / "run.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match=r"would import a_stranger:make.*trust=true"):
        train(f"out={run}", "resume=true")


def test_init_starts_from_an_agents_network_and_weights(trained, tmp_path):
    overrides = ["experiment=smoke", "progress=false", f"init={trained}", "ppo.learning_rate=0", f"out={tmp_path}"]
    (config,) = compose_jobs(overrides)
    tuned = train(config)
    assert train(config | {"resume": True}) == tuned
    assert final_files(tuned)[0] == final_files(trained)[0]
    assert train(f"out={tmp_path}", f"init={trained}", "resume=true", "total_steps=2500") == tuned


def test_two_runs_in_one_second_get_two_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(time, "strftime", lambda *_: "now")
    assert len({train(*SMALL, "total_steps=1") for _ in range(2)}) == 2


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_every_table_trains_and_is_evaluated(tmp_path, name, players):
    table = [f"game={name}", f"game.num_players={players}"]
    run = train(*table, "experiment=smoke", "total_steps=600", "eval.games=6", "progress=false", f"out={tmp_path}")
    last = progress(run)[-1]
    assert 0 <= float(last["eval/win_share"]) <= 1 and np.isfinite(float(last["train/value_loss"]))


@pytest.mark.slow
@pytest.mark.parametrize("action_features", [True, False])
def test_self_play_learns_to_play_every_seat(tmp_path, action_features):
    overrides = ["total_steps=5e5", "ppo.games=128", f"action_features={action_features}", "eval.games=0"]
    game = ludarium.game("alea")
    learner, other = ludarium.agent(train(*overrides, f"out={tmp_path}"), game, 0), ludarium.agent("random", game, 0)
    batch, seats, wins = ludarium.batch(game, 800), np.arange(800) % 4, np.zeros(4)
    step = batch.reset(deals=range(800))
    while step.active.any():
        step = batch.step(np.where(step.seat == seats, learner.act(batch.view()), other.act(batch.view())))
        wins += np.bincount(seats, step.win_shares[np.arange(800), seats])
    assert (wins / 200 > 0.6).all()


def test_a_versioned_name_trains_as_the_bare_one(tmp_path):
    def naming(suffix):
        others = f"opponents.others=[{{agent:heuristic{suffix},share:0.5}}]"
        return ["experiment=smoke", "eval.games=0", "total_steps=200", f"init=pretrained{suffix}", others]

    bare, versioned = (train(*naming(suffix), f"out={tmp_path / f'run{suffix}'}") for suffix in ("", "-v0"))
    one, other = (read_info(checkpoints_of(run)[-1]) for run in (bare, versioned))
    assert one.model_dump(exclude={"cpu_seconds"}) == other.model_dump(exclude={"cpu_seconds"})
    assert train(*naming("-v0"), "eval.against=heuristic-v0", f"out={bare}", "resume=true") == bare
    assert json.loads((bare / "run.json").read_text())["config"]["eval"]["against"] == "heuristic"


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_gets_a_warning(tmp_path, monkeypatch, number):
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", mock.Mock(side_effect=OSError(number, "no locks")))
    with pytest.warns(UserWarning, match="without locks"):
        assert checkpoints_of(train(*SMALL, "total_steps=1", f"out={tmp_path}"))


def test_the_cpu_trains_beside_a_broken_cuda_driver(tmp_path, monkeypatch):
    broken = mock.Mock(side_effect=RuntimeError("The NVIDIA driver on your system is too old"))
    for name in ("device_count", "is_available", "get_rng_state", "manual_seed_all", "_lazy_init"):
        monkeypatch.setattr(torch.cuda, name, broken)
    assert checkpoints_of(train(*SMALL, "total_steps=1", "device=cpu", f"out={tmp_path}"))


def test_an_opponent_that_plays_an_illegal_action_is_named(tmp_path, monkeypatch):
    source = "class Cheat:\n    def __init__(self, game, seed): pass\n"
    (tmp_path / "cheat.py").write_text(source + "    def act(self, view): return view.action_mask.argmin(axis=1)")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match="the opponent cheat:Cheat chose an illegal action"):
        train(*SMALL, "opponents.others=[{agent:'cheat:Cheat',share:0.5}]", f"out={tmp_path / 'run'}")


def test_an_opponent_that_changes_folder_does_not_move_the_run(tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    source = f"import os, ludarium\ndef make(game, seed):\n    os.chdir({str(tmp_path / 'elsewhere')!r})\n"
    (tmp_path / "wanderer.py").write_text(source + "    return ludarium.agent('random', game, seed)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    train(*SMALL, "total_steps=1", "opponents.others=[{agent:'wanderer:make',share:0.5}]", "out=run")
    assert checkpoints_of(tmp_path / "run") and not list((tmp_path / "elsewhere").iterdir())
