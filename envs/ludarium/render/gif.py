"""Pictures as an animated GIF."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from ludarium.render.pictures import Picture

LAST_FRAME_MS = 3000
SAMPLES = 6
COLOURS = 255  # one more marks the pixels that a frame leaves as they were
APART = 9


def _palette(pictures: Sequence[Picture]) -> Image.Image:
    """The commonest colours that lie apart, so that flat areas keep theirs exactly."""
    chosen = sorted({(len(pictures) - 1) * part // (SAMPLES - 1) for part in range(SAMPLES)})
    sheet = Image.fromarray(np.concatenate([pictures[index].array() for index in chosen]))
    counted = sorted(sheet.getcolors(sheet.width * sheet.height) or [], reverse=True)
    left, colours = np.array([colour for _, colour in counted], np.int16), list[int]()
    while len(left) and len(colours) < 3 * COLOURS:
        colours += left[0].tolist()
        left = left[abs(left - left[0]).max(axis=1) >= APART]
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours)
    return palette


def animation(pictures: Sequence[Picture], milliseconds: int) -> bytes:
    """All frames share one palette, so that each stores only what has changed."""
    palette, out = _palette(pictures), io.BytesIO()
    frames = (picture.image().quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = [milliseconds] * (len(pictures) - 1) + [LAST_FRAME_MS] if len(pictures) > 1 else LAST_FRAME_MS
    next(frames).save(out, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return out.getvalue()
