import functools
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import types
from pathlib import Path

import pytest

import arena_players
from ludarium.agents.search import SearchAgent
from ludarium_training import evaluate, tournament
from ludarium_training.arena import stored_games
from ludarium_training.arena.play import running, workers


def games_in(folder):
    return sorted(stored_games(folder))


def test_workers_give_the_results_of_one_process_though_one_is_killed(duel, tmp_path, monkeypatch):
    """One agent also fails, and one exists only in this process."""
    monkeypatch.setitem(sys.modules, "only_here", types.SimpleNamespace(make=arena_players.Plain))
    agents = [f"arena_players:Killed:{tmp_path}", "random", "only_here:make", "arena_players:Raises"]
    with pytest.warns(UserWarning, match="withdrawn"):
        alone = tournament(duel, agents, games=140, workers=1, out=tmp_path / "alone")
    (tmp_path / "fuse").touch()
    monkeypatch.setattr(arena_players.Killed, "before", arena_players.Plain.before)  # spares this process
    with pytest.warns(UserWarning) as warned:  # noqa: PT030
        together = tournament(duel, agents, games=140, workers=2, out=tmp_path / "together")
    assert any("cannot make agent only_here:make" in str(warning.message) for warning in warned)
    assert not (tmp_path / "fuse").exists()
    assert together == alone
    assert games_in(tmp_path / "together") == games_in(tmp_path / "alone")


def test_by_default_cores_are_used_only_when_the_work_pays_for_them(duel, monkeypatch):
    class HiredError(Exception):
        pass

    def hire(size):
        raise HiredError(size)

    clock = iter(range(10**6))
    monkeypatch.setattr(running, "time", types.SimpleNamespace(perf_counter=lambda: 2 * next(clock)))
    monkeypatch.setattr(running, "cores", lambda: 8)
    monkeypatch.setattr(running, "LocalWorkers", hire)
    assert evaluate(duel, "random", "random", games=600).games == 600
    with pytest.raises(HiredError, match="8"):
        evaluate(duel, "random", "random", games=100_000)


def test_a_search_takes_the_free_cores_and_plays_the_same_games(duel, tmp_path, monkeypatch):
    threads, act = [], SearchAgent.act
    monkeypatch.setattr(SearchAgent, "act", lambda self, view: threads.append(self.threads) or act(self, view))
    monkeypatch.setattr(running, "cores", lambda: 3)
    for most, name in ((1, "alone"), (None, "together")):
        evaluate(duel, "search:8", "heuristic", games=8, workers=most, out=tmp_path / name)
    assert set(threads) == {1, 3}
    assert games_in(tmp_path / "together") == games_in(tmp_path / "alone")


def test_a_worker_borrows_only_the_cores_that_no_other_uses(monkeypatch):
    monkeypatch.setattr(workers, "_cores", cores := threading.Semaphore(4))
    with cores, cores:
        with workers._free_cores() as first, workers._free_cores() as second:
            assert (first, second) == (3, 1)
        with workers._free_cores() as later:
            assert later == 3


def test_a_daemonic_process_plays_the_games_itself(duel, monkeypatch):
    expected = evaluate(duel, "random", "random", games=4)
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with pytest.warns(UserWarning, match="plays all the games itself"):
        assert evaluate(duel, "random", "random", games=4, workers=2) == expected


@pytest.mark.slow
def test_it_does_so_in_a_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(evaluate, ("alea", "random", "random", 8), {"workers": 2}).games == 8


@pytest.mark.slow
def test_workers_end_where_there_is_no_pgrep(tmp_path):
    command = [sys.executable, "-m", "ludarium_training", "eval", "alea", "random", "--games=8", "--workers=2"]
    assert subprocess.run(command, env={**os.environ, "PATH": str(tmp_path)}, timeout=300).returncode == 0


@pytest.mark.slow
def test_an_agent_that_always_crashes_its_worker_is_named(duel):
    with pytest.raises(OSError, match=r"a worker died 4 times during the games of .*Crashes"):
        evaluate(duel, "arena_players:Crashes", "random", games=2, workers=2)


@pytest.mark.slow
def test_a_killed_tournament_resumes(duel, tmp_path):
    agents = [f"arena_players:Killed:{tmp_path}", "random"]
    expected = tournament(duel, agents, games=100)
    (tmp_path / "fuse").touch()
    command = [sys.executable, "-m", "ludarium_training", "arena", "alea", *agents, "--players=2", "--games=100"]
    environment = {**os.environ, "PYTHONPATH": str(Path(arena_players.__file__).parent)}
    assert subprocess.run([*command, "--out", tmp_path / "out"], env=environment).returncode != 0
    assert len(games_in(tmp_path / "out")) == 32
    assert tournament(duel, agents, games=100, out=tmp_path / "out") == expected


@pytest.mark.slow
def test_a_script_without_a_main_guard_may_use_workers(tmp_path):
    script = "import ludarium_training as t\nprint(t.evaluate('alea', 'random', 'random', 8, workers=2).games)"
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True, timeout=300) == "8\n"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.parametrize("moment", ["games.sqlite", "a stored game"])
def test_ctrl_c_gives_no_traceback_from_workers_that_are_starting_or_playing(tmp_path, moment):
    command = ["arena", "alea", "random", "b=random", "--games", "1e6", "--workers", "2", "--out", "."]
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    hearing = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen([sys.executable, "-m", "ludarium_training", *command], preexec_fn=hearing, **options) as run:
        store, least = tmp_path / "games.sqlite", 1 if moment == "games.sqlite" else 200_000
        while run.poll() is None and not (store.exists() and store.stat().st_size >= least):
            time.sleep(0.05)
        time.sleep(0.7)
        os.killpg(run.pid, signal.SIGINT)
        said = run.communicate(timeout=60)[1]
    assert run.returncode == 130 and "Traceback" not in said and "goes on from there" in said
