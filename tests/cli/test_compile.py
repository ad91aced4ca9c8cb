"""`ludarium compile`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ludarium.core import cache
from ludarium_training.cli import compile as command
from ludarium_training.cli import main

EVERY_USE = """
import gymnasium, numba.core.event, ludarium, ludarium_training
from ludarium.conformance import check

with numba.core.event.install_recorder("numba:compile") as compiled:
    check("aleph", games=1)
    envs = gymnasium.make_vec("ludarium/aleph-v0", 2, action_features=True, num_players=2, variant="siege")
    envs.reset(seed=0)
    envs.step(envs.action_masks().argmax(axis=1))
    batch = ludarium.batch("aleph", 600, threads=2, record=True)
    batch.reset()
    batch.step(ludarium.agent("heuristic", batch.game).act(batch.view()))
    batch.view([3]).play_out(2, 0)
    ludarium_training.evaluate(batch.game, "search:4", "pretrained", 2, 0)
    ludarium_training.train("game=aleph", "total_steps=100001", "eval.games=2", "out=run")
print([event.data["dispatcher"].py_func.__name__ for _, event in compiled.buffer])
"""


@pytest.mark.slow
def test_afterwards_nothing_is_compiled(tmp_path):
    def run(*arguments):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "aleph-v0 is compiled and cached" in run("-m", "ludarium_training", "compile", "aleph")
    assert run("-c", EVERY_USE).splitlines()[-1] == "[]"


def test_a_game_without_a_heuristic_or_features_is_compiled_too(capsys, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2] / "examples")
    assert main(["compile", "auction:DEFINITION"]) == 0
    assert "auction-v0 is compiled and cached" in capsys.readouterr().out


def test_it_fails_if_the_code_could_not_be_kept(capsys, monkeypatch):
    monkeypatch.setattr(command, "use_everything", lambda _game: cache.note_failure("No space left on device"))
    try:
        assert main(["compile"]) == 1
    finally:
        cache.FAILURES.clear()
    assert "could not be cached (No space left on device)" in capsys.readouterr().err


def test_an_unknown_game_is_refused_before_any_is_compiled(capsys):
    assert main(["compile", "alea", "alephh"]) == 1
    assert (said := capsys.readouterr()).out == "" and "did you mean 'aleph'" in said.err
