import dataclasses
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import auction
import ludarium
from ludarium.render import Replay
from ludarium.render.pictures import scene_of


def test_the_pages_examples_run(tmp_path, monkeypatch, capsys):
    page = Path(__file__).parents[2].joinpath("docs", "watching.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert {path.name for path in tmp_path.iterdir()} == {"alea.svg", "alea.png", "game.json", "game.gif"}
    assert names["frame"].shape[1:] == (1072, 3)
    assert capsys.readouterr().out.endswith("[0, 0]\n")

    monkeypatch.setitem(sys.modules, "page", SimpleNamespace(**names))
    game = ludarium.Game(dataclasses.replace(auction.DEFINITION, picture="page:AuctionPainter"))
    state = game.new_state(0)
    assert [gesture.actions[0] for gesture in scene_of(state, state.seat).gestures] == state.legal_actions()
    Replay(game, 0, ["bid 2"]).save("auction.json")
    assert Replay.load("auction.json", "auction:DEFINITION").actions == ["bid 2"]
