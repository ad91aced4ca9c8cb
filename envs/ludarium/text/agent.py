"""An agent made of a function from prompt to reply, such as a language model."""

import copy
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.checks import whole_number
from ludarium.core.game import Game, View
from ludarium.core.stream import derive
from ludarium.core.wording import shown
from ludarium.text.answers import Parser, checked_parser
from ludarium.text.asking import Asker, Decision, Session
from ludarium.text.calls import CONCURRENCY, RETRIES, Calls, checked_concurrency
from ludarium.text.models import Ask, Function, Model, Tokens
from ludarium.text.prompts import HISTORY, checked_history


class Replies(NamedTuple):
    """How a `TextAgent` has been answered."""

    total: int = 0
    illegal: int = 0
    random_moves: int = 0
    """Decisions in which every attempt was illegal."""


class TextAgent:
    """An agent that asks `ask(prompt) -> reply`, once for each decision that has more than one legal move.

    An illegal reply is counted in `replies`, and the prompt is sent again with the reason. After `attempts` of them,
    a random legal move is played.

    Args:
        ask: A plain function, or an `async` one.
        history: How many of the last events a prompt tells. By default, only those since the seat's last decision.
        parse: `parse(reply, legal_moves)` gives one of those names, or `None`, in place of Ludarium's parser.
        concurrency: The most calls at once: by default 32 for an `async` function, and 1 for a plain one.
        retries: How often a call that raises is made again, each time after a longer wait.
    """

    needs_events = True

    def __init__(
        self,
        game: Game,
        ask: Ask | Model,
        seed: int | None = None,
        *,
        attempts: int = 2,
        history: int = HISTORY,
        parse: Parser | None = None,
        concurrency: int | None = None,
        retries: int = RETRIES,
    ) -> None:
        if not isinstance(ask, Model) and not callable(ask):
            raise ValueError(f"a text agent needs a function from prompt to reply, not {shown(ask)}")
        model = ask if isinstance(ask, Model) else Function(ask)
        if concurrency is None:
            concurrency = 1 if model.is_plain else CONCURRENCY
        self._asker = Asker(
            model,
            checked_parser(parse),
            whole_number("attempts", attempts, 1),
            checked_history(history),
            whole_number("retries", retries, 0),
            checked_concurrency(concurrency),
            np.random.default_rng(derive(seed, "agent")),
        )
        self.replies = Replies()
        self.tokens = Tokens()
        """Only a chat agent learns them."""

    def __copy__(self) -> "TextAgent":
        """It asks the same function, and draws random moves of its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _asker=replace(self._asker, rng=copy.deepcopy(self._asker.rng)))
        return twin

    def act(self, view: View) -> NDArray[np.int64]:
        calls = Calls(min(self._asker.concurrency, len(view)))
        session = Session(self._asker, calls)
        try:
            return settle(self, session.ask(view), self._asker.rng)
        finally:
            session.stop()
            calls.close()


def asker_of(agent: object) -> Asker | None:
    """For the arena, which asks for many games at once in place of `act`, unless a subclass has its own."""
    return agent._asker if isinstance(agent, TextAgent) and type(agent).act is TextAgent.act else None  # noqa: SLF001


class Asking(NamedTuple):
    """What decides where and how a text agent's games are played."""

    concurrency: int
    is_plain: bool


def asking_of(agent: object) -> Asking | None:
    asker = asker_of(agent)
    return None if asker is None else Asking(asker.concurrency, asker.model.is_plain)


def settle(agent: TextAgent, asked: Sequence[Future[Decision]], rng: np.random.Generator) -> NDArray[np.int64]:
    """Waits for the decisions, and counts their replies. Random moves are drawn by row, whichever reply came first."""
    actions = []
    for future in asked:
        legal, action, replies = future.result()
        counts = len(replies), len(replies) - bool(replies and action is not None), action is None
        agent.replies = Replies(*map(sum, zip(agent.replies, counts, strict=True)))
        agent.tokens = Tokens(*map(sum, zip(agent.tokens, *(reply.tokens for reply in replies), strict=True)))
        actions.append(rng.choice(legal) if action is None else action)
    return np.array(actions, np.int64)
