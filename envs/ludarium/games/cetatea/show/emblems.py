"""What both the boards and the news draw."""

from ludarium.render import Panel
from ludarium.render.palette import BRONZE, GOLD, INK, PANEL
from ludarium.render.pieces import scaled

_GATE = ((-1, 1), (-1, -1), (-0.55, -1), (-0.55, -0.6), (-0.22, -0.6), (-0.22, -1), (0.22, -1), (0.22, -0.6))
_GATE_RIGHT = ((0.55, -0.6), (0.55, -1), (1, -1), (1, 1), (0.4, 1), (0.4, 0.2), (0, -0.15), (-0.4, 0.2), (-0.4, 1))
_OBJECTIVE = ((-0.8, 1), (-0.8, 0), (-0.3, -0.3), (0, -1.15), (0.3, -0.3), (0.8, 0), (0.8, 1))
_TRAP = ((-1, 0.8), (0, -1), (1, 0.8))
_GEM = ((-1.15, -0.3), (-0.7, -0.8), (0.7, -0.8), (1.15, -0.3), (0, 1.05))


def site_emblem(panel: Panel, x: float, y: float, size: float, is_gate: bool, colour: str) -> None:
    panel.polygon(scaled((*_GATE, *_GATE_RIGHT) if is_gate else _OBJECTIVE, x, y, size), colour)


def trap_emblem(panel: Panel, x: float, y: float, size: float, own: bool) -> None:
    panel.polygon(scaled(_TRAP, x, y, size), INK if own else PANEL, INK)


def gem_emblem(panel: Panel, x: float, y: float, size: float, value: object) -> None:
    panel.polygon(scaled(_GEM, x, y, size), GOLD, BRONZE)
    panel.text(x, y - size * 0.15, value, size * 0.95, INK, "middle", bold=True, fit=size * 1.5)
