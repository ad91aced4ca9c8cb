"""The event log: what happened, and who saw it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import EVENT_WINDOW, EVERYONE, NOBODY
from ludarium.core.definition import Narrator
from ludarium.core.record import raw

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


def emitted(records: NDArray[Any], row: int, move: Callable[[], object]) -> list[Entry]:
    """The events of `move`, which changes this row. If they overflow the window, it is undone and made again."""
    memory, journal = raw(records)[row], records[row].journal
    before = memory.copy()
    entries: list[Entry] = []
    while True:
        journal.recording, journal.total, journal.skip = True, 0, len(entries)
        move()
        entries += journal.window[: min(EVENT_WINDOW, journal.total - journal.skip)].tolist()
        if len(entries) == journal.total:
            break
        memory[:] = before
    journal.recording, journal.total, journal.skip = False, 0, 0
    journal.window.view(np.uint8).fill(0)  # so that no secret outlives a determinization here
    return entries


def seen_by(log: list[Entry], seat: int | None) -> list[Entry]:
    return [entry for entry in log if entry[2] in (EVERYONE, seat)]


def told(narrator: Narrator[Any, Any, Any], log: list[Entry], seat: int | None) -> list[Event]:
    """The events of a log that `seat` saw or, for `None`, that everyone saw."""
    return [
        Event(
            narrator.EVENTS(kind).name.lower(),
            None if who == NOBODY else who,
            (a, b, c),
            narrator.event_text(kind, who, a, b, c),
        )
        for kind, who, _, a, b, c in seen_by(log, seat)
    ]
