"""The logs of many games, which compiled code writes and reads: what happened, who saw it, and what each seat chose."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import EVERYONE, RawEvent, Role
from ludarium.core.intrinsics import natural, prefetch
from ludarium.core.jit import assign, entry, inlined
from ludarium.core.loops import LENGTH, PUT_OFF, VALUE, A, Loop
from ludarium.core.record import duplicate, zeros
from ludarium.core.stream import GAMMA, mix

Numbers = NDArray[np.int64]
Entry = tuple[int, int, int, int, int, int]
"""An event as the rules emitted it: kind, seat, seen_by, a, b, c."""

ALL_SEEING = -2
"""In place of a seat, a reader of every entry. `EVERYONE` reads only what is public."""
SPARE_ROOM = 32
UNRECORDED = zeros(RawEvent, 0).reshape(0, 0), np.zeros((0, 3), np.int64)
"""The entries and heads that a loop is given when there are no logs."""


@inlined
def _sees(seat: int, event: RawEvent) -> bool:
    return bool((event.seen_by == EVERYONE) | (event.seen_by == seat) | (seat == ALL_SEEING))


@inlined
def _is_told(seat: int, event: RawEvent) -> bool:
    return bool(_sees(seat, event) & (event.role != Role.DECISION))


def _copy(entries: A, heads: A, rows: A, sources: A, source_heads: A, source_rows: A, seats: A) -> None:
    for index in range(len(rows)):
        log, source, length = entries[rows[index]], sources[source_rows[index]], 0
        for place in range(source_heads[source_rows[index], LENGTH]):
            if _sees(seats[index], source[place]):
                assign(log[natural(length)], source[place])
                length += 1
        heads[rows[index], LENGTH] = length


def _count_news(entries: A, heads: A, rows: A, seats: A, spans: A) -> int:
    """Writes where each seat's news begin in its log, and where they end if those of all rows are put end to end."""
    count = 0
    for index in range(len(rows)):
        if index + 2 < len(rows):
            ahead = rows[index + 2]
            prefetch(entries[ahead, max(0, heads[ahead, LENGTH] - 12) : heads[ahead, LENGTH]])
        log, seat, place = entries[rows[index]], seats[index], heads[rows[index], LENGTH]
        while place:
            event = log[natural(place - 1)]
            if (event.role == Role.DECISION) & (event.seat == seat):
                break
            count += _is_told(seat, event)
            place -= 1
        spans[index, 0], spans[index, 1] = place, count
    return count


def _list_news(entries: A, rows: A, seats: A, spans: A, owners: A, values: A) -> None:
    """An entry that the seat is not told is written too, and then overwritten, which saves a branch."""
    count = 0
    for index in range(len(rows)):
        log, place = entries[rows[index]], spans[index, 0]
        while count < spans[index, 1]:
            event, out = log[natural(place)], values[natural(count)]
            out[0], out[1], out[2], out[3], out[4] = event.kind, event.seat, event.a, event.b, event.c
            owners[natural(count)] = index
            count += _is_told(seats[index], event)
            place += 1


@inlined
def _with(key: Any, value: int) -> Any:
    return mix(np.add(np.add(key, GAMMA), np.uint64(np.int64(value))))


def _fold(entries: A, heads: A, rows: A, seats: A, faces: A, words: A, keys: A) -> None:
    for index in range(len(rows)):
        log, key, total = entries[rows[index]], _with(keys[index], seats[index]), np.uint64(0)
        for place in range(heads[rows[index], LENGTH]):
            event = log[place]
            if _sees(seats[index], event) and event.role != Role.DISCARDED:
                key = _with(key, int(event.kind) << 16 ^ int(event.role) << 8 ^ int(event.seat) + 1)
                ignored = faces[event.kind] if event.role == Role.EVENT and 0 <= event.kind < len(faces) else 0
                key = _with(key, 0 if ignored & 1 else event.a)
                key = _with(key, 0 if ignored & 2 else event.b)
                key = _with(key, 0 if ignored & 4 else event.c)
        for place in range(words.shape[1]):
            total = np.add(total, _with(key, place << 32 | int(words[index, place])))
        keys[index] = mix(total)


