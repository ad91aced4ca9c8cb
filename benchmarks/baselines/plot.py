"""The learning curves."""

import numpy as np

from ..drawing import BLUE, ORANGE, win_shares_svg

COLOURS = {"assisted": BLUE, "plain": ORANGE}


def _panel(axes, tracks):
    for track, curves in tracks.items():
        millions = np.array([curve["steps"] for curve in curves]) / 1e6
        shares = np.array([curve["win_share"] for curve in curves])
        axes.plot(millions.T, shares.T, color=COLOURS[track], linewidth=0.8, alpha=0.35)
        axes.plot(millions.mean(axis=0), shares.mean(axis=0), color=COLOURS[track], linewidth=2, label=track)
    return {"xlabel": "millions of steps", "xlim": (0, None), "ylim": (0, None)}


def draw(panels):
    """`panels` are (title, fair share, track -> each seed's curve)."""
    return win_shares_svg(panels, _panel)
