"""The plot of decisions a second, as SVG."""

import math

from ..svg import BLUE, GREY, GRID, INK, line, picture, text

WIDTH, LEFT, RIGHT, ROW, TOP = 860, 320, 780, 24, 12


def _short(rate):
    rate = float(f"{rate:.3g}")
    return f"{rate / 1e6:g}M" if rate >= 1e6 else f"{rate / 1e3:g}k"


def draw(rows):
    """`rows` are (label, whether it is ours, lowest, median, highest). The axis is logarithmic, so they are dots."""
    first = math.floor(math.log10(min(row[2] for row in rows)))
    last = math.ceil(math.log10(max(row[4] for row in rows)))
    bottom = TOP + ROW * len(rows)

    def x(rate):
        return LEFT + (math.log10(rate) - first) / (last - first) * (RIGHT - LEFT)

    parts = []
    for tick in (10**power for power in range(first, last + 1)):
        parts += [line(x(tick), TOP, x(tick), bottom, GRID), text(x(tick), bottom + 12, _short(tick), "middle")]
    for index, (label, ours, low, median, high) in enumerate(sorted(rows, key=lambda row: -row[3])):
        y, colour, ink = TOP + ROW * (index + 0.5), BLUE if ours else GREY, BLUE if ours else INK
        parts += [text(LEFT - 12, y, label, "end", ink), line(LEFT, y, x(low), y, GRID)]
        parts += [line(x(low), y, x(high), y, colour, 2), text(x(high) + 10, y, _short(median), "start", ink)]
        parts.append(f'<circle cx="{x(median):.1f}" cy="{y}" r="4.5" fill="{colour}"/>')
    parts.append(text((LEFT + RIGHT) / 2, bottom + 34, "decisions a second on one core: median and range", "middle"))
    return picture(WIDTH, bottom + 50, parts)
