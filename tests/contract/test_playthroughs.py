"""The rules, observations, action numbers and names, events, results and heuristics are those that were recorded."""

import json
import shutil

import pytest

import ludarium
from contract import playthroughs
from contract.contract_tables import every_game, every_table


@every_table
@pytest.mark.parametrize("agent", playthroughs.AGENTS)
def test_seeded_games_are_as_recorded(table, agent):
    playthroughs.assert_as_recorded(table.game(), agent)


@every_game
def test_new_kinds_of_event_come_after_the_recorded_ones(name):
    game = ludarium.game(name)
    kinds = playthroughs.recorded()[f"{game.id} events"]["kinds"]
    assert playthroughs.event_kinds(game)[: len(kinds)] == kinds


@pytest.fixture
def copied(tmp_path, monkeypatch):
    """A table and an agent, whose record the test may change."""
    monkeypatch.setattr(playthroughs, "RECORD", shutil.copy(playthroughs.RECORD, tmp_path / "record.json"))
    monkeypatch.setattr(playthroughs, "TRANSCRIPTS", shutil.copytree(playthroughs.TRANSCRIPTS, tmp_path / "texts"))
    return ludarium.game("cetatea", num_players=2), "heuristic"


def test_the_recorder_adds_what_is_missing_and_overwrites_nothing(copied):
    original, entries = playthroughs.RECORD.read_bytes(), playthroughs.recorded()
    del entries[playthroughs.key(*copied)]["winners"]
    playthroughs.RECORD.write_text(json.dumps(entries), encoding="utf-8")
    playthroughs.record([copied])
    assert playthroughs.RECORD.read_bytes() == original

    entries[playthroughs.key(*copied)]["events"] = "0" * 12
    playthroughs.RECORD.write_text(json.dumps(entries), encoding="utf-8")
    with pytest.raises(SystemExit, match="heuristic: events"):
        playthroughs.record([copied])
    assert playthroughs.recorded() == entries


def test_a_failure_shows_the_first_line_that_differs(copied):
    path = playthroughs.transcript_file(*copied)
    lines = path.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join([*lines[:20], "another line", "and one more", *lines[22:]]), encoding="utf-8")
    with pytest.raises(AssertionError) as failure:
        playthroughs.assert_as_recorded(*copied)
    assert f"line 21\n  recorded: another line\n  played:   {lines[20]}\n" in str(failure.value)
