import contextlib
import importlib
import sqlite3
import sys
from collections import Counter

import pytest

import arena_players
import ludarium
from ludarium_training import evaluate, tournament
from ludarium_training.arena import stored_games

A, B, C = (f"{tag}=arena_players:Tagged:{tag}" for tag in "abc")


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_interrupted_tournament_plays_only_the_rest_and_ends_the_same(duel, tmp_path, monkeypatch):
    agents = ["arena_players:Interrupted", "random"]
    monkeypatch.setenv("ARENA_INTERRUPT", "1")
    with pytest.raises(KeyboardInterrupt):
        tournament(duel, agents, games=80, out=tmp_path)
    assert len(list(stored_games(tmp_path))) == 64
    monkeypatch.delenv("ARENA_INTERRUPT")
    resumed = tournament(duel, agents, games=80, out=tmp_path)
    assert len(arena_players.made) == 3
    assert resumed == tournament(duel, agents, games=80)


def test_a_new_agent_plays_only_its_own_games(duel, tmp_path):
    tournament(duel, [A, B], games=8, out=tmp_path)
    arena_players.made.clear()
    grown = tournament(duel, [C, B, A], games=8, out=tmp_path)
    assert Counter(arena_players.made) == {"a": 1, "b": 1, "c": 2}
    assert grown == tournament(duel, [C, B, A], games=8)


def test_more_games_keep_the_whole_chunks_and_list_no_game_twice(duel, tmp_path):
    evaluate(duel, A, "random", games=40, out=tmp_path)
    arena_players.made.clear()
    more = evaluate(duel, A, "random", games=60, out=tmp_path)
    assert len(arena_players.made) == 1
    assert len(list(stored_games(tmp_path))) == 60
    assert more == evaluate(duel, A, "random", games=60)


def test_an_agent_whose_file_or_code_changed_is_not_given_its_old_games(duel, tmp_path, monkeypatch):
    weights, module = tmp_path / "weights", tmp_path / "edited_player.py"
    monkeypatch.syspath_prepend(tmp_path)
    counts = []
    for data, code in (("1", ""), ("1", ""), ("2", ""), ("2", "# edited")):
        weights.write_text(data, encoding="utf-8")
        module.write_text(f"from arena_players import Tagged {code}", encoding="utf-8")
        importlib.invalidate_caches()
        evaluate(duel, f"edited_player:Tagged:{weights}", "random", games=2, out=tmp_path / "out")
        counts.append(len(arena_players.made))
    del sys.modules["edited_player"]
    assert counts == [1, 1, 2, 3]


def test_a_live_agent_always_plays(duel, tmp_path):
    for _ in range(2):
        evaluate(duel, arena_players.Tagged(duel, 0), "random", games=2, out=tmp_path)
    assert len(arena_players.made) == 2


@pytest.fixture
def held(duel, tmp_path):
    tournament(duel, [A, B], games=2, out=tmp_path)
    return tmp_path


def test_a_folder_with_another_tournament_is_refused_and_kept(duel, held):
    before = files_of(held)
    for game, seed, message in (
        (duel, 1, "seed 0, not 1"),
        (ludarium.game("alea"), 0, "num_players 2, not 4"),
        (ludarium.game("alea", num_players=2, variant="retail"), 0, "variant"),
        (ludarium.game("alea", num_players=2, components=duel.components | {"dice": 7}), 0, "other components"),
    ):
        with pytest.raises(ValueError, match=f"holds a tournament with {message}"):
            tournament(game, [A, B], games=2, seed=seed, out=held)
    assert files_of(held) == before


def test_a_report_replaces_no_ones_files(duel, tmp_path):
    (tmp_path / "results.json").write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="left alone"):
        tournament(duel, [A, B], games=2, out=tmp_path)
    with pytest.raises(ValueError, match="is a file"):
        tournament(duel, [A, B], games=2, out=tmp_path / "results.json")
    assert files_of(tmp_path) == {"results.json": b"mine"}


def test_nor_does_it_after_an_evaluation_has_stored_games_among_them(duel, tmp_path):
    (tmp_path / "results.json").write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="left alone"):
        evaluate(duel, A, B, games=2, out=tmp_path)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 3", "format version 3, and this release reads up to 2"),
        ("PRAGMA application_id = 5", "is not a file of stored games"),
        ("DELETE FROM games WHERE number = 0", "is damaged: a chunk has 1 of its 2 games"),
        ("DELETE FROM games", "a chunk has 0 of its 2 games"),
        ("DROP TABLE replies", "no such table: replies"),
        ("ALTER TABLE games DROP COLUMN actions", "no such column: actions"),
        ("DELETE FROM setting WHERE name = 'seed'", "seed: is missing"),
        ("UPDATE setting SET value = '\"2\"' WHERE name = 'num_players'", "num_players: must be a valid integer"),
        ("UPDATE agents SET about = '{}'", r"about\.label: is missing"),
        ("DELETE FROM agents", "agents: a chunk has an id"),
        ("UPDATE chunks SET deals = 'one'", "deals: must be a valid integer"),
        ("UPDATE games SET seed = 0.5", "seed: must be a valid integer"),
        ("UPDATE games SET scores = '[1, 2.5]'", r"scores\.1: must be a valid integer"),
        ("UPDATE games SET scores = '[1]'", "scores: there are not 2"),
        ("UPDATE games SET winners = '[-1]'", r"winners\.0: must be greater"),
        ("UPDATE games SET winners = '[2]'", "winners: there is no seat 2"),
        ("UPDATE games SET winners = '[]'", "winners: "),
        ('UPDATE games SET seats = \'["x", "y"]\'', "seats: they are not"),
        ("UPDATE games SET actions = 'text'", "actions: must be a valid bytes"),
        ("INSERT INTO replies VALUES (1, '[[1, 2]]')", r"counts\.0: "),
        (None, "is damaged"),
    ],
)
def test_a_damaged_or_newer_store_is_refused(duel, held, damage, message):
    path = held / "games.sqlite"
    if damage is None:
        path.write_bytes(path.read_bytes()[:5000])
    else:
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.executescript(damage)
    before = files_of(held)
    with pytest.raises(ValueError, match=rf"games\.sqlite.*{message}"):
        tournament(duel, [A, B], games=2, out=held)
    with pytest.raises(ValueError, match=rf"games\.sqlite.*{message}"):
        list(stored_games(held))
    assert files_of(held) == before
