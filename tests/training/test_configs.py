"""Configs and the command line of `ludarium train`."""

import re
from pathlib import Path

import hydra
import pytest
import yaml
from hydra.core.config_store import ConfigStore

import ludarium
from ludarium_training import train
from ludarium_training.checkpoints import checkpoints_of, read_info
from ludarium_training.cli import main
from ludarium_training.files import data_folder
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.config import validated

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
    assert (given.ppo.entropy, given.out) == ([0.05, 0.05], "2026")


@pytest.mark.parametrize("path", ["runs/Cetății", "my runs/a (1)", r"C:\Users\Ana\run", "a,b", "it's", "runs/seed=1"])
def test_a_path_needs_no_quotes(path):
    assert config(f"out={path}").out == path


def test_nor_do_those_in_a_list():
    names = ["search:100", "runs/Cetății", "007", "a=my:make:x", "heuristic"]
    assert config(f"eval.against=[{', '.join(names)}-v0]").eval.against == names
    jobs = compose_jobs(["eval.against=[a b,007],[c]"], sweep=True)
    assert [job["eval"]["against"] for job in jobs] == [["a b", "007"], ["c"]]
    assert config("eval.against=[old]/run").eval.against == "[old]/run"


def test_a_users_files_that_know_none_of_the_later_keys_go_on(tmp_path):
    later = r"(?m)^ *(- learner|- optional \S+|context|critic|average|nash_conv|workers|kernels|pool_per_game):.*\n"
    (tmp_path / "opponents").mkdir()
    for name in ("train.yaml", "opponents/default.yaml"):
        (tmp_path / name).write_text(re.sub(later, "", (data_folder("configs") / name).read_text("utf-8")), "utf-8")
    assert "learner" not in compose_jobs([], config_dir=tmp_path)[0]
    assert config(config_dir=tmp_path) == config()


def test_a_users_list_and_a_learners_schedule_mean_what_they_say(tmp_path):
    given = users_config(tmp_path, "eval: {against: [007, no, 'search:10']}\nlearner: {kl: [0,05], rate: 010}")
    assert given.eval.against == ["007", "no", "search:10"]
    assert (given.learner["kl"], given.learner["rate"]) == ([0, "05"], 10)  # which MMD then refuses


def test_a_group_that_has_a_default_may_be_deleted():
    assert config("~experiment", "~learner") == config()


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
        ("device=mps", "on the CPU or on CUDA only"),
        ("device=meta", "on the CPU or on CUDA only"),
        ("device=cuda:99", "try auto, cpu or cuda"),
        ("total_steps=500.000", "total_steps: must be written without a point"),
        ("eval={games:1.024}", "eval.games: must be written without a point"),
        ("ppo.learning_rate=[0,003]", "ppo.learning_rate.1: must be a number"),
        ("ppo.clip_range=true", "ppo.clip_range: must be a number"),
        ("eval={against:1.10}", "eval.against: must be text"),
        ("hydra.run.dir=x", "hydra.run.dir would do nothing"),
        ("+hydra.job.env_set.A=1", "out= sets a run's folder"),
        ("hydra/job_logging=disabled", "hydra/job_logging would do nothing"),
        ("~ppo.epoch", "did you mean 'ppo.epochs'"),
        ("+seed=3", "already at 'seed'"),
        ("init=pretrained action_features=false", "action_features=false cannot be obeyed"),
        ("init=pretrained context=true", "reads no context, so context=true cannot be obeyed"),
        ("learner=mdd", "did you mean 'mmd'"),
        ("learner=mmd learner.kl=-1", "learner.kl.0: must be greater than or equal to 0"),
        ("learner=mmd +learner.rate=1", "its keys: kl, magnet_rate"),
        ("learner.kl=1", "unknown config key 'learner.kl'"),
        ("critic=centre", "critic: must be 'own' or 'central'"),
        ("workers=1e6", "too many for this machine"),
        ("eval.nash_conv=true", "eval.nash_conv=true cannot be obeyed"),
        ("game=cetatea game.num_players=2 game.components=mini eval.nash_conv=true network=recurrent", "has a memory"),
        ("workers=0", "workers: must be greater than or equal to 1"),
        ("network=recurrent network.memory=0", "network.memory and network.events must be 1 or more"),
        ("eval.against=[]", "eval.against: must name an agent"),
        ("eval.against=[random,heuristik]", "did you mean 'heuristic'"),
        ("eval.against=[random,a=random,A=heuristic]", "give each a label"),
        ("-m seed=1,1", "give each value once"),
        ("-m eval.against=random,heuristik", "did you mean 'heuristic'"),
        ("-m device=cpu,mps out=sweep", "CUDA only"),
        ("-m device=mps", "CUDA only"),
        ("-m seed=1,2 --cluster nowhere", "luster"),
    ],
)
def test_a_mistake_gets_a_short_message_and_writes_nothing(tmp_path, monkeypatch, capsys, override, message):
    monkeypatch.chdir(tmp_path)
    assert main(["train", "experiment=smoke", *override.split()]) != 0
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


