"""What the docs' plots share."""

import io

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE, GREEN, GREY, GRID, INK = "#1f64a8", "#c8571b", "#2b9a78", "#8b8b8b", "#e2e2e2", "#222222"


def svg_of(figure):
    """The same text each time: it has no date, and its ids are not random."""
    out = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "ludarium", "svg.fonttype": "none"}):
        figure.savefig(out, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return out.getvalue()


def win_shares_svg(panels, fill):
    """Plots side by side. `panels` are (title, fair share, data), and `fill(axes, data)` draws the data and returns
    the axes' settings.
    """
    figure = Figure(figsize=(9, 3.6))
    figure.subplots_adjust(left=0.08, right=0.99, bottom=0.14, top=0.82, wspace=0.27)
    row = figure.subplots(1, len(panels))
    for axes, (title, fair, data) in zip(row, panels, strict=True):
        settings = fill(axes, data)
        axes.axhline(fair, color=GREY, linestyle="--", linewidth=1, label="fair share")
        axes.set(title=title, **settings)
        axes.yaxis.set(major_locator=MaxNLocator(6, steps=[1, 2, 5]), major_formatter=PercentFormatter(1, decimals=0))
        axes.grid(axis="y", color=GRID)
        axes.spines[["top", "right"]].set_visible(False)
    row[0].set_ylabel("win share against the heuristic")
    handles, labels = row[0].get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend, loc="upper center", ncols=max(3, len(legend)), frameon=False)
    return svg_of(figure)
