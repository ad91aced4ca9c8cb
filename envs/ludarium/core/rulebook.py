"""A game's rules as Markdown, for players and for language models."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

if TYPE_CHECKING:
    from ludarium.core.game import Game

_SOURCES = re.compile(
    r"\s+\((?:[TPH]|[^()]*\b(?:is|are|all) [TPH])\)|(?<=\()[TPH]; |(?<=\.) [^.()]*\b(?:is|are) [TPH]\."
)
_NOT_FOR_PLAYERS = re.compile(
    r"^```.*?^```\n+|^The marks T, P and H.*?\n\n|^## Known traits.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL
)
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")


def shipped(name: str) -> Path:
    """A page of `docs/games`: the wheel's copy or, in an editable install, the repository's."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "_data" / "games" / f"{name}.md"
    return packaged if packaged.is_file() else package.parents[1] / "docs" / "games" / f"{name}.md"


def rules_text(game: "Game") -> str:
    """The rulebook up to its chapter "Components", without the marks of its sources; then the components in play."""
    definition = game._definition
    book = f"# {definition.title}\n\nThis game comes with no rulebook."
    if definition.rulebook is not None:
        page = definition.rulebook.read_text(encoding="utf-8").partition("\n## Components")[0]
        book = _LINK.sub(r"\1", _SOURCES.sub("", _NOT_FOR_PLAYERS.sub("", page))).strip()
    variant = f"the variant `{game.variant}`" if game.variant else "no variant"
    components = yaml.safe_dump(
        game.components, sort_keys=False, allow_unicode=True, default_flow_style=None, width=999
    )
    return (
        f"{book}\n\n## This table\n\nThere are {game.num_players} players, numbered from 0, and {variant}. "
        f"These components are in play, and hold wherever the rules above give other numbers.\n\n"
        f"```yaml\n{components}```\n"
    )
