"""What an agent's games are stored under."""

import json
from pathlib import Path

import pytest

import arena_players
import ludarium
from ludarium_training import evaluate
from ludarium_training.arena.entrants import enter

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
