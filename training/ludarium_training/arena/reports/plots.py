"""The report's plots, as SVG that needs no font, script or library."""

import math
from collections.abc import Iterable
from html import escape

from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.reports.sheets import elo, elo_range
from ludarium_training.arena.statistics.results import Standings

WIDTH, ROW, LONGEST_LABEL = 860, 24, 36
COLOURS = ("#1f64a8", "#d1620a", "#17855c", "#a8478c", "#8a6d00", "#4aa3d1", "#c23a3a", "#555555")


class Axis:
    """Maps values to pixels, between round numbers."""

    def __init__(self, values: Iterable[float], start: float, end: float) -> None:
        low, *_, high = sorted([0.0, *values])
        rough = max(high - low, 10) / 7
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        first = math.floor(low / step)
        self.ticks = [step * number for number in range(first, max(math.ceil(high / step), first + 1) + 1)]
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        part = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + min(max(part, 0), 1) * (self.end - self.start), 1)


def _text(x: float, y: float, text: str, anchor: str) -> str:
    text = printable(text)
    short = text if len(text) <= LONGEST_LABEL else "…" + text[1 - LONGEST_LABEL :]
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(short)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}" stroke-width="{width}"/>'


def _dot(x: float, y: float, colour: str, result: Standings, label: str) -> str:
    rating = result.ratings[label]
    tip = escape(f"{printable(label)}: {elo(rating.rating)} ({elo_range(rating)})")
    return f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"><title>{tip}</title></circle>'


def _svg(height: float, name: str, parts: Iterable[str]) -> str:
    return f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{name}">{"".join(parts)}</svg>'


def _grid_colour(tick: float) -> str:
    return "#ddd" if tick else "#888"


def _bounded_values(result: Standings, labels: Iterable[str]) -> Iterable[float]:
    for rating in (result.ratings[label] for label in labels):
        yield rating.interval[0] if rating.unbounded in (None, "above") else rating.rating - 100
        yield rating.interval[1] if rating.unbounded in (None, "below") else rating.rating + 100


def _ends(result: Standings, label: str, axis: Axis) -> tuple[float, float]:
    """An interval that the games leave open runs to the edge of the plot."""
    rating = result.ratings[label]
    low = axis.start if rating.unbounded in ("below", "both") else axis(rating.interval[0])
    return low, axis.end if rating.unbounded in ("above", "both") else axis(rating.interval[1])


def ratings_plot(result: Standings) -> str:
    left = 24 + 8 * min(LONGEST_LABEL, max(len(printable(label)) for label in result.ratings))
    x, bottom = Axis(_bounded_values(result, result.ratings), left, WIDTH - 30), ROW * len(result.ratings) + 8
    parts = [
        _line(x(t), 0, x(t), bottom, _grid_colour(t)) + _text(x(t), bottom + 14, elo(t), "middle") for t in x.ticks
    ]
    for index, (label, rating) in enumerate(result.ratings.items()):
        y, (low, high) = 16 + ROW * index, _ends(result, label, x)
        parts += [_text(left - 14, y, label, "end"), _line(low, y, high, y, COLOURS[0], 2)]
        for side, edge, point in (("below", low, -8), ("above", high, 8)):
            if rating.unbounded in (side, "both"):
                parts.append(f'<path d="M{edge} {y - 5}v10l{point} -5z" fill="{COLOURS[0]}"/>')
        parts.append(_dot(x(rating.rating), y, COLOURS[0], result, label))
    parts.append(_text((left + WIDTH - 30) / 2, bottom + 34, "rating", "middle"))
    return _svg(bottom + 46, "Ratings with their intervals", parts)


def _steps_text(steps: float) -> str:
    return f"{steps / 1e6:g}M" if steps >= 1e6 else f"{steps / 1e3:g}k" if steps >= 1e3 else f"{steps:g}"


def _series_name(result: Standings, curve: list[str]) -> str:
    """The seeds of one method share a name, and so a colour."""
    methods = (name for name, method in result.methods.items() if curve[-1] in method.agents)
    return next(methods, curve[-1].removesuffix(f"@{result.agents[curve[-1]]['steps']}"))


def training_plot(result: Standings) -> str:
    steps = {label: result.agents[label]["steps"] for curve in result.curves for label in curve}
    left, right, top, bottom = 76, WIDTH - 30, 12, 320
    x, y = Axis(steps.values(), left, right), Axis(_bounded_values(result, steps), bottom, top)
    parts = [_line(left, y(t), right, y(t), _grid_colour(t)) + _text(left - 10, y(t), elo(t), "end") for t in y.ticks]
    parts += [_text(x(tick), bottom + 16, _steps_text(tick), "middle") for tick in x.ticks]
    parts.append(_text((left + right) / 2, bottom + 38, "training steps", "middle"))
    parts.append(f'<g transform="rotate(-90)">{_text(-(top + bottom) / 2, 10, "rating", "middle")}</g>')
    colours: dict[str, str] = {}
    for curve in result.curves:
        colour = colours.setdefault(_series_name(result, curve), COLOURS[len(colours) % len(COLOURS)])
        points = [(x(steps[label]), y(result.ratings[label].rating)) for label in curve]
        path = " ".join(f"{across},{up}" for across, up in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>')
        for label, (across, up) in zip(curve, points, strict=True):
            low, high = _ends(result, label, y)
            parts += [_line(across, low, across, high, colour), _dot(across, up, colour, result, label)]
    for index, (name, colour) in enumerate(colours.items()):
        across, down = left + 370 * (index % 2), bottom + 62 + 20 * (index // 2)
        parts += [_line(across, down, across + 22, down, colour, 3), _text(across + 30, down, name, "start")]
    return _svg(bottom + 56 + 20 * math.ceil(len(colours) / 2), "Rating against training steps", parts)
