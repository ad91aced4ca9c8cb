"""The generated parts of the docs are current."""

import runpy
from pathlib import Path

import ludarium
from contract.contract_tables import every_game
from ludarium.conformance import _CLAUSES

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


@every_game
def test_a_games_tables_are_current(name):
    current = runpy.run_path(str(DOCS / "generate.py"))["current_page"](name)
    assert page(f"games/{name}") == current, f"run: python docs/generate.py {name}"


@every_game
def test_a_games_page_names_every_kind_of_event_and_every_key_of_the_components(name):
    game, text = ludarium.game(name), page(f"games/{name}")
    words = [kind.name.lower() for kind in game._narrator.EVENTS] + [key for key in game.components if key != "version"]
    assert [word for word in words if f"`{word}" not in text] == []


def test_every_clause_of_the_contract_is_documented():
    assert [clause for clause in _CLAUSES if f"| `{clause}` |" not in page("adding-a-game")] == []
