"""Calls to a model: so many at once, and again after a failure."""

import contextvars
import logging
import random
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from ludarium.core.checks import whole_number
from ludarium.text.keys import safe_message
from ludarium.text.models import NoTextError

CONCURRENCY, MOST_CONCURRENCY = 32, 1000
RETRIES = 6
FIRST_WAIT, LONGEST_WAIT = 0.5, 120.0
"""In seconds."""

_TOO_MANY_REQUESTS = 429
_PASSING = (408, 409, 425, _TOO_MANY_REQUESTS)
"""The statuses below 500 that a later call may not meet."""
_MISTAKES = (NoTextError, NameError, ImportError, SyntaxError, NotImplementedError)

T = TypeVar("T")
_log = logging.getLogger("ludarium")
_jitter = random.SystemRandom()


def checked_concurrency(concurrency: int) -> int:
    if (size := whole_number("concurrency", concurrency, 1)) > MOST_CONCURRENCY:
        raise ValueError(f"concurrency must be at most {MOST_CONCURRENCY:,}, not {size:,}")
    return size


def _of_response(error: Exception, *names: str) -> Any:
    """HTTP libraries put a response's status and headers on the error, or on its `response`."""
    found = (getattr(holder, name, None) for holder in (error, getattr(error, "response", None)) for name in names)
    return next((value for value in found if value is not None and not isinstance(value, str)), None)


def _status(error: Exception) -> int:
    status = _of_response(error, "status_code", "status", "code")
    return status if isinstance(status, int) else 0


def _is_incurable(error: Exception) -> bool:
    """A mistake in the code, a request that the server refuses, or an account without credit."""
    if isinstance(error, _MISTAKES) or getattr(error, "code", None) == "insufficient_quota":
        return True
    return 400 <= _status(error) < 500 and _status(error) not in _PASSING


def _asked_wait(error: Exception) -> float:
    try:
        return float(_of_response(error, "headers").get("retry-after"))
    except (AttributeError, TypeError, ValueError):
        return 0.0


class Calls:
    """Does up to `size` pieces of work at once, in threads. With a size of 1, the caller does each itself.

    Unlike an executor's, its threads do not keep Python from exiting, so a call that hangs can be given up.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.answered = 0
        self._has_warned = False
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[], object]] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        if self.size == 1:
            future.set_result(work())
            return future
        self._queue.put((future, partial(contextvars.copy_context().run, work)))
        if len(self._threads) < self.size:
            thread = threading.Thread(target=self._serve, name="ludarium call", daemon=True)
            thread.start()
            self._threads.append(thread)
        return future

    def _serve(self) -> None:
        while task := self._queue.get():
            future, work = task
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

    def retrying(self, call: Callable[[], T], retries: int, pause: Callable[[float], None]) -> T:
        """The waits double. A rate limit costs no retry while other calls are being answered."""
        failures = counted = 0
        answered = self.answered
        while True:
            try:
                result = call()
            except Exception as error:
                counted += _status(error) != _TOO_MANY_REQUESTS or self.answered == answered
                if _is_incurable(error) or counted > retries or not retries:
                    raise
                self._warn_once(error)
                backoff = FIRST_WAIT * 2 ** min(failures, RETRIES) * _jitter.uniform(0.5, 1)
                wait = min(max(backoff, _asked_wait(error)), LONGEST_WAIT)
            else:
                self.answered += 1
                return result
            failures, answered = failures + 1, self.answered
            pause(wait)

    def _warn_once(self, error: Exception) -> None:
        has_warned, self._has_warned = self._has_warned, True
        if not has_warned:
            cause = safe_message(f"{type(error).__name__}: {error}")[:500]
            _log.warning("A call to the model failed, and is tried again: %s", cause)

    def close(self, *, wait: bool = False) -> None:
        """The threads end when the work that was submitted is done."""
        for _ in self._threads:
            self._queue.put(None)
        seconds = 0
        for thread in self._threads if wait else ():
            while thread.is_alive():
                thread.join(1)  # Windows needs a limit for Ctrl-C
                seconds += thread.is_alive()
                if seconds == 1 and thread.is_alive():
                    _log.warning("Waiting to store the replies that are on their way. Ctrl-C gives them up.")
