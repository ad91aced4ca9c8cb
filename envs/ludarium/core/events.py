"""Events as a seat is told them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import EVERYONE, NOBODY
from ludarium.core.definition import Narrator
from ludarium.core.logs import Entry


class Event(NamedTuple):
    """One thing that a seat saw."""

    kind: str
    seat: int | None
    """Whom it concerns, if anyone."""
    values: tuple[int, int, int]
    """Its numbers, whose meaning depends on the kind."""
    text: str


class NewEvents(NamedTuple):
    """One entry for each event that the seats of a view saw since their last decisions, sorted by row and by time."""

    row: NDArray[np.int64]
    values: NDArray[np.int32]
    """[entries, 5]: the kind's number in `game.event_kinds`, the seat that it concerns or -1, and a, b and c."""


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
