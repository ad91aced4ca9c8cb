"""Seen and unseen sets, side by side."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..drawing import BLUE, GREY, GRID, ORANGE, svg_of

COLOURS = {"seen sets": BLUE, "unseen sets": ORANGE}


def _panel(axes, title, fair, groups):
    for place, bars in enumerate(groups.values()):
        for shift, (label, colour), results in zip((-0.17, 0.17), COLOURS.items(), bars, strict=True):
            shares = [result["win_share"] for result in results]
            axes.hlines(sum(shares) / len(shares), place + shift - 0.14, place + shift + 0.14, colour, linewidth=2.5)
            for number, result in enumerate(results):
                x = place + shift + 0.08 * (number - (len(results) - 1) / 2)
                axes.vlines(x, *result["interval"], colour, linewidth=0.8, alpha=0.6)
                axes.plot(x, result["win_share"], "o", color=colour, markersize=4, label=label)
    axes.axhline(fair, color=GREY, linestyle="--", linewidth=1, label="fair share")
    axes.set(title=title, xlabel="sets trained on", xlim=(-0.55, len(groups) - 0.45))
    axes.set_xticks(range(len(groups)), map(str, groups))
    axes.yaxis.set(major_locator=MaxNLocator(6, steps=[1, 2, 5]), major_formatter=PercentFormatter(1, decimals=0))
    axes.grid(axis="y", color=GRID)
    axes.spines[["top", "right"]].set_visible(False)


def draw(panels):
    """`panels` are (title, fair share, number of sets -> each seed's results on seen sets, and on unseen ones)."""
    figure = Figure(figsize=(9, 3.6))
    figure.subplots_adjust(left=0.08, right=0.99, bottom=0.14, top=0.82, wspace=0.27)
    row = figure.subplots(1, len(panels))
    for axes, panel in zip(row, panels, strict=True):
        _panel(axes, *panel)
    row[0].set_ylabel("win share against the heuristic")
    handles, labels = row[0].get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend, loc="upper center", ncols=3, frameon=False)
    return svg_of(figure)
