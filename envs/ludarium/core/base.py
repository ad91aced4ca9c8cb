"""What every game's position and box begin with."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from ludarium.core.jit import kernel
from ludarium.core.record import Array, Record
from ludarium.core.stream import Stream, bits, mix

MAX_SEATS = 8
STREAMS = 12
EVENT_WINDOW = 16

OVER = -1
"""`Position.seat` once the game has ended."""
NOBODY = -1
EVERYONE = -1


class Reward(IntEnum):
    WIN = 0
    RANK = 1
    MARGIN = 2


class RawEvent(Record):
    kind: np.int16
    seat: np.int8
    seen_by: np.int8
    a: int
    b: int
    c: int


class Journal(Record):
    """A window on the events of one step. If they overflow it, the step is run again with the window moved on."""

    recording: bool
    total: int
    skip: int
    window: Annotated[Array[RawEvent], EVENT_WINDOW]


class Position(Record):
    """A game's position extends this. It is all zeros, but for the streams, when the game's `start` is called."""

    streams: Annotated[Array[Stream], STREAMS]
    journal: Journal
    seat: int


class Setup(Record):
    """A game's box extends this with its components, and with `actions` and `layout`, two records of spans."""

    num_players: int
    reward: Reward
    margin_scale: float


@kernel
def emit(state: Position, kind: int, seat: int, a: int = 0, b: int = 0, c: int = 0, seen_by: int = EVERYONE) -> None:
    """Records that something happened to `seat` (or to `NOBODY`), for all to see or for one seat alone."""
    journal = state.journal
    if journal.recording:
        slot = journal.total - journal.skip
        if 0 <= slot < EVENT_WINDOW:
            event = journal.window[slot]
            event.kind, event.seat, event.seen_by = np.int16(kind + 0), np.int8(seat), np.int8(seen_by)
            event.a, event.b, event.c = a, b, c
        journal.total += 1


@kernel
def seat_after(box: Setup, seat: int, steps: int = 1) -> int:
    """The seat that lies `steps` (0 to the number of players) after `seat`, wrapping round."""
    seat += steps
    return seat - box.num_players * (seat >= box.num_players)


@kernel
def place_of(box: Setup, seat: int, observer: int) -> int:
    """Where `seat` comes in `observer`'s observation: 0 for itself, 1 for the next seat, and so on."""
    place = seat - observer
    return place + (place >> 63 & box.num_players)  # a branch here could not be predicted


@kernel
def reseed(state: Position, seed: np.uint64) -> None:
    """Replaces all future chance."""
    source = state.streams[STREAMS - 1]
    source.counter = mix(seed)
    for index in range(STREAMS):
        state.streams[index].counter = bits(source)
