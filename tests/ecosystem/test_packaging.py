"""Installs as a user makes them: in a new environment, used from an empty folder."""

import contextlib
import json
import os
import shlex
import shutil
import stat
import sys
import zipfile
from importlib.metadata import version

import pytest

from ecosystem.python_environments import PYTHONS, ROOT, home_at, install, new_environment, program, python_of, run

pytestmark = pytest.mark.slow

# The release that is installed here, as a newer one may be a download of several gigabytes.
TORCH = f"torch=={version('torch').partition('+')[0]}"
TRAIN = ["train", "game=alea", "experiment=smoke", "eval.games=0", "out=runs/first"]
EVALUATE = ["eval", "alea", "runs/first", "--against", "random", "--games", "8", "--json"]
ARENA = ["arena", "alea", "heuristic", "random", "--games", "16", "--json"]
GYMNASIUM = """
import importlib.util, gymnasium, ludarium
assert importlib.util.find_spec("torch") is None
env = gymnasium.make("ludarium/alea-v0")
(_, info), over = env.reset(seed=0), False
while not over:
    _, _, over, _, info = env.step(info["action_mask"].argmax())
print(info["score"])
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def as_user(tmp_path):
    """Runs a command in an empty folder, with an empty home."""
    folder, home = tmp_path / "Cetății și Aleph", tmp_path / "home"
    folder.mkdir()
    home.mkdir()
    return lambda *command, **options: run(*command, cwd=folder, env=home_at(home), **options)


def follow_the_advice(as_user, ludarium):
    """Training is refused for want of its extra. This types the command that the refusal ends with."""
    (refusal,) = as_user(ludarium, *TRAIN, succeeds=False).stderr.splitlines()
    assert "[train]" in refusal
    words = shlex.split(refusal.partition("Install it with: ")[2], posix=os.name != "nt")
    run(*(word.strip('"') for word in words), "--no-compile", TORCH)


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    places = {"envs/": "", "training/": "", "configs/": "ludarium_training/_data/configs/"}
    places["checkpoints/"] = "ludarium_training/_data/checkpoints/"
    tracked = run("git", "ls-files", *places, cwd=ROOT).stdout.splitlines()
    wanted = {new + path.removeprefix(old) for path in tracked for old, new in places.items() if path.startswith(old)}
    packed = set(zipfile.ZipFile(wheel).namelist())
    assert {"ludarium/py.typed", "ludarium_training/py.typed"} <= wanted <= packed
    assert not [name for name in packed if "__pycache__" in name]


@pytest.mark.parametrize("python_version", PYTHONS[:-1])  # test_versions.py installs it on the newest
def test_the_wheel_plays_without_torch_and_trains_with_the_extra(python_version, wheel, tmp_path, as_user):
    environment = new_environment(tmp_path / "environment", python_of(python_version))
    install(environment, wheel)
    ludarium = program(environment, "ludarium")

    arena, again = (as_user(ludarium, *ARENA) for _ in range(2))
    ratings = json.loads(arena.stdout)["ratings"]
    assert ratings["heuristic"]["rating"] > ratings["random"]["rating"]
    assert "Compiling" in arena.stderr and "Compiling" not in again.stderr
    played = as_user(program(environment), "-c", GYMNASIUM)
    assert played.stdout.strip().lstrip("-").isdigit()

    if python_version == "{}.{}".format(*sys.version_info):
        follow_the_advice(as_user, ludarium)
        as_user(ludarium, *TRAIN)
        assert json.loads(as_user(ludarium, *EVALUATE).stdout)["games"] == 8


@contextlib.contextmanager
def read_only(environment):
    """Gives the prefix for a command that must respect that. Root ignores permissions until it gives up the right."""
    prefix = []
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("setpriv"):
        prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    modes = {path: path.stat().st_mode for path in (environment, *environment.rglob("*")) if not path.is_symlink()}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        probe = run(*prefix, program(environment), "-c", "open('probe', 'w')", cwd=environment, succeeds=None)
        if "PermissionError" not in probe.stderr:
            pytest.skip("a folder cannot be made read-only here")
        yield prefix
        assert {path for path in environment.rglob("*") if not path.is_symlink()} <= set(modes)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def test_the_last_commit_installs_from_its_url_and_trains_read_only(tmp_path, as_user):
    environment = new_environment(tmp_path / "environment")
    url = ROOT.as_uri().replace("file:///", "file://localhost/")  # after a name, Python 3.11's own pip wants a host
    install(environment, f"ludarium @ git+{url}")
    ludarium = program(environment, "ludarium")
    follow_the_advice(as_user, ludarium)
    with read_only(environment) as prefix:
        assert "Compiling the batch" in as_user(*prefix, ludarium, *TRAIN).stderr
        evaluation = as_user(*prefix, ludarium, *EVALUATE)
    assert json.loads(evaluation.stdout)["games"] == 8
    assert "Compiling the batch" not in evaluation.stderr  # the cache is in the user's home
