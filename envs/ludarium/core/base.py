"""What every game's position and box begin with."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from ludarium.core.jit import kernel, pointer_to
from ludarium.core.record import Array, Record
from ludarium.core.stream import Stream, bits, mix, script_at

MAX_SEATS = 8
STREAMS = 12

OVER = -1
"""`Position.seat` once the game has ended."""
NOBODY = -1
EVERYONE = -1


class Reward(IntEnum):
    WIN = 0
    RANK = 1
    MARGIN = 2


class Role(IntEnum):
    """What an entry of a log is."""

    EVENT = 0
    DISCARDED = 1  # an event of a throw that does not count
    DECISION = 2  # the action `a`, which only its seat remembers


class RawEvent(Record):
    kind: np.int16
    seat: np.int8
    seen_by: np.int8
    role: np.int8
    a: int
    b: int
    c: int


ENTRY_SIZE = RawEvent.DTYPE.itemsize
entry_at = pointer_to(RawEvent)


class Journal(Record):
    """Where the events of a step go. It is blank between steps. `length` counts on when there is no more room."""

    address: Annotated[int, np.int64]
    length: int
    room: int
    recording: bool


class Position(Record):
    """A game's position extends this. Its own fields are all zeros when the game's `start` is called."""

    streams: Annotated[Array[Stream], STREAMS]
    journal: Journal
    box_number: int  # which of the game's sets of components is in play
    seat: int


class Setup(Record):
    """A game's box extends this with its components, and with `actions` and `layout`, two records of spans."""

    num_players: int
    reward: Reward
    margin_scale: float


@kernel
def note(journal: Journal, role: int, kind: int, seat: int, a: int, b: int, c: int, seen_by: int) -> None:
    if journal.length < journal.room:
        entry = entry_at(journal.address + int(journal.length) * ENTRY_SIZE)
        entry.role, entry.kind = np.int8(role), np.int16(kind)
        entry.seat, entry.seen_by = np.int8(seat), np.int8(seen_by)
        entry.a, entry.b, entry.c = a, b, c
    journal.length += 1


@kernel
def emit(state: Position, kind: int, seat: int, a: int = 0, b: int = 0, c: int = 0, seen_by: int = EVERYONE) -> None:
    """Records that something happened to `seat` (or to `NOBODY`), for all to see or for one seat alone."""
    if state.journal.recording:
        note(state.journal, Role.EVENT, kind, seat, a, b, c, seen_by)


@kernel
def discard_throw(state: Position, stream: Stream, draws: int, events: int) -> None:
    """Says that the last draws and events were a throw that changed nothing and is made again, such as a tie.

    The events are still told. But information keys ignore them, and a list of outcomes has only the other throws.
    """
    journal = state.journal
    for index in range(max(0, journal.length - events), min(journal.length, journal.room)):
        entry_at(journal.address + index * ENTRY_SIZE).role = np.int8(Role.DISCARDED + 0)
    if stream.script and not script_at(stream.script).discarded:
        script_at(stream.script).discarded = draws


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
