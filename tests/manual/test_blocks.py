"""Every block of code in the manual runs."""

import dataclasses
from pathlib import Path

import pytest

import auction
import ludarium
from ludarium.render import Replay
from ludarium.render.pictures import scene_of
from ludarium_training.arena.reports.files import FILES
from manual import reader as readers
from manual.pages import PAGES, ROOT, text_of
from manual.reader import Reader, is_costly, steps


def names_every_key_and_file(reader):
    result, arena = reader.names["result"].as_dict(), reader.names["arena"].as_dict()
    keys = {*result, *arena, *arena["setting"], *arena["agents"]["bot"], *arena["differences"][0], *FILES}
    assert [key for key in keys if f"`{key}`" not in text_of(reader.page)] == []


def names_every_example(reader):
    assert [path.name for path in ROOT.glob("examples/*_ppo.py") if path.name not in text_of(reader.page)] == []


def draws_what_it_says(reader):
    assert {path.name for path in Path().iterdir()} >= {"alea.svg", "alea.png", "game.json", "game.gif"}
    assert reader.names["frame"].shape[1:] == (1072, 3)

    game = ludarium.Game(dataclasses.replace(auction.DEFINITION, picture="my_module:AuctionPainter"))
    state = game.new_state(0)
    assert [gesture.actions[0] for gesture in scene_of(state, state.seat).gestures] == state.legal_actions()
    Replay(game, 0, ["bid 2"]).save("auction.json")
    assert Replay.load("auction.json", "auction:DEFINITION").actions == ["bid 2"]


def plays_to_the_end(reader):
    assert reader.names["env"].is_over and "=== the reply" in reader.output.getvalue()


AFTERWARDS = {
    "docs/evaluation.md": names_every_key_and_file,
    "docs/language-models.md": plays_to_the_end,
    "docs/libraries.md": names_every_example,
    "docs/watching.md": draws_what_it_says,
}


def readings():
    for page in PAGES:
        costs = {is_costly(language, code) for language, code, _ in steps(page)}
        if False in costs:
            yield pytest.param(page, False, id=page)
        if True in costs:
            yield pytest.param(page, True, id=f"{page}, whole", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "costly"), list(readings()))
@pytest.mark.filterwarnings("error:An illegal action")
def test_a_page_can_be_followed(page, costly, tmp_path, monkeypatch):
    reader = Reader(page, tmp_path, monkeypatch)
    reader.follow(costly=costly)
    if page in AFTERWARDS:
        AFTERWARDS[page](reader)


def test_the_pages_are_found():
    assert {"README.md", "docs/games/alea.md", *AFTERWARDS} <= set(PAGES)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "ludarium.game('chess')"),
        ("sh", "ludarium info && ludarium eval alea random --game 5"),
        ("sh", "ludarium train total_step=5"),
        ("sh", "ludarium eval alea runs/c"),
        ("sh", "python benchmarks/absent.py"),
        ("sh", "pip install '.[train,absent]'"),
        ("sh", "make absent"),
        ("sh", "ls"),
        ("toml", "[unclosed"),
        ("", "ludarium info"),
    ],
)
def test_a_wrong_or_unknown_block_fails(language, text, tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "blocks", lambda _page: [(language, text, 7)])
    with pytest.raises(AssertionError, match="a page, in the block at line 7"):
        Reader("a page", tmp_path, monkeypatch).follow(costly=True)
