"""The plot of decisions a second, as SVG."""

import math
from html import escape

WIDTH, LEFT, RIGHT, ROW, TOP = 860, 320, 780, 24, 12
OURS, THEIRS, GRID, INK = "#1f64a8", "#8b8b8b", "#e2e2e2", "#222222"


def _text(x, y, text, anchor, fill=INK):
    return f'<text x="{x:.1f}" y="{y + 4.5}" text-anchor="{anchor}" fill="{fill}">{escape(text)}</text>'


def _line(x1, y1, x2, y2, colour, width=1):
    return f'<line x1="{x1:.1f}" y1="{y1}" x2="{x2:.1f}" y2="{y2}" stroke="{colour}" stroke-width="{width}"/>'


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

    parts = [f'<rect width="{WIDTH}" height="{bottom + 50}" fill="white"/>']
    for tick in (10**power for power in range(first, last + 1)):
        parts += [_line(x(tick), TOP, x(tick), bottom, GRID), _text(x(tick), bottom + 12, _short(tick), "middle")]
    for index, (label, ours, low, median, high) in enumerate(sorted(rows, key=lambda row: -row[3])):
        y, colour, ink = TOP + ROW * (index + 0.5), OURS if ours else THEIRS, OURS if ours else INK
        parts += [_text(LEFT - 12, y, label, "end", ink), _line(LEFT, y, x(low), y, GRID)]
        parts += [_line(x(low), y, x(high), y, colour, 2), _text(x(high) + 10, y, _short(median), "start", ink)]
        parts.append(f'<circle cx="{x(median):.1f}" cy="{y}" r="4.5" fill="{colour}"/>')
    parts.append(_text((LEFT + RIGHT) / 2, bottom + 34, "decisions a second on one core: median and range", "middle"))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 50}" width="{WIDTH}"'
    return "\n".join([f'{head} font-family="Helvetica, Arial, sans-serif" font-size="13">', *parts, "</svg>\n"])
