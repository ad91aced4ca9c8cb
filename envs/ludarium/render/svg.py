"""Scenes as SVG."""

import base64
from collections.abc import Iterable
from html import escape

from ludarium.render.lettering import BOLD_STROKE, FAMILY, font_file
from ludarium.render.palette import PAPER
from ludarium.render.scene import WIDTH, DrawnPanel, DrawnScene, Rect, Region, Shape, Text

_STYLE = f'font-family="{FAMILY}, Helvetica, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round"'


def _number(value: float) -> str:
    return f"{round(float(value), 2):g}"


def _box(box: Rect | Region) -> str:
    corner = f' rx="{_number(box.radius)}"' if box.radius else ""
    return (
        f'x="{_number(box.x)}" y="{_number(box.y)}" width="{_number(box.width)}" height="{_number(box.height)}"{corner}'
    )


def _paint(fill: str | None, stroke: str | None, weight: float) -> str:
    outline = f' stroke="{escape(stroke)}" stroke-width="{_number(weight)}"' if stroke else ""
    return f'fill="{escape(fill or "none")}"{outline}'


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        paint = _paint(shape.fill, shape.fill if shape.bold else None, shape.size * BOLD_STROKE)
        place = f'x="{_number(shape.x)}" y="{_number(shape.baseline)}" font-size="{_number(shape.size)}"'
        return f"<text {place} {paint}>{escape(shape.letters)}</text>"
    paint = _paint(shape.fill, shape.stroke, shape.weight)
    if isinstance(shape, Rect):
        return f"<rect {_box(shape)} {paint}/>"
    points = " ".join(f"{_number(x)},{_number(y)}" for x, y in shape.points)
    return f'<{"polygon" if shape.closed else "polyline"} points="{points}" {paint}/>'


def _elements(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def document(scene: DrawnScene) -> str:
    """A file that stands alone, with its font inside."""
    width, height = scene.size
    font = base64.b64encode(font_file("woff2")).decode()
    panels = "\n".join(
        f'<g transform="translate({_number(x)} {_number(y)})">{_elements(panel.shapes)}</g>'
        for x, y, panel in scene.placed()
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" {_STYLE}>\n<title>{escape(f"{scene.title}. {scene.stage}. {scene.status}")}</title>\n'
        f"<style>@font-face{{font-family:{FAMILY};src:url(data:font/woff2;base64,{font})}}</style>\n"
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>\n{panels}\n</svg>\n'
    )


def clickable(panel: DrawnPanel) -> str:
    """One panel for the page, with its overlays and regions."""
    overlays = "".join(
        f'<g class="overlay" data-name="{escape(name)}">{_elements(shapes)}</g>'
        for name, shapes in panel.overlays.items()
    )
    regions = "".join(
        f'<rect class="region" data-name="{escape(one.name)}" {_box(one)}><title>{escape(one.label)}</title></rect>'
        for one in panel.regions
    )
    below, above = map(_elements, panel.layers)
    return (
        f'<svg viewBox="0 0 {WIDTH} {_number(panel.height)}" {_STYLE}>'
        f'<g aria-hidden="true">{below}{overlays}</g>{regions}<g aria-hidden="true">{above}</g></svg>'
    )
