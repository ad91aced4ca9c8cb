"""The event log: what happened, and who saw it."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import EVENT_WINDOW, EVERYONE, NOBODY
from ludarium.core.record import raw

if TYPE_CHECKING:
    from ludarium.core.game import Game

Entry = tuple[int, int, int, int, int, int]
"""An event as the rules emitted it: kind, seat, seen_by, a, b, c."""


class Event(NamedTuple):
    """One thing that a seat saw."""

    kind: str
    seat: int | None
    """Whom it concerns, if anyone."""
    values: tuple[int, int, int]
    """Its numbers, whose meaning depends on the kind."""
    text: str


def advance_recording(
    game: "Game",
    states: NDArray[Any],
    rows: NDArray[np.int64],
    mode: int,
    values: NDArray[np.int64],
    masks: NDArray[np.bool_],
    seats: NDArray[np.int64],
) -> list[Entry]:
    """Advances the single row in `rows`, and returns its events, however many there are."""
    memory, journal = raw(states)[rows[0]], states[rows[0]].journal
    before = memory.copy()
    entries: list[Entry] = []
    while True:
        journal.recording, journal.total, journal.skip = True, 0, len(entries)
        game._loops.advance(states, game._boxes, rows, mode, values, masks, seats)
        entries += journal.window[: min(EVENT_WINDOW, journal.total - journal.skip)].tolist()
        if len(entries) == journal.total:
            break
        memory[:] = before
    journal.recording, journal.total, journal.skip = False, 0, 0
    journal.window.view(np.uint8).fill(0)  # so that no secret outlives a determinization here
    return entries


def seen_by(log: list[Entry], seat: int | None) -> list[Entry]:
    return [entry for entry in log if entry[2] in (EVERYONE, seat)]


def told(game: "Game", log: list[Entry] | None, seat: int | None) -> list[Event]:
    """The events of a log that `seat` saw or, for `None`, that everyone saw."""
    if log is None:
        raise ValueError("events were not recorded; pass record=True when you make the state or the batch")
    narrator = game._narrator
    return [
        Event(
            narrator.EVENTS(kind).name.lower(),
            None if who == NOBODY else who,
            (a, b, c),
            narrator.event_text(kind, who, a, b, c),
        )
        for kind, who, _, a, b, c in seen_by(log, seat)
    ]
