"""A game from outside the package keeps the contract, trains, and enters the arena."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import auction
import ludarium
from ludarium.conformance import check
from ludarium_training.cli import main

NAME = "auction:DEFINITION"
EXAMPLES = Path(auction.__file__).parents[1]


def python(*arguments, path=(), cwd):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, [EXAMPLES, *path]))}
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("players", auction.DEFINITION.players)
@pytest.mark.parametrize("variant", [None, "plain"])
def test_it_passes_the_kit(players, variant):
    assert all(check(NAME, num_players=players, variant=variant).values())


def test_the_highest_card_that_nobody_else_laid_wins():
    state = ludarium.game(NAME).new_state(0, record=True)
    for name in ("bid 5", "bid 2", "bid 5"):
        state.step(name)
    assert [event.seat for event in state.events() if event.kind == "won"] == [1]


def test_it_uses_only_the_authoring_module():
    sources = [path.read_text(encoding="utf-8") for path in (EXAMPLES / "auction").glob("*.py")]
    imports = {line.split()[1] for source in sources for line in source.splitlines() if "import" in line.split()}
    assert {module for module in imports if module.startswith("ludarium")} == {"ludarium.authoring"}


def test_it_is_found_by_an_entry_point_or_by_registering(tmp_path):
    (package := tmp_path / "auction-1.dist-info").mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: auction\nVersion: 1\n", encoding="utf-8")
    (package / "entry_points.txt").write_text(f"[ludarium.games]\nauction-v0 = {NAME}\n", encoding="utf-8")
    script = f"""
import gymnasium, ludarium.authoring, pettingzoo
ludarium.authoring.register("sale-v0", "{NAME}")
print(ludarium.game("auction").id, ludarium.game("sale").id)
print(len(pettingzoo.make("aec", "ludarium/sale-v0").possible_agents))
print(gymnasium.make("ludarium/sale-v0", opponents="random").action_space)
"""
    assert python("-c", script, path=[tmp_path], cwd=tmp_path).split() == [
        "auction-v0",
        "auction-v0",
        "3",
        "Discrete(5)",
    ]


def test_it_trains_and_enters_the_arena(tmp_path, capsys):
    pytest.importorskip("sb3_contrib")
    run = str(tmp_path / "run")
    settings = ["game.num_players=2", "total_steps=1.5e5", "checkpoint_every=1.5e5", "ppo.games=256", "ppo.steps=16"]
    settings += ["ppo.minibatch=512", "opponents=self", "device=cpu", "progress=false"]
    assert main(["train", f"game={NAME}", *settings, f"out={run}"]) == 0
    capsys.readouterr()
    assert main(["arena", NAME, f"run={run}", "random", "--players", "2", "--games", "2000", "--json"]) == 0
    ratings = json.loads(capsys.readouterr().out)["ratings"]
    assert ratings["run"]["interval"][0] > ratings["random"]["interval"][1], ratings
