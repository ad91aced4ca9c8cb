"""The learning curves."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..drawing import BLUE, GREY, GRID, ORANGE, svg_of

COLOURS = {"assisted": BLUE, "plain": ORANGE}


def _panel(axes, title, fair, tracks):
    for track, curves in tracks.items():
        millions = np.array([curve["steps"] for curve in curves]) / 1e6
        shares = np.array([curve["win_share"] for curve in curves])
        axes.plot(millions.T, shares.T, color=COLOURS[track], linewidth=0.8, alpha=0.35)
        axes.plot(millions.mean(axis=0), shares.mean(axis=0), color=COLOURS[track], linewidth=2, label=track)
    axes.axhline(fair, color=GREY, linestyle="--", linewidth=1, label="fair share")
    axes.set(title=title, xlabel="millions of steps", xlim=(0, None), ylim=(0, None))
    axes.yaxis.set(major_locator=MaxNLocator(6, steps=[1, 2, 5]), major_formatter=PercentFormatter(1, decimals=0))
    axes.grid(axis="y", color=GRID)
    axes.spines[["top", "right"]].set_visible(False)


def draw(panels):
    """`panels` are (title, fair share, track -> each seed's curve)."""
    figure = Figure(figsize=(9, 3.6))
    figure.subplots_adjust(left=0.08, right=0.99, bottom=0.14, top=0.82, wspace=0.27)
    row = figure.subplots(1, len(panels))
    for axes, panel in zip(row, panels, strict=True):
        _panel(axes, *panel)
    row[0].set_ylabel("win share against the heuristic")
    figure.legend(*row[0].get_legend_handles_labels(), loc="upper center", ncols=3, frameon=False)
    return svg_of(figure)
