"""The learning curves, as SVG."""

import math

import numpy as np

from ..svg import BLUE, GREY, GRID, ORANGE, line, picture, text

PANEL, GAP, LEFT, TOP, BOTTOM = 230, 52, 48, 56, 276
COLOURS = {"assisted": BLUE, "plain": ORANGE}
DASHED = 'stroke-dasharray="5 4"'


def _panel(left, title, fair, tracks):
    runs = [curve for curves in tracks.values() for curve in curves]
    last = max(curve["steps"][-1] for curve in runs)
    top = math.floor(10 * max(fair, *(max(curve["win_share"]) for curve in runs))) + 1

    def x(steps):
        return left + PANEL * steps / last

    def y(share):
        return round(BOTTOM - (BOTTOM - TOP) * 10 * share / top, 1)

    def path(steps, shares, colour, style):
        points = " ".join(f"{x(a):.1f},{y(b)}" for a, b in zip(steps, shares, strict=True))
        return f'<polyline points="{points}" fill="none" stroke="{colour}" {style}/>'

    parts = [text(left + PANEL / 2, TOP - 14, title, "middle")]
    for tenths in range(top + 1):
        level = y(tenths / 10)
        parts += [line(left, level, left + PANEL, level, GRID), text(left - 6, level, f"{10 * tenths}%", "end")]
    parts += [text(x(1e6 * millions), BOTTOM + 14, str(millions), "middle") for millions in range(int(last / 1e6) + 1)]
    parts.append(path((0, last), (fair, fair), GREY, DASHED))
    for track, curves in tracks.items():
        parts += [path(curve["steps"], curve["win_share"], COLOURS[track], 'opacity="0.35"') for curve in curves]
        means = (np.mean([curve[key] for curve in curves], axis=0) for key in ("steps", "win_share"))
        parts.append(path(*means, COLOURS[track], 'stroke-width="2.5"'))
    return parts


def draw(panels):
    """`panels` are (title, fair share, track -> each seed's curve)."""
    width = LEFT + len(panels) * (PANEL + GAP) - GAP + 12
    parts = [text(LEFT, 14, "win share against the heuristic", "start")]
    for place, (name, colour) in enumerate([*COLOURS.items(), ("fair share", GREY)]):
        left = width - 330 + 110 * place
        style = 'stroke-width="2.5"' if name in COLOURS else DASHED
        parts += [f'<path d="M{left} 14h23" stroke="{colour}" {style}/>', text(left + 28, 14, name, "start")]
    for place, panel in enumerate(panels):
        parts += _panel(LEFT + place * (PANEL + GAP), *panel)
    return picture(width, BOTTOM + 50, [*parts, text(width / 2, BOTTOM + 36, "millions of steps", "middle")])
