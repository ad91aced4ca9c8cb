"""The `human` render mode: a window or, in a notebook, the cell's output."""

import os
import sys
import warnings
from importlib.util import find_spec

from ludarium.core.extras import how_to_install
from ludarium.core.game import State, engine_of
from ludarium.render.pictures import Picture

_NO_PYGAME = "A window needs the extra [play] (pygame not found), so the position is printed instead."
_UNSEEN_DRIVERS = ("dummy", "offscreen")
_DRIVERS_WITHOUT_OPENGL = ("x11", "offscreen")
"""These can show pixels without it. Mesa's OpenGL loads an LLVM, beside which torch's Triton crashes as it loads."""


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class _Window:
    """Pygame has one window to a process, so envs share it, and none holds what it could not pickle."""

    def __init__(self) -> None:
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # or the process would ignore SIGTERM
        import pygame

        self.pygame, self.clock, self.dismissed = pygame, pygame.time.Clock(), False

    def show(self, picture: Picture, title: str, fps: int) -> None:
        pygame, display, image = self.pygame, self.pygame.display, picture.image()
        display.init()
        if display.get_driver() in _DRIVERS_WITHOUT_OPENGL:
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        screen = display.get_surface()
        if screen is None or screen.get_size() != image.size:
            screen = display.set_mode(image.size)
        display.set_caption(title)
        screen.blit(pygame.image.frombytes(image.tobytes(), image.size, "RGB"), (0, 0))
        display.flip()
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self.dismissed = True
            display.quit()
        elif display.get_driver() not in _UNSEEN_DRIVERS:
            self.clock.tick(fps)


_windows: list[_Window] = []


def show(state: State, seat: int | None, fps: int) -> None:
    """Once its window has been closed by hand, the game goes on unseen."""
    if _in_notebook():
        notebook = sys.modules["IPython"].display
        notebook.clear_output(wait=True)
        notebook.display(Picture(state, seat))
    elif not _windows and find_spec("pygame") is None:
        warnings.warn(f"{_NO_PYGAME} {how_to_install('play')}", stacklevel=1)
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(state.describe(seat).encode(encoding, "backslashreplace").decode(encoding))
    else:
        if not _windows:
            _windows.append(_Window())
        if not _windows[0].dismissed:
            _windows[0].show(Picture(state, seat), engine_of(state.game).definition.title, fps)


def close() -> None:
    if _windows:
        _windows.pop().pygame.display.quit()
