"""Seen and unseen sets, side by side."""

from ..drawing import BLUE, ORANGE, win_shares_svg

COLOURS = {"seen sets": BLUE, "unseen sets": ORANGE}


def _panel(axes, groups):
    for place, bars in enumerate(groups.values()):
        for shift, (label, colour), results in zip((-0.17, 0.17), COLOURS.items(), bars, strict=True):
            shares = [result["win_share"] for result in results]
            axes.hlines(sum(shares) / len(shares), place + shift - 0.14, place + shift + 0.14, colour, linewidth=2.5)
            for number, result in enumerate(results):
                x = place + shift + 0.08 * (number - (len(results) - 1) / 2)
                axes.vlines(x, *result["interval"], colour, linewidth=0.8, alpha=0.6)
                axes.plot(x, result["win_share"], "o", color=colour, markersize=4, label=label)
    axes.set_xticks(range(len(groups)), map(str, groups))
    return {"xlabel": "sets trained on", "xlim": (-0.55, len(groups) - 0.45)}


def draw(panels):
    """`panels` are (title, fair share, number of sets -> each seed's results on seen sets, and on unseen ones)."""
    return win_shares_svg(panels, _panel)
