"""What a resume obeys, what it refuses, and what it leaves alone."""

import hashlib
import json
import shutil

import pytest
import safetensors.torch
import torch

import ludarium
from ludarium_training import train
from ludarium_training.checkpoints import checkpoints_of, find_checkpoint, read_info
from ludarium_training.cli import main
from ludarium_training.learning.compose import compose_jobs

GONE = object()


@pytest.fixture
def run(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "run", ignore=shutil.ignore_patterns(".lock"))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_refused(run, capsys, message, *arguments):
    before = contents(run)
    assert main(["train", f"out={run}", "resume=true", "total_steps=9000", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert contents(run) == before


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("resume=false", "already holds a run; add resume=true"),
        ("seed=5", "seed was 0 and is now 5"),
        ("ppo.epochs=3", "ppo.epochs was 1 and is now 3"),
        ("ppo.entropy.0=0.5", "ppo.entropy was [0.1, 0.0] and is now [0.5, 0.0]"),
        ("~network.hidden", "network.hidden was [16] and is now nothing"),
        ("experiment=plain", "action_features was True and is now False"),
        ("experiment=pretrained-alea-2", "game.num_players was 4 and is now 2"),
        ("opponents=heuristic", "opponents.heuristic was 0.0 and is now 1.0"),
        ("eval.against=heuristik", "did you mean 'heuristic'"),
    ],
)
def test_a_change_is_refused(run, capsys, override, message):
    assert_refused(run, capsys, message, override)


@pytest.mark.parametrize(
    ("name", "text", "arguments", "message"),
    [
        ("ppo/alea.yaml", "defaults: [default, _self_]\nepochs: 2", [], "ppo.epochs was 1 and is now 2"),
        ("mine.yaml", "defaults: [train, _self_]\nseed: 4", ["-cn", "mine"], "seed was 0 and is now 4"),
        ("experiment/a.yaml", "# @package _global_\nppo: {games: 512}", ["experiment=a"], "ppo.games was 32"),
        ("experiment/b.yaml", "# @package _global_\ndefaults: [override /network: mlp]", ["experiment=b"], "hidden"),
    ],
)
def test_a_change_in_a_users_file_is_refused_even_to_the_default(run, tmp_path, capsys, name, text, arguments, message):
    write(tmp_path / "configs", name, text)
    assert_refused(run, capsys, message, "-cd", str(tmp_path / "configs"), *arguments)


def test_a_file_is_obeyed_in_what_may_change_and_says_nothing_of_the_rest(run, tmp_path):
    write(tmp_path / "configs", "experiment/longer.yaml", "# @package _global_\ntotal_steps: 5000\neval: {games: 8}")
    overrides = [f"out={run}", "resume=true", "game=alea", "experiment=longer"]
    (job,) = compose_jobs(overrides, config_dir=tmp_path / "configs")
    assert (job["total_steps"], job["eval"]["games"], job["ppo"]["games"]) == (5000, 8, 32)


def test_the_runs_own_game_decides_which_of_a_users_files_apply(tmp_path, capsys):
    run = train("game=cetatea", "experiment=smoke", "total_steps=1", "eval.games=0", f"out={tmp_path / 'run'}")
    write(tmp_path / "configs", "network/cetatea.yaml", "_target_: ludarium_training.ppo.network.Mlp")
    assert_refused(run, capsys, "network._target_ was", "-cd", str(tmp_path / "configs"))


def test_a_fine_tuned_run_refuses_another_network(trained, tmp_path, capsys):
    run = train("experiment=smoke", f"init={trained}", "total_steps=1", "eval.games=0", f"out={tmp_path}")
    assert_refused(run, capsys, "network.hidden was [16] and is now [8]", "network.hidden=[8]")
    assert_refused(run, capsys, "action_features=false cannot be obeyed", f"init={trained}", "experiment=plain")


def test_what_the_user_keeps_among_the_checkpoints_is_left_alone(run):
    latest = checkpoints_of(run)[-1]
    names = ["step_best", f"{latest.name}.bak", f"{latest.name} (copy)", "step_9", ".step_mine.partial"]
    copies = [shutil.copytree(latest, latest.with_name(name)) for name in names]
    latest.with_name("step_999999999999").mkdir()
    latest.with_name("step_999999999998").write_text("a note")
    before = [contents(copy) for copy in copies]
    assert find_checkpoint(run) == latest
    train(f"out={run}", "resume=true", "total_steps=2500", "eval.games=0")
    assert read_info(find_checkpoint(run)).steps >= 2500
    assert [contents(copy) for copy in copies] == before
    assert ludarium.agent(copies[0], ludarium.game("alea"))


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("run.json", "config", GONE),
        ("run.json", "config.game.num_players", GONE),
        ("run.json", "config.opponents.ramp", GONE),
        ("run.json", "config.ppo", 3),
        ("run.json", "config.ppo.entropy", 0.1),
        ("run.json", "config.seed", "0"),
        ("run.json", "config.bf16", 0),
        ("run.json", "config.eval.against", 5),
        ("run.json", "version", True),
        ("resume.json", "updates", GONE),
        ("resume.json", "updates", "4"),
        ("resume.json", "updates", -1),
        ("resume.json", "sha256", None),
        ("checkpoint.json", "steps", 2.5),
    ],
)
def test_a_missing_key_or_a_wrong_type_is_named_with_its_file(run, capsys, name, key, value):
    path = (run if name == "run.json" else find_checkpoint(run)) / name
    node = document = json.loads(path.read_text())
    *sections, last = key.split(".")
    for section in sections:
        node = node[section]
    node[last] = value
    if value is GONE:
        del node[last]
    path.write_text(json.dumps(document))
    assert_refused(run, capsys, f"{name} is damaged: {key}: ")


def rewrite(folder, name, change, info_name, key):
    """Changes a file of tensors, and the hash that vouches for it."""
    tensors = safetensors.torch.load((folder / name).read_bytes())
    change(tensors)
    (folder / name).write_bytes(data := safetensors.torch.save(tensors))
    info = json.loads((folder / info_name).read_text())
    (folder / info_name).write_text(json.dumps(info | {key: hashlib.sha256(data).hexdigest()}))


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("tables/numbers", None),
        ("tables/history", torch.Tensor.float),
        ("tables/lengths", lambda lengths: lengths + 1000),
        ("tables/players", lambda players: players + 9),
        ("tables/explorers", lambda explorers: explorers[1:].clone()),
        ("pool/0/value.bias", None),
        ("optimizer/0/mean", None),
        ("optimizer/0/square", lambda square: square + torch.inf),
    ],
)
def test_a_tensor_that_does_not_fit_is_named(run, capsys, key, change):
    def damage(tensors):
        found = tensors.pop(key)
        tensors |= {key: change(found)} if change else {}

    rewrite(find_checkpoint(run), "resume.safetensors", damage, "resume.json", "sha256")
    assert_refused(run, capsys, f"resume.safetensors is damaged: {key}: ")


def test_weights_that_had_diverged_are_neither_resumed_nor_played(run, capsys):
    def spoil(weights):
        weights["value.bias"] *= torch.nan

    rewrite(find_checkpoint(run), "weights.safetensors", spoil, "checkpoint.json", "weights_sha256")
    assert_refused(run, capsys, "had diverged: value.bias is not finite")
    with pytest.raises(ValueError, match="had diverged"):
        ludarium.agent(run, ludarium.game("alea"))
