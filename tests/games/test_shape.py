"""Every game's folder has the same parts. Each imports only the parts before it, and what an outsider's game may."""

import ast
import importlib
from pathlib import Path

import pytest

import ludarium
from contract.contract_tables import every_game

GAMES = Path(ludarium.__file__).with_name("games")
PARTS = ("rules", "encoding", "analysis", "features", "bot", "search", "show", "generate")
EXTRAS = ("foils",)  # agents of a game's own, which may use all of its parts
FILES = (
    "components.yaml",
    "rulebook.md",
    "rules/state.py",
    "rules/components.py",
    "rules/scoring.py",
    "rules/hidden.py",
    "encoding/actions.py",
    "encoding/observation.py",
    "encoding/context.py",
    "bot/heuristic.py",
    "bot/bot.json",
    "search/guide.py",
    "search/traits.py",
    "search/evaluation.json",
    "show/text.py",
    "show/rules.py",
    "show/picture.py",
)
FOR_PICTURES = ("ludarium.render", "ludarium.render.palette", "ludarium.render.pieces")


def imported_names(source):
    """Each as a dotted path. One that is imported relatively begins with a dot."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module or ''}.{alias.name}" for alias in node.names)


def may_import(game, part, name):
    module, _, last = name.rpartition(".")
    if name.startswith(own := f"ludarium.games.{game}."):
        order = (*PARTS, *EXTRAS, "__init__")
        return name.removeprefix(own).split(".")[0] in order[: order.index(part) + 1]
    if module == "ludarium.authoring" or (module in FOR_PICTURES and part == "show"):
        package = importlib.import_module(module)
        return last in getattr(package, "__all__", dir(package)) and not last.startswith("_")
    return name == "ludarium.authoring" or not name.startswith(("ludarium", "."))


def forbidden(game, part, source):
    return [name for name in imported_names(source) if not may_import(game, part, name)]


@every_game
def test_the_folder_has_the_common_parts_and_files(name):
    folder = GAMES / name
    parts = {file.relative_to(folder).parts[0].removesuffix(".py") for file in folder.rglob("*.py")}
    assert parts - {"__init__", *EXTRAS} == set(PARTS)
    assert [file for file in FILES if not (folder / file).is_file()] == []


@every_game
def test_a_part_imports_only_those_before_it_and_the_public_names(name):
    for file in (GAMES / name).rglob("*.py"):
        part = file.relative_to(GAMES / name).parts[0].removesuffix(".py")
        assert forbidden(name, part, file.read_text(encoding="utf-8")) == [], file


@pytest.mark.parametrize(
    ("part", "source"),
    [
        ("rules", "from ludarium.games.cetatea.bot.heuristic import choose"),
        ("rules", "from ludarium.games.cetatea import encoding"),
        ("rules", "def late():\n    from ..bot import heuristic"),
        ("bot", "from ludarium.games.cetatea import DEFINITION"),
        ("bot", "from ludarium.games.alea.rules import state"),
        ("bot", "import ludarium.core.jit"),
        ("bot", "import ludarium"),
        ("bot", "from ludarium.render import Panel"),
        ("show", "from ludarium.render import lettering"),
        ("show", "from ludarium.render.scene import Panel"),
    ],
)
def test_other_imports_would_be_found(part, source):
    assert forbidden("cetatea", part, source)
