"""The parts that a game is written with. `docs/adding-a-game.md` shows them in use."""

from ludarium.core.base import EVERYONE, NOBODY, OVER, Position, Setup, discard_throw, emit, place_of, seat_after
from ludarium.core.definition import ActionFeatures, Bot, Definition, Generator, Guide, Narrator, Rules
from ludarium.core.document import ComponentsError
from ludarium.core.game import Game, View
from ludarium.core.intrinsics import count_bits, lowest_bit, natural
from ludarium.core.jit import assign, clear, inlined, kernel, scratch
from ludarium.core.layout import OBSERVATION_BOUND, Block, Span, at, column_of, locate, row_of, within
from ludarium.core.lots import Lots
from ludarium.core.record import Array, Record, Small
from ludarium.core.registry import register
from ludarium.core.schema import Components, Flag, Name, Section, keyed, listed, one_of, whole
from ludarium.core.stream import Stream, below, derive, draw, folded, uniform
from ludarium.core.wording import counted, listing

__all__ = [
    "EVERYONE",
    "NOBODY",
    "OBSERVATION_BOUND",
    "OVER",
    "ActionFeatures",
    "Array",
    "Block",
    "Bot",
    "Components",
    "ComponentsError",
    "Definition",
    "Flag",
    "Game",
    "Generator",
    "Guide",
    "Lots",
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
    "View",
    "assign",
    "at",
    "below",
    "clear",
    "column_of",
    "count_bits",
    "counted",
    "derive",
    "discard_throw",
    "draw",
    "emit",
    "folded",
    "inlined",
    "kernel",
    "keyed",
    "listed",
    "listing",
    "locate",
    "lowest_bit",
    "natural",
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
