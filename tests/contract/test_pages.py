"""The generated parts of the docs are current."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import ludarium
from contract.contract_tables import every_game, every_table
from ludarium.conformance import _CLAUSES
from ludarium.core.game import engine_of

DOCS = Path(__file__).parents[2] / "docs"
GENERATE = runpy.run_path(str(DOCS / "generate.py"))
RULEBOOK = "# Title\n\nAbout.\n\n## Turns\n\n- **X1 Roll** Roll two\n  dice.\n- **X2** Add them, and add one.\n"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


@every_game
def test_a_games_rules_and_tables_are_current(name):
    assert page(f"games/{name}") == GENERATE["current_page"](name), f"run: python docs/generate.py {name}"


def test_a_mark_stands_after_its_words_and_a_note_below_its_rule():
    sources = {"X1": {"mark": "T", "clauses": {"two dice": "H"}, "adds": "The text has one."}}
    assert GENERATE["rules"](RULEBOOK, sources)["rules"] == (
        "## Turns\n\n- **X1 Roll** (T) Roll two\n    dice (H).\n\n    > **Adds to the text.** The text has one.\n\n"
        "- **X2** Add them, and add one."
    )


@pytest.mark.parametrize("sources", [{"X3": {}}, {"X2": {"clauses": {"dice": "H"}}}, {"X2": {"clauses": {"dd": "H"}}}])
def test_a_mark_that_has_lost_its_place_is_refused(sources):
    with pytest.raises(ValueError, match=r"no rule or chapter 'X3'|must occur once"):
        GENERATE["rules"](RULEBOOK, sources)


@pytest.mark.parametrize(
    ("name", "rule", "note", "words"),
    [
        ("alea", "A9", "Narrows", "only when forced"),
        ("alea", "A17", "Adds to", "six colours"),
        ("cetatea", "C6", "Narrows", "efect"),
        ("cetatea", "C15", "Narrows", "two windows"),
        ("aleph", "L4", "Narrows", "anywhere"),
    ],
)
def test_a_departure_from_the_text_stands_at_its_rule(name, rule, note, words):
    passage = re.search(rf"^- \*\*{rule}\b.*?(?=^- |^#)", page(f"games/{name}"), re.MULTILINE | re.DOTALL)[0]
    assert re.search(rf"\*\*{note} the text\.\*\* [^*]*{words}", " ".join(passage.replace(">", "").split()))


@every_game
def test_a_games_page_names_every_kind_of_event_and_every_key_of_the_components(name):
    game, text = ludarium.game(name), page(f"games/{name}")
    words = [kind.name.lower() for kind in engine_of(game).narrator.EVENTS]
    words += [key for key in game.components if key != "version"]
    assert [word for word in words if f"`{word}" not in text] == []


@every_table
def test_events_keep_within_the_ranges_on_their_page(table):
    game, ranges = table.game(), {}
    for line in page(f"games/{table.name}").partition("## Events")[2].split("\n\n")[2].splitlines()[2:]:
        _, kinds, *_, given, _ = line.replace(",", "").split("|")
        bounds = [tuple(map(int, pair)) for pair in re.findall(r"(-?\d+) to (\d+)", given)]
        ranges |= dict.fromkeys(re.findall(r"`(\w+)`", kinds), (*bounds, (0, 0), (0, 0), (0, 0))[:3])
    low, high = np.array([ranges[kind] for kind in game.event_kinds]).transpose(2, 0, 1)
    (batch := ludarium.batch(game, 64, seed=0, record=True)).reset()
    agent = ludarium.agent("random", game, seed=0)
    for _ in range(500):
        _, values = (view := batch.view()).new_events()
        outside = ((values[:, 2:] < low[values[:, 0]]) | (values[:, 2:] > high[values[:, 0]])).any(axis=1)
        assert not outside.any(), values[outside]
        batch.step(agent.act(view))


def test_every_clause_of_the_contract_is_documented():
    assert [clause for clause in _CLAUSES if f"| `{clause}` |" not in page("adding-a-game")] == []
