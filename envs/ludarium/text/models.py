"""What a text agent asks: a model. A user's function, plain or `async`, is one."""

import asyncio
import inspect
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ludarium.text.keys import without_keys
from ludarium.text.prompts import as_prompt

Ask = Callable[[str], str | Awaitable[str]]


class Tokens(NamedTuple):
    """As a chat server counted them."""

    prompt: int = 0
    cached: int = 0
    """Those of the prompts that it had in its cache."""
    completion: int = 0


class Reply(NamedTuple):
    text: str
    cut_off: bool = False
    tokens: Tokens = Tokens()


class NoTextError(ValueError):
    """A function returned something that is no reply."""


class Model(ABC):
    is_plain = False
    """Whether it is a plain function, which may not expect to be called from several threads."""

    @abstractmethod
    def reply(self, rules: str, question: str) -> Reply:
        """One call, which blocks."""


_loops: dict[int, asyncio.AbstractEventLoop] = {}
"""By process, since a fork does not bring a loop's thread along."""


def _loop() -> asyncio.AbstractEventLoop:
    """One for all calls, as a client stays bound to its first loop. Its own thread keeps it apart from a notebook's."""
    if os.getpid() not in _loops:
        new = asyncio.new_event_loop()
        if _loops.setdefault(os.getpid(), new) is new:
            threading.Thread(target=new.run_forever, name="ludarium async", daemon=True).start()
        else:
            new.close()
    return _loops[os.getpid()]


def _awaited(awaitable: Awaitable[object]) -> object:
    async def outcome() -> tuple[object, BaseException | None]:
        try:
            return await awaitable, None
        except BaseException as error:  # SystemExit and KeyboardInterrupt would end the loop
            return None, error

    future = asyncio.run_coroutine_threadsafe(outcome(), _loop())
    try:
        result, error = future.result()
    finally:
        future.cancel()  # after Ctrl-C
    if error is not None:
        raise error
    return result


class Function(Model):
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self.is_plain = not any(map(inspect.iscoroutinefunction, (ask, type(ask).__call__)))

    def reply(self, rules: str, question: str) -> Reply:
        given = self._ask(as_prompt(rules, question))
        text = _awaited(given) if inspect.isawaitable(given) else given
        if not isinstance(text, str | None):
            raise NoTextError(f"the function returned a {type(text).__name__}; it must return the reply's text")
        return Reply(without_keys(text or ""))
