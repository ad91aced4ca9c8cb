"""The render modes, which all adapters share."""

from ludarium.core.state import State
from ludarium.core.wording import unknown

RENDER_MODES = ("ansi",)
RENDER_FPS = 2

Frame = str


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(unknown("render mode", mode, RENDER_MODES))
    return mode


def render(state: State, mode: str | None, seat: int | None) -> Frame | None:
    """The position as one seat knows it or, for no seat, only what every seat knows."""
    return None if mode is None else state.describe(seat)
