"""What the docs' plots share."""

import io

import matplotlib

BLUE, ORANGE, GREY, GRID, INK = "#1f64a8", "#c8571b", "#8b8b8b", "#e2e2e2", "#222222"


def svg_of(figure):
    """The same text each time: it has no date, and its ids are not random."""
    out = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "ludarium", "svg.fonttype": "none"}):
        figure.savefig(out, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return out.getvalue()
