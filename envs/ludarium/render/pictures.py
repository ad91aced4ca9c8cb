"""A position's picture, in each of its forms."""

import os
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ludarium.core.game import State, engine_of
from ludarium.core.registry import imported
from ludarium.core.wording import shown, unknown
from ludarium.render.painter import Painter, TextPainter
from ludarium.render.raster import image_of
from ludarium.render.scene import DrawnScene
from ludarium.render.story import Story
from ludarium.render.svg import document

MAX_SCALE = 4


def painter_of(state: State) -> type[Painter[Any, Any]]:
    location = engine_of(state.game).definition.picture
    return TextPainter if location is None else cast(type[Painter[Any, Any]], imported(location))


def scene_of(state: State, seat: int | None, story: Story[Any] | None = None) -> DrawnScene:
    painter = painter_of(state)(state, None if seat is None else engine_of(state.game).checked_seat(seat))
    painter.story = story
    painter.paint()
    return cast(DrawnScene, painter.scene)


class Picture:
    """A position as one seat knows it or, with no seat, only what every seat knows. A notebook shows it."""

    def __init__(self, state: State, seat: int | None = None) -> None:
        self._scene = scene_of(state, seat)

    def svg(self) -> str:
        return document(self._scene)

    def image(self, scale: int = 1) -> Image.Image:
        """A Pillow image, 1,072 pixels wide times `scale`."""
        if scale not in range(1, MAX_SCALE + 1):
            raise ValueError(f"scale must be a whole number from 1 to {MAX_SCALE}, not {shown(scale)}")
        return image_of(self._scene, int(scale))

    def array(self, scale: int = 1) -> NDArray[np.uint8]:
        """[height, width, 3]"""
        return np.array(self.image(scale))

    def save(self, path: str | os.PathLike[str], scale: int = 1) -> None:
        """Writes a `.svg` or a `.png` file. Only the latter has a scale."""
        path = Path(path).expanduser()
        if path.suffix.lower() == ".svg":
            path.write_text(self.svg(), encoding="utf-8")
        elif path.suffix.lower() == ".png":
            self.image(scale).save(path)
        else:
            raise ValueError(unknown("kind of picture", path.suffix, (".svg", ".png")))

    def _repr_svg_(self) -> str:
        return self.svg()
