"""The benchmark's protocol, with a few games in place of its thousands."""

import json
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ludarium
from ludarium.core.registry import game_ids
from ludarium_training import benchmark, benchmarking, evaluate
from ludarium_training.arena import stored_games
from ludarium_training.arena.play.entrants import enter
from ludarium_training.checkpoints import read_info, shipped_checkpoint
from ludarium_training.cli import main

pytest.importorskip("torch")


FIRST = benchmarking.PROTOCOLS[1]


def shorten(monkeypatch, games):
    protocol = benchmarking.Protocol(tuple(games), FIRST.games | {("alea-v0", 4): tuple(games.values())})
    monkeypatch.setitem(benchmarking.PROTOCOLS, 1, protocol)


@pytest.fixture
def short(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shorten(monkeypatch, {"random": 4, "heuristic": 12, "pretrained": 8})


def test_the_protocol_has_whole_deals_at_every_table():
    ours = [name for name in game_ids() if name.split("-")[0] in ("alea", "cetatea", "aleph")]
    tables = {(name, players) for name in ours for players in ludarium.game(name)._engine.definition.players}
    assert set(FIRST.games) == tables and len(tables) == 8
    for (_, players), counts in FIRST.games.items():
        assert len(counts) == len(FIRST.opponents) and not any(games % players for games in counts)


def test_the_saved_command_gives_the_saved_result_again(short, tmp_path, capsys):
    assert main(["benchmark", "alea", "pretrained", "--greedy"]) == 0
    (folder,) = (tmp_path / "runs").iterdir()
    saved, printed = json.loads((folder / "benchmark.json").read_text()), capsys.readouterr().out
    assert (folder / "row.tex").read_text() in printed
    assert [result["games"] for result in saved["results"].values()] == [4, 12, 8]
    assert [about["greedy"] for about in saved["results"]["pretrained"]["agents"].values()] == [True, False]
    assert main([*shlex.split(saved["command"])[1:], "--json", "--out", "again"]) == 0
    assert json.loads(capsys.readouterr().out) == saved


def test_its_deals_are_not_those_of_an_evaluation(short):
    benchmark("alea", "random", out="benchmark")
    for seed in (0, 1):
        evaluate("alea", "random", "random", games=12, seed=seed, out=f"eval{seed}")
    ours, *others = ({game.seed for game in stored_games(folder)} for folder in ("benchmark", "eval0", "eval1"))
    assert len(ours) == 3 and not ours & set.union(*others)


def test_a_name_stays_text_in_the_row(short):
    assert benchmark("alea", "50% & $x_1$=random").row.splitlines()[1].startswith(r"50\% \& \$x\_1\$ & unknown & ")


def test_another_agents_result_is_not_replaced(short, tmp_path):
    first = benchmark("alea", "random", out="result")
    assert benchmark("alea", "random", out="result") == first
    with pytest.raises(ValueError, match="holds the result of another agent"):
        benchmark("alea", "heuristic", out="result")
    assert json.loads((tmp_path / "result" / "benchmark.json").read_text())["agent"] == "random"


@pytest.mark.parametrize(
    ("options", "protocol", "message"),
    [({"variant": "retail"}, 1, "no variant"), ({"reward": "rank"}, 1, "default"), ({}, 3, "one of 1, 2, not 3")],
)
def test_only_the_protocols_own_tables_are_played(options, protocol, message):
    with pytest.raises(ValueError, match=message):
        benchmark(ludarium.game("alea", **options), "random", protocol=protocol)


def test_a_refused_command_leaves_no_folder(short, tmp_path):
    assert main(["benchmark", "alea", "nobody"]) == 1
    assert main(["benchmark", "alea", "random", "--protocol", "9", "--out", "deep/result"]) == 1
    assert main(["benchmark", "alea", "arena_players:Raises"]) == 1
    assert not list(tmp_path.iterdir())


def test_the_opponents_are_not_looked_for_on_the_disk(short, monkeypatch):
    shorten(monkeypatch, {"search:1": 4})
    expected = benchmark("alea", "random")
    shutil.copytree(shipped_checkpoint(ludarium.game("alea")), "search:1")
    assert benchmark("alea", "random") == expected


def test_a_damaged_result_is_not_replaced(short, tmp_path):
    (tmp_path / "benchmark.json").write_text('{"format": "ludarium-benchmark", "version": 1, "agent_id": 7}')
    with pytest.raises(ValueError, match=r"benchmark\.json is damaged: agent_id"):
        benchmark("alea", "random", out=tmp_path)


def test_games_against_a_slow_opponent_are_cut_finely_enough_to_share_out(short, monkeypatch, tmp_path):
    shorten(monkeypatch, {"random": 20, "arena_players:Plain": 20})
    monkeypatch.setattr(benchmarking, "SEARCH_CHUNKS", 3)
    benchmark("alea", "heuristic", out="result")
    with closing(sqlite3.connect(tmp_path / "result" / "games.sqlite")) as database:
        chunks = database.execute("SELECT first_deal, deals FROM chunks ORDER BY id").fetchall()
    assert chunks == [(0, 5), (0, 2), (2, 2), (4, 1)]


def test_search_is_the_protocols_one_slow_opponent():
    entrants = (enter(name, ludarium.game("alea"), greedy=False, trust=False) for name in FIRST.opponents)
    assert [entrant.may_be_slow for entrant in entrants] == [False, False, True, False]


def test_the_page_lists_the_protocol():
    page = (Path(__file__).parents[2] / "docs" / "benchmark.md").read_text(encoding="utf-8")
    assert " | ".join(f"`{name}`" for name in FIRST.opponents) in page
    for (name, players), counts in FIRST.games.items():
        assert f"| {name} for {players} | {' | '.join(f'{games:,}' for games in counts)} |" in page


def test_the_shipped_weights_are_those_of_protocol_1():
    """Other weights under the name `pretrained` would change every published result against it."""
    pinned = json.loads(Path(__file__).with_name("protocol_1_weights.json").read_text(encoding="utf-8"))
    games = [ludarium.game(name, num_players=players) for name, players in FIRST.games]
    assert {f"{g.id} for {g.num_players}": read_info(shipped_checkpoint(g)).weights_sha256 for g in games} == pinned
