"""Threads: taking turns, and sharing out a loop's rows.

Waking a thread takes as long as stepping a few hundred games. So a helper that has done its share waits a moment for
the next loop, in compiled code, before it sleeps. The caller announces that loop from compiled code too, when it has
let go of the GIL, so neither waits for the other. Rows are taken in small lots, so a helper that comes late does less.
"""

import _thread
import itertools
import os
import threading
from collections.abc import Callable
from functools import cache, partial
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.intrinsics import add_atomically, pause, read_atomically
from ludarium.core.jit import CHECKED, inlined, kernel, scratch
from ludarium.core.record import Array, Record

ALONE, CALLER = -1, 0
"""Roles. The helpers' are 1 and up."""
LEAST_LOTS = 4
"""A loop with fewer is not shared."""
PATIENCE = 20_000  # pauses: about a third of a millisecond

_NUMBER, _TAKEN, _DONE, _FAILED = range(4)
"""The entries of a loop's `job`: its place among its team's, and how far the lots have got."""
_FROM_BACK = 1 << 32
_UNUSED = np.zeros(4, np.int64), np.zeros(1, np.int64), ALONE


class Lock(_thread.RLock):  # type: ignore[misc]
    """A reentrant lock that its owner can be copied and pickled with. The copy has a new one."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


class Share(Record):
    """What one thread is working on."""

    index: int
    stop: int
    lots: int


new_share = scratch(Share)


@kernel
def _take_lot(share: Share, job: Array[int], bell: Array[int], role: int, count: int, lot: int) -> bool:
    """Even roles take from the front and odd ones from the back, so that a row tends to stay in one core's cache."""
    if role == ALONE:
        share.lots, share.stop = share.lots + 1, count
        return share.lots == 1 and count > 0
    if role == CALLER and not share.lots:
        add_atomically(bell, 0, job[_NUMBER] - read_atomically(bell, 0))
    lots, taken = (count + lot - 1) // lot, add_atomically(job, _TAKEN, _FROM_BACK if role & 1 else 1)
    front, back = taken % _FROM_BACK, taken // _FROM_BACK
    if front + back < lots:
        share.index = lot * (lots - 1 - back if role & 1 else front)
        share.lots, share.stop = share.lots + 1, min(share.index + lot, count)
        return True
    add_atomically(job, _DONE, share.lots)
    while role == CALLER and read_atomically(job, _DONE) < lots and not read_atomically(job, _FAILED):
        pause()
    waited = 0
    while role != CALLER and read_atomically(bell, 0) <= job[_NUMBER] and waited < PATIENCE:
        pause()
        waited += 1
    return False


@inlined
def next_index(share: Share, job: Array[int], bell: Array[int], role: int, count: int, lot: int) -> bool:
    """Sets `share.index` to the next of `count` items for this thread. The caller gets False once all are done."""
    share.index += share.lots > 0
    return share.index < share.stop or _take_lot(share, job, bell, role, count, lot)


def _serve(calls: SimpleQueue[Callable[[], object]]) -> None:
    while True:
        calls.get()()


class _Team:
    """The helpers of a process, which its batches share."""

    def __init__(self, helpers: int) -> None:
        self._bell, self._numbers = np.zeros(1, np.int64), itertools.count(1)
        self._queues = [SimpleQueue[Callable[[], object]]() for _ in range(helpers)]
        for calls in self._queues:
            threading.Thread(target=_serve, args=(calls,), name="ludarium", daemon=True).start()

    def run(self, loop: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        job, errors = np.zeros(4, np.int64), list[Exception]()
        job[_NUMBER] = next(self._numbers)
        try:
            for role, calls in enumerate(self._queues, 1):
                calls.put(partial(self._help, loop, job, role, arguments, errors))
            loop(job, self._bell, CALLER, *arguments)
            if errors:
                raise errors[0]
        except BaseException:  # such as Ctrl-C: the next call must not meet helpers that are still at work
            for calls in self._queues:
                calls.put((idle := threading.Event()).set)
                idle.wait()
            raise

    def _help(
        self, loop: Callable[..., Any], job: NDArray[np.int64], role: int, arguments: Any, errors: list[Exception]
    ) -> None:
        try:
            loop(job, self._bell, role, *arguments)
        except Exception as error:
            errors.append(error)
            job[_FAILED] = 1


@cache
def _team(threads: int, _process: int) -> _Team:
    """Keyed by process, as a forked child has none of its parent's threads."""
    return _Team(threads - 1)


def is_shared(threads: int, lots: int) -> bool:
    return threads > 1 and lots >= LEAST_LOTS and not CHECKED


def share_out(loop: Callable[..., Any], threads: int, lots: int, *arguments: Any) -> None:
    """Calls `loop(job, bell, role, *arguments)`, which goes through its items with `next_index`, on these threads."""
    if is_shared(threads, lots):
        _team(threads, os.getpid()).run(loop, arguments)
    else:
        loop(*_UNUSED, *arguments)
