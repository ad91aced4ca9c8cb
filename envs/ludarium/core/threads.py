"""Threads: taking turns, and sharing out a call's rows."""

import _thread
import itertools
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import Any

_LARGEST_SHARE = 0.9
_RISE, _FALL = 0.008, 0.002


class Lock(_thread.RLock):  # type: ignore[misc]
    """A reentrant lock that its owner can be copied and pickled with. The copy has a new one."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


@cache
def _pool(workers: int, _process: int) -> ThreadPoolExecutor:
    """Keyed by process, as a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(workers, thread_name_prefix="ludarium")


class Team:
    """The calling thread and its helpers.

    Waking a thread takes as long as stepping a hundred games. So the caller, which starts first and would have to be
    woken if it waited, takes just so large a share that the helpers are usually done before it.
    """

    def __init__(self, threads: int) -> None:
        self._threads, self._own_share = threads, 1 / threads

    def share_out(self, count: int, work: Callable[[slice], None]) -> None:
        """Calls `work` on slices that cover `count` items once, and returns when all are done."""
        helpers = self._threads - 1
        if not helpers or count < 2:
            work(slice(count))
            return
        own, pool = int(count * self._own_share), _pool(helpers, os.getpid())
        edges = [own + (count - own) * helper // helpers for helper in range(helpers + 1)]
        jobs: list[Future[None]] = []
        try:
            jobs.extend(pool.submit(work, slice(*edge)) for edge in itertools.pairwise(edges) if edge[0] < edge[1])
            work(slice(own))
            change = -_FALL if all(job.done() for job in jobs) else _RISE
            self._own_share = min(max(self._own_share + change / helpers, 1 / self._threads), _LARGEST_SHARE)
            for job in jobs:
                job.result()
        except BaseException:  # such as Ctrl-C: the next call must not meet helpers that are still at work
            wait(jobs)
            raise
