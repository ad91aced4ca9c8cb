"""Scenes as pixels. Pillow does not smooth shapes, so they are drawn larger and then reduced."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw

from ludarium.render.lettering import BOLD_STROKE, font
from ludarium.render.palette import PAPER
from ludarium.render.scene import DrawnScene, Path, Rect, Text


@lru_cache(maxsize=2048)
def _stencil(letters: str, size: float, bold: bool) -> tuple[Image.Image, int, int]:
    """A text's coverage, and where its corner lies from the start of the baseline."""
    face, stroke = font(size), size * BOLD_STROKE / 2 if bold else 0
    left, top, right, bottom = map(math.floor, face.getbbox(letters, anchor="ls", stroke_width=stroke))
    mask = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(mask).text((-left, -top), letters, 255, face, "ls", stroke_width=stroke)
    return mask, left, top


class _Pen:
    """Draws one panel's shapes. An outline straddles its edge, as in SVG."""

    def __init__(self, image: Image.Image, left: float, top: float, zoom: int) -> None:
        self.draw, self.left, self.top, self.zoom = ImageDraw.Draw(image), left, top, zoom

    def at(self, x: float, y: float) -> tuple[int, int]:
        return round((self.left + x) * self.zoom), round((self.top + y) * self.zoom)

    def thickness(self, weight: float) -> int:
        return max(1, round(weight * self.zoom))

    def rect(self, shape: Rect) -> None:
        half = shape.weight / 2 if shape.stroke else 0
        left, top = self.at(shape.x - half, shape.y - half)
        width, height = (max(1, round((side + 2 * half) * self.zoom)) for side in (shape.width, shape.height))
        box, thickness = (left, top, left + width - 1, top + height - 1), self.thickness(shape.weight)
        if shape.width == shape.height == 2 * shape.radius:
            self.draw.ellipse(box, shape.fill, shape.stroke, thickness)
        else:
            radius = min(round((shape.radius + half) * self.zoom), min(width, height) // 2 - 2) if shape.radius else 0
            self.draw.rounded_rectangle(box, max(radius, 0), shape.fill, shape.stroke, thickness)

    def path(self, shape: Path) -> None:
        points = [self.at(x, y) for x, y in shape.points]
        if shape.fill:
            self.draw.polygon(points, shape.fill)
        if shape.stroke:
            thickness = self.thickness(shape.weight)
            self.draw.line(points + points[: shape.closed], shape.stroke, thickness)
            for point in points if thickness > 2 else ():
                self.draw.circle(point, (thickness - 1) / 2, shape.stroke)

    def text(self, shape: Text) -> None:
        mask, left, top = _stencil(shape.letters, max(1, round(shape.size * self.zoom, 1)), shape.bold)
        x, y = self.at(shape.x, shape.baseline)
        self.draw.bitmap((x + left, y + top), mask, shape.fill)


def image_of(scene: DrawnScene, scale: int) -> Image.Image:
    oversampling = 3 if scale == 1 else 2
    zoom, (width, height) = scale * oversampling, scene.size
    image = Image.new("RGB", (width * zoom, height * zoom), PAPER)
    for left, top, panel in scene.placed():
        pen = _Pen(image, left, top, zoom)
        for shape in panel.shapes:
            if isinstance(shape, Rect):
                pen.rect(shape)
            elif isinstance(shape, Path):
                pen.path(shape)
            else:
                pen.text(shape)
    return image.reduce(oversampling)
