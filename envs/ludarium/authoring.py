"""The parts that a game is written with. `docs/adding-a-game.md` shows them in use."""

from ludarium.core.base import EVERYONE, NOBODY, OVER, Position, Setup, emit, place_of, seat_after
from ludarium.core.definition import ActionFeatures, Bot, Definition, Guide, Narrator, Rules
from ludarium.core.document import ComponentsError
from ludarium.core.jit import assign, clear, inlined, kernel, scratch
from ludarium.core.layout import Block, Span, at, column_of, row_of, within
from ludarium.core.record import Array, Record, Small
from ludarium.core.registry import register
from ludarium.core.schema import Components, Flag, Name, Section, keyed, listed, one_of, whole
from ludarium.core.stream import Stream, below, draw, folded, uniform

__all__ = [
    "EVERYONE",
    "NOBODY",
    "OVER",
    "ActionFeatures",
    "Array",
    "Block",
    "Bot",
    "Components",
    "ComponentsError",
    "Definition",
    "Flag",
    "Guide",
    "Name",
    "Narrator",
    "Position",
    "Record",
    "Rules",
    "Section",
    "Setup",
    "Small",
    "Span",
    "Stream",
    "assign",
    "at",
    "below",
    "clear",
    "column_of",
    "draw",
    "emit",
    "folded",
    "inlined",
    "kernel",
    "keyed",
    "listed",
    "one_of",
    "place_of",
    "register",
    "row_of",
    "scratch",
    "seat_after",
    "uniform",
    "whole",
    "within",
]