@cache
def _compiled(function: Loop) -> Loop:
    return entry(function)


class Logs:
    """A log for each row. All have the same room, which grows with the longest game; a new game reuses its row's.

    `seats` always has a reader for each of `rows`.
    """

    def __init__(self, entries: NDArray[Any], heads: Numbers) -> None:
        self.entries, self.heads = entries, heads

    @classmethod
    def blank(cls, size: int, room: int = SPARE_ROOM) -> "Logs":
        return cls(zeros(RawEvent, size * room).reshape(size, room), np.zeros((size, 3), np.int64))

    def copy(self, row: int) -> "Logs":
        """One row on its own."""
        room = self.heads[row, LENGTH] + SPARE_ROOM
        return Logs(duplicate(self.entries[row, :room])[None], self.heads[row : row + 1].copy())

    def known_to(self, seat: int) -> "Logs":
        """The first row as a seat saw it. Not even its size or its spare room tells of anything else."""
        known, first = Logs.blank(1), np.zeros(1, np.int64)
        known.load(first, self, first, np.array([seat]))
        (exact := Logs.blank(1)).load(first, known, first)
        return exact

    def __getstate__(self) -> tuple[bytes, Numbers]:
        return self.entries.tobytes(), self.heads.copy()

    def __setstate__(self, saved: tuple[bytes, Numbers]) -> None:
        self.heads = saved[1]
        self.entries = np.frombuffer(bytearray(saved[0]), RawEvent.DTYPE).reshape(len(self.heads), -1)

    def _make_room(self, room: int) -> None:
        if room > self.entries.shape[1]:
            size = len(self.heads)
            larger, rows = Logs.blank(size, room + room // 2), np.arange(size)
            larger.load(rows, self, rows)
            self.entries = larger.entries

    def moves_put_off(self, rows: Numbers) -> list[tuple[Numbers, int, Numbers]]:
        """The rows, mode and values of the moves that have just found no room. There is more when this returns."""
        modes = self.heads[rows, PUT_OFF]
        if not np.count_nonzero(modes):
            return []
        self.heads[rows, PUT_OFF] = 0
        self._make_room(self.entries.shape[1] + 1)
        waiting = {mode: rows[modes == mode] for mode in set(modes.tolist()) - {0}}
        return [(again, mode, self.heads[again, VALUE]) for mode, again in waiting.items()]

    def load(self, rows: Numbers, source: "Logs", source_rows: Numbers, seats: Numbers | None = None) -> None:
        """Copies in logs, or only what these seats saw. No row may be read after another has been written over it."""
        seats = np.full(len(rows), ALL_SEEING) if seats is None else seats
        self._make_room(int(source.heads[source_rows, LENGTH].max(initial=0)))
        _compiled(_copy)(self.entries, self.heads, rows, source.entries, source.heads, source_rows, seats)

    def events(self, row: int) -> list[Entry]:
        log = self.entries[row, : self.heads[row, LENGTH]]
        return [(*entry[:3], *entry[4:]) for entry in log[log["role"] != Role.DECISION].tolist()]

    def news(self, rows: Numbers, seats: Numbers) -> tuple[Numbers, NDArray[np.int32]]:
        """For each event since a seat's last decision: the index in `rows`, and its kind, seat, a, b and c."""
        spans = np.empty((len(rows), 2), np.int64)
        count = _compiled(_count_news)(self.entries, self.heads, rows, seats, spans)
        owners, values = np.empty(count, np.int64), np.empty((count, 5), np.int32)
        _compiled(_list_news)(self.entries, rows, seats, spans, owners, values)
        return owners, values

    def fold(
        self, rows: Numbers, seats: Numbers, faces: Numbers, words: NDArray[np.uint32], keys: NDArray[np.uint64]
    ) -> None:
        """Hashes into each key a row of `words` and what its seat saw and chose, but no `faces` or discarded throws."""
        _compiled(_fold)(self.entries, self.heads, rows, seats, faces, words, keys)
