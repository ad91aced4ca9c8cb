"""Generated sets on the command line."""

import json

import pytest
import yaml

import ludarium
from ludarium_training.cli import main


def test_info_prints_a_generated_set_as_a_file(capsys):
    assert main(["info", "aleph", "--components", "train"]) == 0
    assert yaml.safe_load(capsys.readouterr().out) == ludarium.generate("aleph", 0)
    assert main(["info", "aleph", "--components", "test", "--set", "7"]) == 0
    text = capsys.readouterr().out
    assert "seed 1000007" in text and yaml.safe_load(text) == ludarium.generate("aleph", 1_000_007)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--components test --set 100", "from 0 to 99"),
        ("--components test --set -1", "from 0 to 99"),
        ("--set 1", "0 to 0"),
    ],
)
def test_info_refuses_a_set_that_is_not_there(capsys, arguments, message):
    assert main(["info", "alea", *arguments.split()]) != 0
    assert message in capsys.readouterr().err


def test_info_says_where_the_contexts_blocks_lie(capsys):
    assert main(["info", "cetatea", "--json"]) == 0
    span, game = json.loads(capsys.readouterr().out)["context"]["points"], ludarium.game("cetatea")
    shown = game.new_state(0).view().context[0, span["start"] : span["stop"]]
    assert list(16 * shown) == list(game.components["points"].values())
