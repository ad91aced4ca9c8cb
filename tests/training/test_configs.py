"""Configs and the command line of `ludarium train`."""

from pathlib import Path

import pytest
import yaml

import ludarium
from ludarium_training.checkpoints import checkpoints_of, read_info
from ludarium_training.cli import main
from ludarium_training.files import data_folder
from ludarium_training.ppo.compose import compose_jobs
from ludarium_training.ppo.config import validated

SMALL = ["experiment=smoke", "network.hidden=[16]", "progress=false", "eval.games=0", "total_steps=300"]
GROUPS = [path for path in sorted(data_folder("configs").glob("*/*.yaml")) if path.stem != "custom"]


def config(*overrides, **options):
    return validated(compose_jobs(overrides, **options)[0])


@pytest.mark.parametrize("path", GROUPS, ids=lambda path: f"{path.parent.name}={path.stem}")
def test_every_packaged_config_fits_the_schema(path):
    assert config(f"{path.parent.name}={path.stem}").game.make().num_actions > 0


def test_numbers_may_be_floats_or_quoted_and_a_schedule_may_be_one_number():
    given = config("total_steps=2e6", "seed='7'", "checkpoint_every='1e3'", "ppo.entropy=0.05", "out=2026")
    assert (given.total_steps, given.seed, given.checkpoint_every) == (2_000_000, 7, 1000)
    assert (given.ppo.entropy, given.out) == ((0.05, 0.05), "2026")


@pytest.mark.parametrize("path", ["runs/Cetății", "my runs/a (1)", r"C:\Users\Ana\run", "a,b", "it's", "runs/seed=1"])
def test_a_path_needs_no_quotes(path):
    assert config(f"out={path}").out == path


def test_a_group_named_on_the_command_line_beats_the_games_own():
    assert config("game=alea-v0", "network=scorer").network["_target_"].endswith("Scorer")


@pytest.mark.parametrize("name", ["alea", "cetatea", "aleph"])
def test_the_plain_tracks_network_reads_the_whole_observation(name):
    given = config(f"game={name}", "experiment=plain")
    assert not given.action_features and given.network["_target_"].endswith(".Mlp")


def test_a_sweep_has_a_folder_for_each_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["train", "game=alea", "-m", "seed=1,2", "out=runs/Cetății", *SMALL]) == 0
    jobs = sorted(Path("runs/Cetății").iterdir())
    assert [job.name for job in jobs] == ["seed=1", "seed=2"]
    assert [read_info(checkpoints_of(job)[-1]).seed for job in jobs] == [1, 2]
    assert ludarium.agent("runs/Cetății/seed=1", ludarium.game("alea"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_config_replaces_the_packaged_one_however_it_was_saved(tmp_path, encoding):
    (folder := tmp_path / "mis configuraciónes" / "ppo").mkdir(parents=True)
    (folder / "alea.yaml").write_bytes('# más\r\ndefaults: [default, _self_]\r\nepochs: "3"\r\n'.encode(encoding))
    assert config("game=alea", config_dir=folder.parent).ppo.epochs == 3


def test_a_run_keeps_its_components_when_their_file_goes(tmp_path):
    path = tmp_path / "seven dice.yaml"
    path.write_text(yaml.safe_dump(ludarium.game("alea").components | {"dice": 7}))
    assert main(["train", *SMALL, f"game.components={path}", f"out={tmp_path / 'run'}"]) == 0
    path.unlink()
    assert main(["train", f"out={tmp_path / 'run'}", "resume=true", "total_steps=900"]) == 0
    assert read_info(checkpoints_of(tmp_path / "run")[-1]).options["components"]["dice"] == 7


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("game=alae", "did you mean 'alea'"),
        ("total_step=5", "did you mean 'total_steps'"),
        ("ppo.epoch=5", "did you mean 'ppo.epochs'"),
        ("+ppo.epoch=5", "did you mean 'epochs'"),
        ("network=mpl", "did you mean 'mlp'"),
        ("game.num_players=6", "the choices are 2, 3, 4, 5"),
        ("game.variant=retial", "did you mean 'retail'"),
        ("total_steps=1.5", "total_steps: must be a valid integer"),
        ("ppo.gae_lambda=2", "ppo.gae_lambda: must be less than or equal to 1"),
        ("ppo.learning_rate=nan", "ppo.learning_rate"),
        ("seed=1,2", "sweep over them with -m"),
        ("alea", "write KEY=VALUE"),
        ("opponents.others=[{agent:random,share:0.6},{agent:heuristic,share:0.5}]", "add up to 1.1"),
        ("opponents.random_kinds=[cards]", "did you mean 'card'"),
        ("eval.against=heuristik", "did you mean 'heuristic'"),
        ("init=no/such/run", "no/such/run"),
        ("device=gpu", "try auto, cpu or cuda"),
        ("network._target_=nowhere.Net", "cannot import nowhere:Net"),
        ("resume=true", "needs out="),
    ],
)
def test_a_mistake_gets_a_short_message_and_writes_nothing(tmp_path, monkeypatch, capsys, override, message):
    monkeypatch.chdir(tmp_path)
    assert main(["train", "experiment=smoke", override]) != 0
    error = capsys.readouterr().err
    assert message in error and len(error) < 500
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("before", ["", "# Cetății\n", "---\n"])
def test_an_experiments_package_line_may_follow_a_comment_or_a_marker(before, tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment" / "mine.yaml").write_text(f"{before}# @package _global_\nseed: 7\n", encoding="utf-8")
    assert config("experiment=mine", config_dir=tmp_path).seed == 7


@pytest.mark.parametrize("text", ["", "seed: 7\n"])
def test_an_experiment_without_a_package_line_is_told_so(text, tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment" / "mine.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match="needs the line '# @package _global_'"):
        config("experiment=mine", config_dir=tmp_path)
