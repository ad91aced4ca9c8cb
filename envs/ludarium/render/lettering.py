"""Text in Aileron, the font inside Pillow. It has no accented letters, so accents are drawn as strokes."""

import unicodedata
from functools import cache, lru_cache

from PIL import ImageFont

Point = tuple[float, float]

CAP_HEIGHT = 0.70
BOLD_STROKE = 0.045
"""The font has one weight. Bold is an outline of this width, in ems."""
LETTERS = frozenset(map(chr, range(32, 127))) | frozenset("°±·«»“”…")

_X_HEIGHT = 0.52
_MEASURED_AT = 200
_SPELLED = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D"}
_SPELLED |= {"\u0131": "i", "\u2018": "'", "\u2019": "'", "\u2013": "-", "\u2014": "-", "\u2212": "-"}
# Each accent's strokes, in ems: across from the letter's middle, and up from its top or down from the baseline.
_ABOVE: dict[str, list[list[Point]]] = {
    "\u0300": [[(-0.08, 0.23), (0.04, 0.10)]],
    "\u0301": [[(-0.04, 0.10), (0.08, 0.23)]],
    "\u0302": [[(-0.12, 0.10), (0, 0.22), (0.12, 0.10)]],
    "\u0303": [[(-0.15, 0.12), (-0.07, 0.19), (0.07, 0.12), (0.15, 0.19)]],
    "\u0304": [[(-0.14, 0.14), (0.14, 0.14)]],
    "\u0306": [[(-0.13, 0.22), (-0.08, 0.14), (0, 0.11), (0.08, 0.14), (0.13, 0.22)]],
    "\u0307": [[(0, 0.13), (0, 0.17)]],
    "\u0308": [[(-0.1, 0.13), (-0.1, 0.17)], [(0.1, 0.13), (0.1, 0.17)]],
    "\u030a": [[(0, 0.08), (0.08, 0.16), (0, 0.24), (-0.08, 0.16), (0, 0.08)]],
    "\u030b": [[(-0.12, 0.10), (-0.03, 0.23)], [(0.06, 0.10), (0.15, 0.23)]],
    "\u030c": [[(-0.12, 0.22), (0, 0.10), (0.12, 0.22)]],
}
_BELOW: dict[str, list[list[Point]]] = {
    "\u0323": [[(0, 0.12), (0, 0.16)]],
    "\u0326": [[(0.04, 0.11), (0.04, 0.17), (-0.02, 0.26)]],
    "\u0327": [[(0.02, 0), (0, 0.08), (0.08, 0.15), (-0.05, 0.22)]],
    "\u0328": [[(0.14, 0), (0.05, 0.13), (0.17, 0.19)]],
}


@lru_cache(maxsize=256)
def font(size: float) -> ImageFont.FreeTypeFont:
    loaded = ImageFont.load_default(size)
    if not isinstance(loaded, ImageFont.FreeTypeFont):
        raise ImportError("pictures need a Pillow that was built with FreeType, as its wheels are")
    return loaded


@cache
def font_file() -> bytes:
    return font(_MEASURED_AT).font_bytes


def drawable(letters: str) -> str:
    """With a question mark for each letter that the font lacks."""
    return "".join(letter if letter in LETTERS else "?" for letter in letters)


@lru_cache(maxsize=8192)
def spelled(text: str) -> tuple[str, float, list[list[Point]]]:
    """The text's bare letters, their width, and its accents as strokes from the start of the baseline. All in ems."""

    def width(letters: str) -> float:
        return font(_MEASURED_AT).getlength(drawable(letters)) / _MEASURED_AT

    bare, strokes = "", []
    for letter in text:
        base, *accents = list(unicodedata.normalize("NFD", letter))
        if not base.isascii():
            bare += _SPELLED.get(letter, letter)
            continue
        bare += base
        for accent in accents:
            middle, top = width(bare) - width(base) / 2, _X_HEIGHT if base in "acegmnopqrsuvwxyz" else CAP_HEIGHT
            strokes += [[(middle + x, -top - y) for x, y in stroke] for stroke in _ABOVE.get(accent, [])]
            strokes += [[(middle + x, y) for x, y in stroke] for stroke in _BELOW.get(accent, [])]
    return bare, width(bare), strokes


def width_of(text: str, size: float) -> float:
    """In pixels, as `Panel.text` would draw it."""
    return spelled(text)[1] * size


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
