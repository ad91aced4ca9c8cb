"""`ludarium play --save`."""

import json
import re
import signal
import subprocess
import sys
import urllib.request

import pytest

from ludarium.render import Replay
from ludarium.web.advice import Adviser
from ludarium.web.keeping import Keeper
from ludarium.web.server import play_app
from ludarium.web.sitting import Sitting
from ludarium_training.cli import main
from watched_games import short_game


def table(path):
    sitting = Sitting(short_game("alea"), "random", seat=1, seed=0, keeper=Keeper(path))
    client = play_app(sitting, Adviser(sitting, "random")).test_client()

    def move():
        action = client.get("/api/game").json["moves"][0]["action"]
        return client.post("/api/move", json={"turn": sitting.turn, "action": action}).json

    return sitting, move


def test_the_file_follows_the_game_and_a_new_game_loses_none(tmp_path):
    (tmp_path / "game-1.json").write_text("mine")
    sitting, move = table(tmp_path / "game.json")
    move()
    first = sitting.replay().to_json()
    sitting.deal()
    list(sitting.others())
    assert (tmp_path / "game.json").read_text() == first
    move()
    files = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert files == {"game.json": sitting.replay().to_json(), "game-1.json": "mine", "game-2.json": first}


def test_a_write_that_fails_is_shown_and_made_up_for(tmp_path):
    sitting, move = table(tmp_path / "games" / "game.json")
    (tmp_path / "games").write_text("in the way")
    assert re.match("the game goes on, but .*game.json cannot be written", move()["error"])
    first = sitting.replay().to_json()
    sitting.deal()
    (tmp_path / "games").unlink()
    assert "error" not in move()
    assert (tmp_path / "games" / "game-1.json").read_text() == first


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("file/game.json", "cannot be written")])
def test_a_file_that_cannot_be_written_is_refused_before_the_game(name, cause, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["play", "alea", "--terminal", "--save", str(tmp_path / name)]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and cause in printed.err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_a_signal_loses_no_move(ending, tmp_path):
    options = ["--against", "random", "--no-browser", "--save", tmp_path / "game.json"]
    command = [sys.executable, "-m", "ludarium_training", "play", "alea", *options]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            move = json.load(fetch(f"{address}api/game"))["moves"][0]
            body = json.dumps({"turn": 1, "action": move["action"]}).encode()
            fetch(urllib.request.Request(f"{address}api/move", body, {"Content-Type": "application/json"})).close()
        finally:
            process.send_signal(getattr(signal, ending))
    actions = Replay.load(tmp_path / "game.json").actions
    assert (actions[0], len(actions)) == (move["name"], 4)
