"""The report's plots. Each is 4.5 inches wide, so that its type can be read in a paper's column and on a phone."""

import io
import itertools
import warnings
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.reports import curves
from ludarium_training.arena.statistics.results import Standings

WIDTH, LONGEST_LABEL, MOST_NUMBERED = 4.5, 24, 12
COLOURS = ("#1f64a8", "#d1620a", "#17855c", "#a8478c", "#8a6d00", "#4aa3d1", "#c23a3a", "#555555")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_STYLE: dict[str, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e2e2e2",
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # a name may have a dollar sign
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "ludarium",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"])}


class Plot(NamedTuple):
    pdf: bytes
    svg: bytes


def _short(label: str, longest: int = LONGEST_LABEL) -> str:
    text = printable(label)
    return text if len(text) <= longest else f"…{text[1 - longest :]}"


def _ranked(result: Standings) -> list[str]:
    return [f"{rank}. {_short(label)}" for rank, label in enumerate(result.ratings, 1)]


def _limits(values: Any, ends: Any) -> tuple[float, float]:
    """Of an axis of ratings. An interval that the games leave open runs to its edge."""
    shown = np.concatenate([[0], values, [end for end in ends if abs(end) < curves.OPEN / 100]])
    margin = max(10, 0.08 * np.ptp(shown))
    return shown.min() - margin, shown.max() + margin


def _ratings(result: Standings) -> Figure:
    figure = Figure((WIDTH, 0.7 + 0.24 * len(result.ratings)))
    axes, ratings = figure.subplots(), list(result.ratings.values())
    limits = _limits([rating.rating for rating in ratings], np.ravel(list(map(curves.ends, ratings))))
    axes.axvline(0, color="#888888", linewidth=0.8)
    for row, rating in enumerate(ratings):
        ends = np.clip(curves.ends(rating), *limits)
        axes.plot(ends, [row, row], color=COLOURS[0])
        axes.plot(rating.rating, row, "o", color=COLOURS[0], markersize=5)
        for end, limit, head in zip(ends, limits, "<>", strict=True):
            if end == limit:
                axes.plot(end, row, head, color=COLOURS[0], clip_on=False)
    axes.set(xlabel="rating (Elo scale)", xlim=limits, ylim=(len(ratings) - 0.5, -0.5))
    axes.set_yticks(range(len(ratings)), _ranked(result))
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.grid(axis="x")
    return figure


def _payoffs(result: Standings) -> Figure:
    labels, fair = list(result.ratings), 100 / len(result.seats)
    shares = np.full((len(labels), len(labels)), np.nan)
    for payoff in result.payoffs:
        shares[labels.index(payoff.agent), labels.index(payoff.against)] = 100 * payoff.win_share
    figure = Figure((max(WIDTH, 2.6 + 0.24 * len(labels)), 1.3 + 0.26 * len(labels)))
    axes = figure.subplots()
    colours = LinearSegmentedColormap.from_list("payoffs", ["#e88632", "#ffffff", "#468cd2"])
    cells = axes.pcolormesh(shares, cmap=colours.with_extremes(bad="#e6e6e6"), norm=TwoSlopeNorm(fair, 0, 100))
    if len(labels) > MOST_NUMBERED:
        figure.colorbar(cells, ticks=[0, round(fair), 100])
    else:
        for row, column in itertools.permutations(range(len(labels)), 2):
            axes.text(column + 0.5, row + 0.5, f"{shares[row, column]:.0f}", ha="center", va="center", size=8)
    axes.set_xticks(np.arange(len(labels)) + 0.5, [str(rank + 1) for rank in range(len(labels))], size=8)
    axes.set_yticks(np.arange(len(labels)) + 0.5, _ranked(result))
    axes.set(title="win share (%)", xlabel="in the other seats", ylim=(len(labels), 0))
    return figure


def _against_steps(panels: dict[str, curves.Series]) -> tuple[Figure, list[Axes]]:
    """A panel for each label of the upright axis. A method is its mean in a band, and a thin line for each seed."""
    names = list(dict.fromkeys(name for series in panels.values() for name in series))
    figure = Figure((WIDTH, 0.5 + 2.4 * len(panels) + 0.22 * len(names)))
    column, legend = list(figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]), {}
    for axes, (label, series) in zip(column, panels.items(), strict=True):
        for name, seeds in series.items():
            number, mean = names.index(name), curves.pooled(seeds)
            colour, dashes = COLOURS[number % len(COLOURS)], DASHES[number % len(DASHES)]
            for seed in seeds if len(seeds) > 1 else ():
                axes.plot(seed.steps, seed.value, color=colour, linewidth=0.6, alpha=0.5)
            if len(mean.steps) == 1:
                axes.vlines(mean.steps, mean.low, mean.high, colour, linewidth=6, alpha=0.18)
            axes.fill_between(mean.steps, mean.low, mean.high, color=colour, alpha=0.18, linewidth=0)
            (line,) = axes.plot(mean.steps, mean.value, color=colour, linestyle=dashes, marker="o", markersize=2.5)
            legend[name] = line, _short(name, 36) + f" ({len(seeds)} seeds)" * (len(seeds) > 1)
        axes.set_ylabel(label)
        axes.grid(axis="y")
    column[-1].set(xlabel="training steps", xlim=(0, None))
    column[-1].xaxis.set(major_locator=MaxNLocator(5, steps=[1, 2, 5, 10]), major_formatter=EngFormatter(sep=""))
    figure.legend(*zip(*legend.values(), strict=True), loc="outside lower center", frameon=False)
    return figure, column


def _learning(result: Standings) -> Figure | None:
    if not (found := curves.learning(result)):
        return None
    figure, column = _against_steps({f"win share against\n{_short(name)}": series for name, series in found.items()})
    for axes in column:
        axes.axhline(1 / len(result.seats), color="#888888", linewidth=0.8)
        axes.set_ylim(0, min(1, axes.get_ylim()[1]))
        axes.yaxis.set(major_locator=MaxNLocator(5, steps=[1, 2, 5, 10]), major_formatter="{x:.0%}")
    return figure


def _rating_curves(result: Standings) -> Figure | None:
    if not (series := curves.ratings(result)):
        return None
    figure, (axes,) = _against_steps({"rating (Elo scale)": series})
    means, seeds = list(map(curves.pooled, series.values())), itertools.chain(*series.values())
    ends = np.concatenate([end for mean in means for end in (mean.low, mean.high)])
    axes.set_ylim(_limits(np.concatenate([seed.value for seed in seeds]), ends))
    return figure


def _saved(figure: Figure, kind: str) -> bytes:
    figure.savefig(out := io.BytesIO(), format=kind, metadata=_UNDATED[kind])
    figure.set_layout_engine("none")  # the next format keeps this layout, which is half the work
    return out.getvalue()


def plots(result: Standings) -> dict[str, Plot]:
    """By name, those that there is data for. The user's own settings of Matplotlib neither count nor change."""
    makers = {"ratings": _ratings, "payoffs": _payoffs, "learning": _learning, "checkpoints": _rating_curves}
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figures = {name: figure for name, make in makers.items() if (figure := make(result))}
        return {name: Plot(_saved(figure, "pdf"), _saved(figure, "svg")) for name, figure in figures.items()}
