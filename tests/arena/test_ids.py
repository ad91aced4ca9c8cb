"""What an agent's games are stored under."""

import json
import shutil
from pathlib import Path

import pytest

import arena_players
import ludarium
from ludarium.agents.lookup import resolved
from ludarium_training import evaluate, tournament
from ludarium_training.arena import stored_games
from ludarium_training.arena.play import running
from ludarium_training.arena.play.entrants import enter
from ludarium_training.checkpoints import shipped_checkpoint

IDS = json.loads(Path(__file__).with_name("frozen_ids.json").read_text(encoding="utf-8"))
"""As release 0.1.0 gave them."""


@pytest.mark.parametrize("table", IDS)
def test_frozen_agents_keep_their_ids(table, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr(ludarium, "__version__", "9.9.9")
    name, _, players = table.split()
    game = ludarium.game(name, num_players=int(players))
    assert {agent: enter(agent, game, greedy=False, trust=False).id for agent in IDS[table]} == IDS[table]


def test_a_new_version_plays_no_stored_game_again(duel, tmp_path, monkeypatch):
    evaluate(duel, "arena_players:Tagged", "random", games=2, out=tmp_path)
    monkeypatch.setattr(ludarium, "__version__", "9.9.9")
    evaluate(duel, "arena_players:Tagged", "random", games=2, out=tmp_path)
    assert len(arena_players.made) == 1


@pytest.mark.parametrize("name", ["heuristic", "pretrained"])
def test_version_0_is_the_bare_name(duel, name, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    Path(f"{name}-v0").mkdir()  # a plain folder shadows nothing
    assert (resolved(f"{name}-v0"), resolved(f"old={name}-v0")) == (name, f"old={name}")
    bare = evaluate(duel, name, "random", games=2, out="games")
    assert evaluate(duel, f"{name}-v0", "random", games=2, out="games") == bare
    assert len(list(stored_games("games"))) == 2
    with pytest.raises(ValueError, match=f"unknown version '{name}-v7'.* has {name}-v0"):
        ludarium.agent(f"{name}-v7", duel)


@pytest.mark.parametrize("name", ["heuristic-v0", "pretrained-v1"])
def test_a_checkpoint_named_like_a_version_stays_that_checkpoint(duel, name, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(shipped_checkpoint(duel), name)
    assert resolved(name) == name
    assert evaluate(duel, name, "random", games=2).agents[name]["track"] == "assisted"


def test_an_arena_of_the_first_release_resumes_without_playing(duel, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(shutil.copytree(Path(__file__).parents[1] / "formats" / "0.1.0", tmp_path / "files"))
    monkeypatch.setattr(running, "play", None)
    result = tournament(duel, ["heuristic-v0", "random", "runs/alea"], games=2, out="arena")
    assert result.games == len(list(stored_games("arena"))) == 6
