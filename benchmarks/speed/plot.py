"""The plot of decisions a second."""

from matplotlib.figure import Figure

from ..drawing import BLUE, GREY, GRID, INK, svg_of


def _short(rate, _position=None):
    rate = float(f"{rate:.3g}")
    return f"{rate / 1e6:g}M" if rate >= 1e6 else f"{rate / 1e3:g}k"


def draw(rows):
    """`rows` are (label, whether it is ours, lowest, median, highest). The axis is logarithmic, so they are dots."""
    height = 0.25 * len(rows) + 0.7
    figure = Figure(figsize=(9, height))
    axes = figure.add_axes((0.41, 0.6 / height, 0.54, 1 - 0.7 / height), xscale="log")
    for label, ours, low, median, high in sorted(rows, key=lambda row: row[3]):
        axes.plot([low, median, high], [label] * 3, "o-", markevery=[1], color=BLUE if ours else GREY)
        ink = BLUE if ours else INK
        axes.text(high * 1.2, label, _short(median), va="center", color=ink, bbox={"color": "white", "pad": 1})
        axes.get_yticklabels()[-1].set_color(ink)
    axes.set(xlabel="decisions a second on one core: median and range", xmargin=0.1, ymargin=0.03, axisbelow=True)
    axes.xaxis.set_major_formatter(_short)
    axes.tick_params(which="both", length=0)
    axes.grid(color=GRID)
    axes.spines[:].set_visible(False)
    return svg_of(figure)
