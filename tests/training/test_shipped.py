"""The agents in `checkpoints/`."""

import pytest

import ludarium
from ludarium_training import evaluate
from ludarium_training.checkpoints import read_info
from ludarium_training.files import data_folder

FOLDERS = sorted(path.parent for path in data_folder("checkpoints").glob("*/checkpoint.json"))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_shipped_agent_loads_and_beats_random_players(folder):
    info = read_info(folder)
    game = ludarium.game(info.game, **info.options)
    assert evaluate(game, folder, against="random", games=48).win_share > 0.7
