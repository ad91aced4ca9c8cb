"""Aleph's rules for a player, with only the components in play. `rulebook.md` is their specification."""

import re

from ludarium.authoring import counted
from ludarium.games.aleph.rules.components import AlephComponents, Values


def _escaped(name: str) -> str:
    """A name from a components file stays text in Markdown."""
    return re.sub(r"[\\`*_\[\]<>|&~#]", r"\\\g<0>", name)


def _summary(components: AlephComponents) -> list[str]:
    limit = "the game is a draw" if components.at_limit == "draw" else "whoever holds the Aleph wins"
    worth = " It does not decide who wins." * (components.at_limit == "draw")
    return [
        f"Destroy all enemy figures to win. After {counted(components.turn_limit, 'turn')} each, {limit}. The board "
        f"has {counted(components.width, 'column')} and {2 * components.depth} rows.\n",
        "- On your turn, each of your figures may move once and attack once, in any order, until you `end` the turn.",
        "- A figure steps through empty cells, never diagonally, as far as its move: `move FROM TO`.",
        "- It attacks an enemy at one of its straight or diagonal distances, over figures but not over obstacles (#): "
        "`attack FROM TO`.",
        "- Dice have ten sides. The striker misses on a 1. The target blocks on 8 or more, or else rolls again.",
        "- The damage is (striker's roll - that roll) x attack / defence, rounded down and at least 0. It comes off "
        "the target's life for good, and a figure with none left falls.",
        "- One figure holds the Aleph. When it falls, the Aleph goes to the striker's commander or, if that has "
        f"fallen, to the striker.{worth}",
    ]


def _set_up(components: AlephComponents) -> list[str]:
    obstacles = f" Place {counted(components.obstacles, 'obstacle')} on your half, outside your camp."
    return [
        "1. In secret, choose an army; both may take the same. Add any recruits to its one commander until they cost "
        f"exactly {components.army_points} in all.{obstacles * bool(components.obstacles)}",
        "2. All this is shown. A roll picks the defender, whose commander holds the Aleph.",
        f"3. Deploy in secret in your camp, which is your back {counted(components.camp_rows, 'row')}. Player 0's half "
        "starts at row 1. The attacker takes the first turn.",
    ]


def _row(kind: str, values: Values) -> str:
    lines = values.red.straight + values.green.straight, values.red.diagonal + values.green.diagonal
    reach = ["/".join(map(str, sorted(set(distances)))) or "-" for distances in lines]
    cells = [_escaped(kind), values.cost, values.life, values.attack, values.defence, values.move, *reach]
    return f"|{'|'.join(map(str, cells))}|"


def _army(kinds: dict[str, Values]) -> list[str]:
    header = ["|figure|cost|life|attack|defence|move|straight|diagonal|", f"|{'-|' * 8}"]
    return header + [_row(kind, values) for kind, values in kinds.items()]


def player_rules(components: AlephComponents, _players: int) -> str:
    chapters = {"# Aleph": _summary(components), "## Set-up": _set_up(components)}
    chapters |= {f"## Army {_escaped(army)}": _army(kinds) for army, kinds in components.armies.items()}
    return "\n\n".join("\n".join([f"{title}\n", *lines]) for title, lines in chapters.items())
