"""The agents in `checkpoints/`."""

import pytest

import ludarium
from ludarium.core.game import engine_of
from ludarium_training import evaluate, train
from ludarium_training.checkpoints import find_checkpoint, read_info
from ludarium_training.files import data_folder

pytest.importorskip("torch")

from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.config import validated
from ludarium_training.learning.run import settled

SHIPPED = data_folder("checkpoints")
FOLDERS = sorted(path.parent for path in SHIPPED.glob("*/checkpoint.json"))
V1_FOLDERS = sorted(path.parent for path in SHIPPED.glob("v1/*/checkpoint.json"))
every_agent = pytest.mark.parametrize(
    ("name", "folder"),
    [("pretrained", folder) for folder in FOLDERS] + [("pretrained-v1", folder) for folder in V1_FOLDERS],
    ids=lambda value: getattr(value, "name", value),
)


def test_every_table_has_both():
    games = ("alea", "cetatea", "aleph")
    tables = {f"{name}-{players}" for name in games for players in engine_of(ludarium.game(name)).definition.players}
    assert {folder.name for folder in FOLDERS} == {folder.name for folder in V1_FOLDERS} == tables


@pytest.mark.filterwarnings("error::UserWarning")
@every_agent
def test_pretrained_names_a_small_agent_that_beats_random_players(name, folder):
    info = read_info(folder)
    result = evaluate(ludarium.game(info.game, **info.options), name, against="random", games=48)
    about = result.agents[name]
    assert result.win_share > 0.7
    assert (about["agent"], about["weights_sha256"]) == (name, info.weights_sha256)
    assert sum(path.stat().st_size for path in folder.iterdir()) < 3_000_000


def assert_made_by(info, experiment):
    config = validated(compose_jobs([f"experiment={experiment}"])[0])
    recorded = validated({"out": None, "resume": False, "progress": True, "kernels": "torch"} | info.config)
    assert settled(config, config.game.make()) == recorded


@every_agent
def test_its_experiment_has_the_config_that_made_it(name, folder):
    assert_made_by(read_info(folder), f"{name}-{folder.name}")


@pytest.mark.parametrize("folder", V1_FOLDERS, ids=lambda folder: folder.name)
def test_version_1_met_none_of_the_opponents_that_score_it(folder):
    info = run = read_info(folder)
    while earlier := run.config["init"]:
        run = read_info(folder := folder / "init")
        assert_made_by(run, earlier.removeprefix("runs/"))
        assert set(run.trained_against) <= set(info.trained_against)
    assert not [name for name in info.trained_against if name.startswith(("heuristic", "search", "pretrained"))]


def test_pretrained_is_no_path_and_can_be_fine_tuned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pretrained").mkdir()
    with pytest.warns(UserWarning, match="network=mlp has no effect"):
        run = train("experiment=smoke", "init=pretrained", "network=mlp", "total_steps=1", "eval.games=0", "out=run")
    assert read_info(find_checkpoint(run)).network == read_info(SHIPPED / "alea-4").network


def test_a_game_with_no_shipped_agent_is_told_which_have_one():
    with pytest.raises(ValueError, match=r"no pretrained agent for auction.* only for .*alea-4"):
        ludarium.agent("pretrained", ludarium.game("auction:DEFINITION"))
