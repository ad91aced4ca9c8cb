"""The two ends of what `pyproject.toml` allows: the oldest Python and libraries, and the newest."""

import shutil

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from ecosystem.python_environments import PYPROJECT, PYTHONS, ROOT, install, new_environment, program, python_of, run

PROJECT = PYPROJECT["project"]
EXTRAS = PROJECT["optional-dependencies"]
TRIED = ("train", "play", "chat")
"""The other extras allow nothing older than the versions that `make` installs."""
GIGABYTES = 12
"""Each environment has a torch of its own, which on Linux brings CUDA's libraries. Pip keeps the downloads too."""

TESTS = [
    "tests/contract/test_aec.py",
    "tests/contract/test_playthroughs.py",
    "tests/core/test_components.py",
    "tests/ecosystem/test_gymnasium.py",
    "tests/ecosystem/test_sb3.py",
    "tests/ecosystem/test_vector.py",
    "tests/formats",
    "tests/render",
    "tests/text/test_chat.py",
    "tests/training",
    "tests/web/test_server.py",
]
CHOSEN = "aleph or playthroughs or plays_as_it_did or gif or test_configs or without_locks or test_chat"
"""Of those, by name: one game through every interface, and the rules, features and heuristic of all."""
SEARCH = "tests/search/test_search_games.py::test_seeded_games_are_as_recorded"
COMMANDS = [
    "train game=aleph experiment=smoke eval.games=0 out=run",
    "arena aleph run random --games 8 --workers 2 --out arena",
    "replay arena --number 0 --save game.json",
]
"""With the tests, these use every library."""


def lower_bounds(requirements):
    """Name -> version. A requirement without a lower bound fails here."""
    bounds = {}
    for requirement in map(Requirement, requirements):
        (bounds[requirement.name],) = (Version(one.version) for one in requirement.specifier if one.operator == ">=")
    return bounds


def test_an_extra_that_is_not_tried_at_its_lower_bounds_is_tested_at_them_anyway():
    pinned = dict(line.split("==") for line in (ROOT / "constraints.txt").read_text("utf-8").splitlines()[1:])
    bounds = lower_bounds(one for extra in EXTRAS.keys() - {*TRIED, "dev"} for one in EXTRAS[extra])
    assert bounds == {name: Version(pinned[name]) for name in bounds}
    assert PROJECT["requires-python"] == f">={PYTHONS[0]}"


@pytest.fixture
def folder(tmp_path):
    if shutil.disk_usage(tmp_path).free < GIGABYTES * 1e9:
        pytest.skip(f"another torch needs {GIGABYTES} GB of free disk")
    yield tmp_path / "environment"
    shutil.rmtree(tmp_path / "environment", ignore_errors=True)


def check(environment):
    for tests in (["-k", CHOSEN, *TESTS], ["-m", "slow", SEARCH]):
        run(program(environment), "-m", "pytest", "--quiet", "-p", "no:cacheprovider", *tests, cwd=ROOT)
    for command in COMMANDS:
        run(program(environment, "ludarium"), *command.split(), cwd=environment)


@pytest.mark.slow
def test_the_oldest_python_with_every_library_at_its_lower_bound(folder):
    wanted = [*PYPROJECT["build-system"]["requires"], *PROJECT["dependencies"]]
    wanted += [one for extra in TRIED for one in EXTRAS[extra]]
    environment = new_environment(folder, python_of(PYTHONS[0]))
    install(environment, "pytest", *(f"{name}=={version}" for name, version in lower_bounds(wanted).items()))
    install(environment, "--no-index", "--no-build-isolation", f"{ROOT}[{','.join(TRIED)}]")
    check(environment)


@pytest.mark.slow
def test_the_newest_python_with_the_newest_libraries(folder):
    environment = new_environment(folder, python_of(PYTHONS[-1]))
    install(environment, "pytest", f"{ROOT}[{','.join(TRIED)},cluster]")
    check(environment)
