"""Protocol 2, with a few games in place of its thousands."""

import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import arena_players
import ludarium
from ludarium_training import benchmark, benchmarking, train
from ludarium_training.arena import stored_games
from ludarium_training.arena.statistics.pooling import over_seeds, worst_of
from ludarium_training.checkpoints import find_checkpoint, read_info, shipped_checkpoint
from ludarium_training.cli import main

pytest.importorskip("torch")

SECOND = benchmarking.PROTOCOLS[2]
COLUMNS = ("heuristic", "search:1", "pretrained-v1", "heuristic on test")
TINY = ["experiment=smoke", "game.num_players=2", "total_steps=100", "eval.games=0", "progress=false"]
COMMAND = ["benchmark", "alea", "--players", "2", "--protocol", "2"]


@pytest.fixture(autouse=True)
def _short(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    table = ("alea-v0", 2)
    monkeypatch.setitem(
        benchmarking.PROTOCOLS, 2, benchmarking.Protocol(COLUMNS, {table: (6, 2, 4, 8)}, {table: (4,) * 4})
    )


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    for seed in (1, 2):
        train(*TINY, f"seed={seed}", f"out={folder / f'seed={seed}'}")
    return folder


def test_it_has_whole_deals_at_every_table_and_the_page_lists_them():
    page = (Path(__file__).parents[2] / "docs" / "benchmark.md").read_text(encoding="utf-8")
    assert SECOND.opponents == ("heuristic", "search:100", "pretrained-v1", "heuristic on test")
    assert set(SECOND.games) == set(SECOND.quick) == set(benchmarking.PROTOCOLS[1].games)
    for (name, players), counts in SECOND.games.items():
        assert not any(games % players for games in counts + SECOND.quick[name, players])
        assert f"| {name} for {players} | {' | '.join(f'{games:,}' for games in counts)} |" in page


def test_a_sweep_is_the_mean_of_its_runs_with_an_interval_over_them(duel, sweep):
    result = benchmark(duel, f"ours={sweep}", protocol=2)
    alone = benchmark(duel, sweep / "seed=2", protocol=2)
    assert list(result.seeds) == ["ours/seed=1", "ours/seed=2"] and not alone.seeds
    assert [one.games for one in result.results.values()] == [12, 4, 8, 16]
    for name in COLUMNS:
        seeds = [results[name] for results in result.seeds.values()]
        assert seeds[1].mean_score == alone.results[name].mean_score != seeds[0].mean_score
        mean = over_seeds([one.mean_score for one in seeds], [one.score_interval for one in seeds])
        assert (result.results[name].mean_score, result.results[name].score_interval) == mean
    assert "ours & assisted, not trained against heuristic, mean of 2 seeds & " in result.row


def test_the_saved_command_gives_the_saved_result_again(sweep, capsys):
    assert main([*COMMAND, str(sweep), "--quick", "--out", "first"]) == 0
    saved, printed = json.loads(Path("first/benchmark.json").read_text(encoding="utf-8")), capsys.readouterr().out
    assert (saved["version"], saved["quick"], saved["results"]["heuristic"]["games"]) == (2, True, 4)
    assert "not for publication" in printed.splitlines()[0]
    assert "not for publication" in Path("first/row.tex").read_text(encoding="utf-8")
    assert main([*shlex.split(saved["command"])[1:], "--json", "--out", "again"]) == 0
    assert json.loads(capsys.readouterr().out) == saved


def test_each_form_has_its_own_deals_and_its_own_folder(duel):
    full, _ = (benchmark(duel, "random", protocol=2, quick=quick, out=str(quick)) for quick in (False, True))
    assert not {game.seed for game in stored_games("False")} & {game.seed for game in stored_games("True")}
    assert "publication" not in str(full) and benchmark(duel, "random", protocol=2, out="False") == full
    with pytest.raises(ValueError, match="holds the result of protocol 2, quick"):
        benchmark(duel, "random", protocol=2, out="True")
    with pytest.raises(ValueError, match="protocol 1 has no quick form"):
        benchmark(duel, "random", quick=True)


def test_the_last_column_is_played_on_the_test_boards_whatever_the_folder_holds(duel):
    Path("test").write_text("version: 1", encoding="utf-8")
    shutil.copytree(shipped_checkpoint(duel), "pretrained-v1")
    results = benchmark(duel, "random", protocol=2).results
    assert results["heuristic on test"].setting["options"]["components"]["generated"] == "test"
    weights = read_info(shipped_checkpoint(duel, "pretrained-v1")).weights_sha256
    assert results["pretrained-v1"].agents["pretrained-v1"]["weights_sha256"] == weights


def test_the_headline_is_the_worst_on_the_default_boards(duel):
    result = benchmark(duel, "arena_players:OnlyDefault:weak", protocol=2)
    shares = {name: one.win_share for name, one in result.results.items()}
    assert shares.pop("heuristic on test") == 0 < max(shares.values())
    assert result.headline.win_share == min(shares.values()) == shares[result.headline.against]


@pytest.mark.parametrize("seeds", [1, 3])
def test_the_headlines_interval_covers_the_worst_true_share_when_all_are_equal(seeds):
    rng, covered = np.random.default_rng(0), []
    for _ in range(1000):
        drawn = rng.normal(0.5, 0.01, (3, seeds))
        if seeds == 1:
            values, intervals = drawn[:, 0], np.add.outer(drawn[:, 0], [-0.0196, 0.0196])
        else:
            values, intervals = zip(*(over_seeds(row, np.c_[row, row]) for row in drawn), strict=True)
        low, high = worst_of(values, intervals, seeds)[1]
        covered.append(low <= 0.5 <= high)
    assert 0.96 <= np.mean(covered) <= 0.99  # the three upper limits as they are would give 0.927


@pytest.mark.parametrize(
    ("setting", "marked"),
    [
        ("seed=0", []),
        ("game.components=train", []),
        ("game.components=test", ["heuristic on test"]),
        ("opponents=heuristic", ["heuristic", "heuristic on test"]),
        ("opponents.others=[{agent: 'rival=search:2', share: 0.01}]", ["search:1"]),
        ("opponents.others=[{agent: pretrained, share: 0.5}]", []),
        ("opponents.others=[{agent: pretrained-v1, share: 0.5}]", ["pretrained-v1"]),
        ("opponents.others=[{agent: copied, share: 0.5}]", ["pretrained-v1"]),
        ("init=pretrained-v1", ["pretrained-v1"]),
    ],
)
def test_what_it_trained_on_is_marked(duel, setting, marked):
    shutil.copytree(shipped_checkpoint(duel, "pretrained-v1"), "copied")
    result = benchmark(duel, train(*TINY, setting, "out=run"), protocol=2, quick=True)
    assert result.trained_on == {name: name in marked for name in COLUMNS}
    assert result.row.count("{*}") == len(marked) and all(f"  {name} *  " in str(result) for name in marked)


def test_one_test_board_given_as_a_set_is_marked(duel):
    board = ludarium.game("alea", num_players=2, components="test").new_state(0).components
    config = read_info(find_checkpoint(train(*TINY, "out=first"))).config | {"out": "run", "resume": False}
    config["game"]["components"] = board
    assert benchmark(duel, train(config | {"progress": False}), protocol=2).trained_on["heuristic on test"]


def test_an_agent_that_states_nothing_is_not_taken_for_unseen(duel):
    live = arena_players.Plain(duel, 0)
    assert set(benchmark(duel, live, protocol=2).trained_on.values()) == {None}
    live.trained_against = ["search:100"]
    assert list(benchmark(duel, live, protocol=2).trained_on.values()) == [False, True, False, None]
    live.trained_on = ["default"]
    assert benchmark(duel, live, protocol=2).trained_on["heuristic on test"] is False


@pytest.mark.parametrize(("how", "cause"), [("unmade", "cannot be made for those boards"), ("raises", "other boards")])
def test_an_agent_for_one_board_keeps_its_headline(duel, how, cause):
    result = benchmark(duel, f"arena_players:OnlyDefault:{how}", protocol=2)
    assert list(result.results) == list(COLUMNS[:3]) and cause in result.failures["heuristic on test"]
    assert cause in str(result) and result.row.endswith("& n/a \\\\\n")


def test_runs_that_differ_in_more_than_the_seed_are_not_pooled(duel, sweep):
    shutil.copytree(sweep, "mixed")
    shutil.copytree(sweep / "seed=1", "mixed/twin")
    with pytest.raises(ValueError, match="mixed/twin is not another seed"):
        benchmark(duel, "mixed", protocol=2, out="result")
    shutil.rmtree("mixed/twin")
    train(*TINY, "seed=3", "ppo.epochs=2", "out=mixed/wider")
    with pytest.raises(ValueError, match="mixed/wider is not another seed"):
        benchmark(duel, "mixed", protocol=2, out="result")
    assert not Path("result").exists()
