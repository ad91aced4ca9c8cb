"""Agents by name."""

from dataclasses import replace

import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game
from ludarium.agents.lookup import split_label

GAME = ludarium.game("alea")


@every_game
@pytest.mark.parametrize("agent_name", ["random", "heuristic"])
def test_one_seed_gives_the_same_games_and_another_gives_others(name, agent_name):
    game = ludarium.game(name)

    def actions(seed):
        batch, agent = ludarium.batch(game, 8), ludarium.agent(agent_name, game, seed)
        step, chosen = batch.reset(deals=range(8)), []
        while step.active.any():
            chosen.append(agent.act(batch.view()).tolist())
            step = batch.step(chosen[-1])
        return chosen

    assert actions(0) == actions(0) != actions(1)


def test_random_is_uniform_over_the_legal_actions():
    batch, legal = ludarium.batch(GAME, 4000), GAME.new_state(0).legal_actions()
    batch.reset(deals=[0] * 4000)
    actions, counts = np.unique(ludarium.agent("random", GAME, 0).act(batch.view()), return_counts=True)
    assert actions.tolist() == legal
    assert abs(counts - counts.mean()).max() < 4 * np.sqrt(counts.mean())


@pytest.fixture
def _module(tmp_path, monkeypatch):
    source = """
class Mine:
    def __init__(self, *arguments):
        self.arguments = arguments
    def act(self, view):
        return view.action_mask.argmax(axis=1)
def nothing(game, seed):
    return 7
"""
    (tmp_path / "agents_of_mine.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.usefixtures("_module")
@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("agents_of_mine:Mine", ()),
        ("best=agents_of_mine:Mine", ()),
        ("agents_of_mine:Mine:depth=2", ("depth=2",)),
        ("best=agents_of_mine:Mine:C:\\runs\\a", ("C:\\runs\\a",)),
    ],
)
def test_a_factory_gets_the_game_the_seed_and_its_argument(name, rest):
    assert ludarium.agent(name, GAME, seed=3).arguments == (GAME, 3, *rest)


@pytest.mark.usefixtures("_module")
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("heuristics", "did you mean 'heuristic'"),
        ("", "the choices are random, heuristic"),
        ("runs/none", "no checkpoint or run at runs/none"),
        ("no_such_module:make", "cannot import"),
        ("agents_of_mine:missing", "has no 'missing'"),
        ("agents_of_mine:nothing", "no act"),
        ("math:pi", "not a function"),
        (3, "text or a path"),
    ],
)
def test_a_wrong_name_is_explained(name, message):
    with pytest.raises(ValueError, match=message):
        ludarium.agent(name, GAME)


def test_a_path_that_exists_is_not_split_into_a_label(tmp_path):
    (run := tmp_path / "seed=1").mkdir()
    assert split_label(run) == (str(run), str(run))
    assert split_label(f"mine={run}") == ("mine", str(run))


def test_an_agent_refuses_another_game():
    with pytest.raises(ValueError, match="cannot play"):
        ludarium.agent("heuristic", GAME).act(ludarium.game("aleph").new_state(0).view())


@pytest.mark.parametrize(
    ("text", "cause"), [('{"version": 2}', "version 2"), ('{"version": 1}', "no '4'"), ("[", "Expecting")]
)
def test_a_damaged_or_newer_file_of_constants_is_refused(text, cause, tmp_path):
    (path := tmp_path / "bot.json").write_text(text, encoding="utf-8")
    game = ludarium.Game(replace(GAME._engine.definition, bot=replace(GAME._engine.definition.bot, constants=path)))
    with pytest.raises(ValueError, match=rf"bot\.json .*{cause}"):
        ludarium.agent("heuristic", game)
