"""Text in Roboto, which has the Latin, Greek and Cyrillic alphabets. It comes from a package, not from the system."""

import io
import unicodedata
from functools import cache, lru_cache
from importlib import resources
from typing import Literal

from PIL import ImageFont

Point = tuple[float, float]

FAMILY = "Roboto"
CAP_HEIGHT = 0.71
BOLD_STROKE = 0.045
"""Bold is an outline of this width, in ems. So it is as wide as plain text, and an SVG holds one font."""

_MEASURED_AT = 200


@cache
def font_file(kind: Literal["ttf", "woff2"]) -> bytes:
    return (resources.files("xstatic.pkg.roboto_fontface") / f"data/fonts/roboto/Roboto-Regular.{kind}").read_bytes()


@lru_cache(maxsize=256)
def font(size: float) -> ImageFont.FreeTypeFont:
    """With the one layout engine that every Pillow has, so that all machines draw alike."""
    return ImageFont.truetype(io.BytesIO(font_file("ttf")), size, layout_engine=ImageFont.Layout.BASIC)


def one_line(text: object) -> str:
    """With each accent joined to its letter, and a space for whatever cannot be printed."""
    return "".join(letter if letter.isprintable() else " " for letter in unicodedata.normalize("NFC", str(text)))


@lru_cache(maxsize=8192)
def _ems(text: str) -> float:
    return font(_MEASURED_AT).getlength(one_line(text)) / _MEASURED_AT


def width_of(text: str, size: float) -> float:
    """In pixels, as `Panel.text` would draw it."""
    return _ems(text) * size


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
