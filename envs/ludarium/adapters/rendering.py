"""The render modes, which all adapters share. The drawing code is imported only when a picture is asked for."""

import sys

import numpy as np
from numpy.typing import NDArray

from ludarium.core.game import State
from ludarium.core.wording import unknown

RENDER_MODES = ("ansi", "rgb_array", "svg", "human")
RENDER_FPS = 2

Frame = str | NDArray[np.uint8]


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(unknown("render mode", mode, RENDER_MODES))
    return mode


def render(state: State, mode: str | None, seat: int | None) -> Frame | None:
    """The position as one seat knows it or, for no seat, only what every seat knows."""
    if mode in (None, "ansi"):
        return None if mode is None else state.describe(seat)
    from ludarium.render import Picture, window

    if mode == "human":
        window.show(state, seat, RENDER_FPS)
        return None
    return Picture(state, seat).svg() if mode == "svg" else Picture(state, seat).array()


def close_window(mode: str | None) -> None:
    if mode == "human" and (window := sys.modules.get("ludarium.render.window")):
        window.close()
