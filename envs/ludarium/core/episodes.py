"""Numbers that tell games apart, for agents that remember."""

import os
import secrets
import threading

from ludarium.core.base import MAX_SEATS


def _start_afresh() -> None:
    """From a random number, so that those of another process, forked or not, differ too."""
    global _lock, _next
    _lock, _next = threading.Lock(), (1 + secrets.randbits(48)) * MAX_SEATS


def new_episodes(count: int) -> int:
    """Reserves a number for every seat of `count` games, `MAX_SEATS` apart, and returns the first."""
    global _next
    with _lock:
        first, _next = _next, _next + count * MAX_SEATS
    return first


_lock: threading.Lock
_next: int
_start_afresh()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
