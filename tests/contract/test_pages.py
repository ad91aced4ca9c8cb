"""The generated parts of the docs are current."""

import re
import runpy
from pathlib import Path

import pytest

import ludarium
from contract.contract_tables import every_game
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


def test_every_clause_of_the_contract_is_documented():
    assert [clause for clause in _CLAUSES if f"| `{clause}` |" not in page("adding-a-game")] == []
