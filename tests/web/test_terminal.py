import builtins
import io
import re

import yaml

from ludarium.render import Replay
from ludarium_training.cli import main
from watched_games import every_game, short_game


@every_game
def test_a_game_is_played_by_typing_and_saved(name, tmp_path, monkeypatch, capsys):
    (tmp_path / "short.yaml").write_text(yaml.safe_dump(short_game(name).components, sort_keys=False))
    printed = []

    def first_listed(_prompt):
        printed.append(capsys.readouterr().out)
        return re.split("[,\n]", printed[-1].partition("Your moves:\n")[2])[0].upper()

    monkeypatch.setattr(builtins, "input", first_listed)
    options = ["--components", str(tmp_path / "short.yaml"), "--save", str(tmp_path / "game.json"), "--seed", "0"]
    assert main(["play", name, "--terminal", "--against", "random", "--seat", "1", *options]) == 0
    *_, end = Replay.load(tmp_path / "game.json").states()
    out = "".join(printed) + capsys.readouterr().out
    assert f"Player 1 (you): {end.scores[1]} (" in out
    assert [line for line in out.splitlines() if line.startswith("Player 0") and line.endswith(".")][:5] == [
        event.text for event in end.events(1) if event.text.startswith("Player 0")
    ][:5]


def test_mistakes_rules_advice_and_leaving(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("fly\n\nrules\nadvice\nadvice fly\n"))
    assert main(["play", "alea", "--players", "2", "--terminal"]) == 0
    out = capsys.readouterr().out
    assert out.count("'fly' is no legal move") == 2 and "the top bid" in out
    assert re.search(r"plays \d+% +wins \d+% \(\d+% to \d+%\)", out)