def users_config(folder, text):
    (folder / "mine.yaml").write_text(f"defaults: [train, _self_]\n{text}\n", encoding="utf-8")
    return config(config_dir=folder, config_name="mine")


@pytest.mark.parametrize("path", ["007", "no", "On", "True", "1.10", "1e3", "12:30", "1_000", "0x1f", "2026-01-02"])
def test_a_path_is_the_text_that_was_written(tmp_path, path):
    assert users_config(tmp_path, f"out: {path}").out == config(f"++out={path}").out == path


def test_a_users_numbers_and_flags_mean_what_they_say(tmp_path):
    given = users_config(
        tmp_path,
        """
checkpoint_every: 010
seed: 1_000
bf16: yes
out: runs/${ppo.clip_range}-${network.rate}
ppo: {clip_range: 0.10, value_weight: 20.000, games: 1e2}
network: {out: 010, rate: 1e-3, gain: 1.000, bias: no, name: "no", ratio: 4:3}
""",
    )
    assert (given.checkpoint_every, given.seed, given.bf16, given.out) == (10, 1000, True, "runs/0.1-0.001")
    assert (given.ppo.value_weight, given.ppo.games) == (20, 100)
    arguments = {"out": 10, "rate": 0.001, "gain": 1.0, "bias": False, "name": "no", "ratio": "4:3"}
    assert {key: given.network[key] for key in arguments} == arguments


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("total_steps: 500.000", "total_steps: must be written without a point"),
        ("total_steps: 1:30", "total_steps: must be a valid integer"),
        ("seed: no", "seed: must be a whole number"),
        ("ppo: {clip_range: on}", "ppo.clip_range: must be a number"),
        ("ppo: {entropy: [0,05]}", "ppo.entropy.1: must be a number"),
        ("hydra: {run: {dir: x}}", "hydra.run.dir would do nothing.*out="),
        ("eval: {against: []}", "eval.against: must name an agent"),
        ("seed: 1\nseed: 2", "duplicate key seed"),
        ("seed: ${nothing}", "nothing"),
    ],
)
def test_a_users_file_that_could_be_misread_is_refused_by_its_key(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        users_config(tmp_path, text)


def test_printing_a_sweeps_configs_writes_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["train", "-m", "seed=1,2", "--cfg"]) == 0
    assert [job["seed"] for job in yaml.safe_load_all(capsys.readouterr().out)] == [1, 2]
    assert not list(tmp_path.iterdir())


def test_training_runs_inside_a_users_hydra_app_and_leaves_it_working(tmp_path, monkeypatch):
    (tmp_path / "app.yaml").write_text("rate: 3")
    monkeypatch.setattr(ConfigStore.instance(), "repo", dict(ConfigStore.instance().repo))
    ConfigStore.instance().store("train", {"theirs": 1})
    with hydra.initialize_config_dir(str(tmp_path), job_name="theirs", version_base="1.2"):
        assert checkpoints_of(train(*SMALL, f"out={tmp_path / 'run'}"))
        with pytest.raises(ValueError, match="unknown config key"):
            train("sead=1")
        theirs = hydra.compose("app", return_hydra_config=True)
        assert (theirs.rate, theirs.hydra.job.name, str(theirs.hydra.runtime.version_base)) == (3, "theirs", "1.2")
        assert hydra.compose("train").theirs == 1
