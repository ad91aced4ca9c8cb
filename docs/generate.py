"""Fills in the tables on the games' pages: `python docs/generate.py [GAME ...]`."""

import argparse
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import ludarium
from ludarium.authoring import Block

GAMES = ("alea", "cetatea", "aleph")
PAGES = Path(__file__).parent / "games"
BEGIN, END = "<!-- tables:begin -->", "<!-- tables:end -->"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)


def span_table(header: Sequence[str], layout: Mapping[str, slice], blocks: Mapping[str, Block]) -> str:
    rows = []
    for name, span in layout.items():
        size = span.stop - span.start
        numbers = "none" if size == 0 else span.start if size == 1 else f"{span.start}-{span.stop - 1}"
        rows.append((f"`{name}`", numbers, " x ".join(map(str, blocks[name].axes)), blocks[name].meaning))
    return table(header, rows)


def tables(name: str) -> str:
    """The generated part of one game's page."""
    game = ludarium.game(name)
    definition, box = game._definition, game._boxes[0]
    each = [ludarium.game(name, num_players=players) for players in definition.players]
    parts = [
        table(
            ("players", "observation", "actions"), [(g.num_players, g.observation_size, g.num_actions) for g in each]
        ),
        f"The tables below are for {game.num_players} players and the default components. `game.layout`, `game.shapes`"
        " and\n`game.action_layout` give them for any table. Blocks are stored in row-major order.",
        "### Observation",
        span_table(("block", "entries", "shape", "meaning"), game.layout, definition.observation(box)),
        "### Actions",
        span_table(("block", "numbers", "shape", "meaning"), game.action_layout, definition.actions(box)),
    ]
    if definition.features:
        meanings = enumerate(definition.features.record.MEANINGS.items())
        rows = [(column, f"`{feature}`", meaning) for column, (feature, meaning) in meanings]
        parts += ["### Action features", table(("column", "feature", "meaning"), rows)]
    return "\n\n".join(parts)


def current_page(name: str) -> str:
    """The game's page as it should be."""
    path = PAGES / f"{name}.md"
    page, found = re.subn(
        f"{BEGIN}.*?{END}",
        lambda _: f"{BEGIN}\n\n{tables(name)}\n\n{END}",
        path.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    if found != 1:
        raise ValueError(f"{path} must hold {BEGIN} and then {END}, once")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"by default, all of {', '.join(GAMES)}")
    for name in parser.parse_args().games or GAMES:
        try:
            page = current_page(name)
        except (OSError, ValueError) as error:
            parser.error(str(error))
        (PAGES / f"{name}.md").write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
