"""Compiled code is cached by a fingerprint of all that it reaches."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from ludarium.core.jit import entry, fingerprint

SOURCE = """
from enum import IntEnum
import numpy as np
from ludarium.authoring import Record, kernel, scratch

LIMIT, PAIR, WEIGHTS, UNUSED = 5, (1, 2), np.array([3, 4]), 0

class Phase(IntEnum):
    LAST = 7

class Notes(Record):
    count: int

new_notes = scratch(Notes)

@kernel
def callee(number, step=1):
    return number * LIMIT + step + PAIR[1] + WEIGHTS[0] + Phase.LAST + new_notes().count + 100

@kernel
def caller(number):
    return callee(number)

def top(number):
    return caller(number)
"""


def fingerprint_of(source):
    namespace = {"__name__": "rules"}
    exec(source, namespace)
    return fingerprint(namespace["top"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("number * LIMIT", "number - LIMIT"),
        ("+ 100", "+ 101"),
        ("step=1", "step=2"),
        ("= 5,", "= 6,"),
        ("(1, 2)", "(1, 3)"),
        ("[3, 4]", "[3, 5]"),
        ("LAST = 7", "LAST = 8"),
        ("count: int", "count: float"),
    ],
)
def test_a_change_to_anything_reached_changes_the_fingerprint(old, new):
    assert fingerprint_of(SOURCE.replace(old, new)) != fingerprint_of(SOURCE)


@pytest.mark.parametrize(("old", "new"), [("4]), 0", "4]), 1"), ("@kernel", "\n# A comment.\n@kernel")])
def test_other_changes_do_not(old, new):
    assert old in SOURCE
    assert fingerprint_of(SOURCE.replace(old, new)) == fingerprint_of(SOURCE)


def test_a_second_process_compiles_nothing_until_a_callee_in_another_file_changes(tmp_path):
    (tmp_path / "main.py").write_text(
        "from ludarium.core.jit import entry\nfrom rules import caller\n"
        "def top(number):\n    return caller(number)\nprint(entry(top, 'a test')(1))\n",
        encoding="utf-8",
    )

    def run(source):
        (tmp_path / "rules.py").write_text(source, encoding="utf-8")
        environment = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
        done = subprocess.run(
            [sys.executable, "-B", "main.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return int(done.stdout), "Compiling a test" in done.stderr

    assert [run(SOURCE), run(SOURCE), run(SOURCE.replace("+ 100", "+ 200"))] == [(118, True), (118, False), (218, True)]


PROBE = """
from ludarium.core.jit import entry

def top(number):
    return number + 1

compiled = entry(top, "a test")
print(compiled(1), sum(compiled.stats.cache_hits.values()))
"""


def probe(folder, before="", **environment):
    """Whether the code came from the cache, and what was said."""
    if not (script := folder / "probe.py").exists():
        script.write_text(PROBE, encoding="utf-8")
    command = [sys.executable, "-B", "-c", f"{before}\nimport probe"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | environment
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout[:2]) == (0, "2 "), done.stderr
    return done.stdout.split()[1] == "1", done.stderr


DAMAGE = {
    "cut in half": lambda data: data[: len(data) // 2],
    "a block zeroed": lambda data: data[:1024] + bytes(512) + data[1536:],
    "one bit": lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
    "emptied": lambda _data: b"",
}


def test_a_damaged_file_is_compiled_again(tmp_path, monkeypatch):
    def is_cached():
        def top(number):
            return number + 1

        compiled = entry(top)
        assert compiled(1) == 2
        return bool(compiled.stats.cache_hits)

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert [is_cached(), is_cached()] == [False, True]
    (file,) = tmp_path.glob("*/*")
    for how, damage in DAMAGE.items():
        file.write_bytes(damage(file.read_bytes()))
        assert [is_cached(), is_cached()] == [False, True], how


def test_compiling_leaves_the_garbage_collector_as_it_was_even_if_it_fails():
    before = gc.get_threshold()
    with pytest.raises(numba.TypingError):
        entry(lambda number: number.nothing, "a test")(1)
    assert gc.get_threshold() == before


def test_a_run_goes_on_when_the_caches_disk_is_full(tmp_path):
    pytest.importorskip("resource")
    _, said = probe(tmp_path, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert "could not be cached" in said
    assert list(tmp_path.glob("cache/*/*")) == []


def test_each_kind_of_processor_has_its_own_file_and_takes_no_others(tmp_path):
    generic = {"NUMBA_CPU_NAME": "generic"}
    assert [probe(tmp_path)[0], probe(tmp_path, **generic)[0], probe(tmp_path)[0]] == [False, False, True]
    one, other = tmp_path.glob("cache/*/*")
    contents = one.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0])
    one.write_bytes(contents[1])
    assert not probe(tmp_path, **generic)[0]


EVERY_LOOP = """
import ludarium
batch = ludarium.batch("aleph", 1)
batch.reset()
view, state = batch.view(), batch.game.new_state(0)
view.action_features(), view.play_out(1, 0), state.determinize(0, 0).observe(0)
for name in ("random", "heuristic"):
    ludarium.agent(name, batch.game).act(view)
"""


def test_a_second_process_compiles_none_of_a_games_loops():
    exec(EVERY_LOOP, {})
    done = subprocess.run([sys.executable, "-c", EVERY_LOOP], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


SHARED_KERNEL = """
import numba, numpy as np
from ludarium.core.jit import entry, kernel

@kernel
def fill(out, value):
{too_long_to_inline}
    out[0] = value

def ones(first, second):
    fill(first, 1.0)
    fill(second, 1.0)

def anything(first, second, value):
    fill(first, value)
    fill(second, value)

first, second = np.zeros(2), np.zeros(2)
entry(ones)(first, second)
numba.njit(anything)(first, second, 2.0)
print(first[0], second[0])
"""


def test_a_users_compiled_function_does_not_call_an_entry_points_specialised_copy_of_a_kernel(tmp_path):
    script = tmp_path / "main.py"
    script.write_text(SHARED_KERNEL.format(too_long_to_inline="    out[1] = np.sin(out[1])\n" * 100), encoding="utf-8")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.stdout.split() == ["2.0", "2.0"], done.stderr


@pytest.mark.slow
def test_stock_numba_plays_the_recorded_games():
    environment = os.environ | {"LUDARIUM_STOCK_NUMBA": "1"}
    check = "import sys, ludarium; assert 'ludarium.core.pipeline' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], env=environment, check=True)
    command = [sys.executable, "-m", "pytest", "-q", "tests/contract/test_playthroughs.py"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
