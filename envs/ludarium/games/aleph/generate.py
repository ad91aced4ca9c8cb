"""Other figures and patterns. The same lots must give the same set in every release, so nothing here may change.

A figure's pattern, move and defence are drawn freely. Its life and attack then bring its worth to what its cost should
buy, so that the two armies are level. In each army one figure of each cost is a bargain, and the other is dear.
"""

from typing import Any, NamedTuple

from ludarium.authoring import Lots

Line = tuple[str, int]
"""Four cells of a pattern: a direction and a distance."""

LINES: dict[Line, int] = {  # what each adds to a figure's reach
    ("straight", 1): 1,
    ("diagonal", 1): 1,
    ("straight", 2): 1,
    ("diagonal", 2): 3,
    ("straight", 3): 5,
    ("diagonal", 3): 5,
}
BARGAIN = 10  # percent
TOLERANCE = 2  # percent


class Role(NamedTuple):
    """What a kind of figure may be like. Each pair is the least and the most."""

    cost: int
    life: tuple[int, int]
    attack: tuple[int, int]
    defence: tuple[int, int]
    move: tuple[int, int]
    lines: tuple[int, int]
    furthest: int


ROLES = {
    "commander": Role(20, life=(9, 22), attack=(6, 14), defence=(2, 4), move=(2, 3), lines=(2, 4), furthest=2),
    "warrior": Role(5, life=(4, 11), attack=(4, 9), defence=(1, 3), move=(2, 4), lines=(2, 3), furthest=2),
    "archer": Role(5, life=(3, 9), attack=(4, 8), defence=(1, 2), move=(2, 3), lines=(3, 4), furthest=3),
    "knight": Role(10, life=(8, 22), attack=(7, 15), defence=(2, 4), move=(3, 5), lines=(2, 2), furthest=2),
    "guardian": Role(10, life=(9, 22), attack=(6, 13), defence=(4, 5), move=(2, 2), lines=(2, 3), furthest=2),
    "mage": Role(10, life=(8, 22), attack=(7, 15), defence=(2, 3), move=(2, 3), lines=(3, 4), furthest=3),
    "stalker": Role(10, life=(8, 22), attack=(10, 18), defence=(2, 3), move=(3, 4), lines=(2, 3), furthest=2),
}
BASICS, SPECIALS = ("warrior", "archer"), ("knight", "guardian", "mage", "stalker")


def _pattern(lines: list[Line]) -> dict[str, list[int]]:
    return {way: sorted(far for other, far in lines if other == way) for way in ("straight", "diagonal")}


def _worth(life: int, attack: int, defence: int, move: int, reach: int) -> int:
    """The constants here and in `LINES` were fitted to who won the heuristic's games between random figures."""
    return (life * defence + 25) * (move + 4) * (reach + 20) * attack // (attack + 8)


def _figure(lots: Lots, role: Role, worth: int) -> dict[str, Any]:
    fitting: list[tuple[int, int]] = []
    while not fitting:
        lines = lots.sample([line for line in LINES if line[1] <= role.furthest], lots.between(*role.lines))
        reach = sum(LINES[line] for line in lines)
        defence, move = lots.between(*role.defence), lots.between(*role.move)
        fitting = [
            (life, attack)
            for life in range(role.life[0], role.life[1] + 1)
            for attack in range(role.attack[0], role.attack[1] + 1)
            if 100 * abs(_worth(life, attack, defence, move, reach) - worth) <= TOLERANCE * worth
        ]
    life, attack = lots.choice(fitting)
    red = [line for line in lines if line[0] == lines[0][0]]
    green = [line for line in lines if line not in red]
    values = {"cost": role.cost, "life": life, "attack": attack, "defence": defence, "move": move}
    return values | {"red": _pattern(red), "green": _pattern(green)}


def _army(lots: Lots, specials: list[str], worths: dict[int, int]) -> dict[str, Any]:
    percents = {"commander": 100}
    for pair in (BASICS, specials):
        percents |= zip(pair, lots.shuffled([100 + BARGAIN, 100 - BARGAIN]), strict=True)
    return {name: _figure(lots, ROLES[name], worths[ROLES[name].cost] * percents[name] // 100) for name in percents}


def generate(lots: Lots, _num_players: int) -> dict[str, Any]:
    specials = lots.shuffled(SPECIALS)
    worths = {5: lots.between(2400, 2800), 10: lots.between(5500, 7300), 20: lots.between(5100, 6800)}  # by cost
    return {
        "version": 1,
        "width": 8,
        "depth": 4,
        "camp_rows": 2,
        "obstacles": lots.between(2, 4),
        "army_points": 50,
        "turn_limit": 40,
        "at_limit": "draw",
        "armies": {"sol": _army(lots, specials[:2], worths), "luna": _army(lots, specials[2:], worths)},
    }
