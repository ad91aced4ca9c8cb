"""What several games draw. Positions are centres, unless a width and a height follow them."""

import math
from collections.abc import Iterable

from ludarium.render.lettering import Point
from ludarium.render.palette import INK, MUTED, PANEL, RULE, SAND, SEATS, WHITE, tint
from ludarium.render.scene import Panel

__all__ = ["CARD_BACK", "arrow", "badge", "button", "card", "die", "polar", "scaled", "spread", "star"]

CARD_BACK = "#5b4a63"
_CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))
_PIPS = (
    (),
    ((0, 0),),
    _CORNERS[2:],
    (*_CORNERS[2:], (0, 0)),
    _CORNERS,
    (*_CORNERS, (0, 0)),
    (*_CORNERS, (-1, 0), (1, 0)),
)


def scaled(points: Iterable[Point], x: float, y: float, size: float) -> list[Point]:
    """An outline that was drawn around the origin, enlarged by `size` and moved to `x`, `y`."""
    return [(x + across * size, y + down * size) for across, down in points]


def polar(x: float, y: float, radius: float, turns: float) -> Point:
    """Clockwise from the top."""
    return x + radius * math.sin(turns * math.tau), y - radius * math.cos(turns * math.tau)


def star(x: float, y: float, radius: float, points: int = 5, waist: float = 0.5) -> list[Point]:
    """A star's outline. Its inner corners lie at `waist` times the radius."""
    return [polar(x, y, radius * (waist if step % 2 else 1), step / points / 2) for step in range(2 * points)]


def spread(count: int, step: float, room: float) -> list[float]:
    """Offsets for a row of things, `step` apart, or closer if the last would lie beyond `room`."""
    return [index * min(step, room / max(1, count - 1)) for index in range(count)]


def arrow(panel: Panel, start: Point, end: Point, colour: str, short: float = 0, weight: float = 3) -> None:
    """It stops `short` of its end, where a piece may stand."""
    if (length := math.dist(start, end)) > short:
        turns = math.atan2(end[0] - start[0], start[1] - end[1]) / math.tau
        tip = polar(*start, length - short, turns)
        panel.line([start, polar(*tip, -3 * weight, turns)], colour, weight)
        panel.polygon([tip, *(polar(*tip, 4 * weight, turns + 0.5 + side) for side in (-0.08, 0.08))], colour)


def badge(panel: Panel, x: float, y: float, seat: int, size: float = 16) -> None:
    """A seat's name on its colour. It is `size` high, and half as wide again."""
    panel.rect(x - size * 0.75, y - size / 2, size * 1.5, size, SEATS[seat], radius=size / 2)
    panel.text(x, y, f"P{seat}", size * 0.7, WHITE, "middle", bold=True)


def die(panel: Panel, x: float, y: float, size: float, face: int, colour: str) -> None:
    """Face 0 is blank."""
    panel.rect(x - size / 2, y - size / 2, size, size, colour, PANEL, radius=size * 0.2, weight=0.8)
    for pip in scaled(_PIPS[face], x, y, size * 0.25):
        panel.circle(*pip, size * 0.093, WHITE)


def card(panel: Panel, x: float, y: float, width: float, height: float, face: object = None, ink: str = INK) -> None:
    """With no face, it lies face down."""
    middle = x + width / 2, y + height / 2
    if face is None:
        panel.rect(x, y, width, height, CARD_BACK, PANEL, radius=3)
        panel.polygon(star(*middle, min(width, height) * 0.3, 4, 0.45), tint(CARD_BACK, 0.55))
    else:
        panel.rect(x, y, width, height, WHITE, ink, radius=3)
        panel.text(*middle, face, height * 0.52, ink, "middle", bold=True, fit=width - 4)


def button(
    panel: Panel, name: str, label: str, x: float, y: float, width: float, height: float, note: str = ""
) -> None:
    """A region that shows its label."""
    panel.rect(x, y, width, height, SAND, RULE, radius=6)
    panel.text(x + width / 2, y + height / 2 - 9 * bool(note), label, 16, INK, "middle", bold=True, fit=width - 10)
    panel.text(x + width / 2, y + height / 2 + 11, note, 13, MUTED, "middle", fit=width - 10)
    panel.region(name, label, x, y, width, height)
