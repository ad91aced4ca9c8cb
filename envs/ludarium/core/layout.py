"""Named spans of the observation and of the action numbers, in place of offsets counted by hand."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ludarium.core.intrinsics import natural
from ludarium.core.jit import CHECKED, kernel
from ludarium.core.record import Record

OBSERVATION_BOUND = 10_000.0
"""No observation or action feature lies further from 0, whatever the components. Most lie within 0 to 1."""


class Block(NamedTuple):
    """A span's shape, of up to three axes, and its line in the docs."""

    shape: int | tuple[int, ...]
    meaning: str

    @property
    def axes(self) -> tuple[int, ...]:
        return tuple(map(int, self.shape)) if isinstance(self.shape, tuple) else (int(self.shape),)


class Span(Record):
    start: int
    stop: int
    rows: int
    columns: int
    depth: int
    row_size: int


@kernel
def at(span: Span, row: int = 0, column: int = 0, layer: int = 0) -> int:
    """The index of one entry of a span."""
    if CHECKED:
        assert 0 <= row < span.rows and 0 <= column < span.columns and 0 <= layer < span.depth
    return natural(span.start + row * span.row_size + column * span.depth + layer)


@kernel
def within(span: Span, index: int) -> bool:
    return span.start <= index < span.stop


@kernel
def row_of(span: Span, index: int) -> int:
    """The `row` that `at` was given."""
    return (index - span.start) // span.row_size


@kernel
def column_of(span: Span, index: int) -> int:
    """The `column` that `at` was given."""
    return (index - span.start) // span.depth % span.columns


def lay_out(spans: Record, blocks: Mapping[str, Block]) -> dict[str, slice]:
    """Puts the blocks end to end, and writes where each lies into the field of `spans` that has its name."""
    if set(blocks) != set(spans.MEANINGS):
        raise TypeError(f"blocks and {type(spans).__name__} differ in {sorted(set(blocks) ^ set(spans.MEANINGS))}")
    slices, end = {}, 0
    for name, block in blocks.items():
        span = getattr(spans, name)
        slices[name] = slice(end, end := end + math.prod(block.axes))
        span.start, span.stop = slices[name].start, end
        span.rows, span.columns, span.depth = (*block.axes, 1, 1)[:3]
        span.row_size = span.columns * span.depth
    return slices


def locate(spans: Record, index: int) -> tuple[str, int]:
    """The name of the span that holds this index, and how far into it that lies."""
    name = next(name for name in spans.MEANINGS if index < getattr(spans, name).stop)
    return name, int(index - getattr(spans, name).start)
