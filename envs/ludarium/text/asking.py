"""From a seat's decisions to a model's moves."""

import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from ludarium.core.game import View
from ludarium.text.answers import Parser, move_in
from ludarium.text.calls import Calls
from ludarium.text.models import Model, Reply
from ludarium.text.prompts import moves_of, question
from ludarium.text.rulebook import rules_text


@dataclass(frozen=True)
class Asker:
    """A text agent's settings."""

    model: Model
    parse: Parser | None
    attempts: int
    history: int
    retries: int
    concurrency: int
    rng: np.random.Generator
    """For its random moves."""


class Decision(NamedTuple):
    legal: list[int]
    action: int | None
    """`None` if every reply was illegal."""
    replies: list[Reply]


class Transcript(Protocol):
    """The replies to the decision that one game is waiting for, kept so that none is paid for twice."""

    def recall(self, attempt: int) -> Reply | None: ...

    def keep(self, attempt: int, rules: str, asked: str, reply: Reply, refusal: str | None) -> None: ...


class Session:
    """An asker at work. Once it is stopped, or a decision has failed for good, it makes no more calls."""

    def __init__(self, asker: Asker, calls: Calls) -> None:
        self.asker, self._calls = asker, calls
        self._stopped = threading.Event()
        self._cause: BaseException = CancelledError()

    def stop(self) -> None:
        self._stopped.set()

    def ask(self, view: View, transcripts: Sequence[Transcript] | None = None) -> list[Future[Decision]]:
        """A decision for each row. The model is not asked where there is no choice."""
        decisions: list[Future[Decision]] = []
        for row, state in enumerate(view.determinize(0)):
            if len(moves := moves_of(state)) > 1:
                texts = rules_text(state), question(state, moves, self.asker.history)
                transcript = None if transcripts is None else transcripts[row]
                decisions.append(self._calls.submit(partial(self._decide, *texts, moves, transcript)))
            else:
                decisions.append(Future())
                decisions[-1].set_result(Decision([], next(iter(moves.values()), 0), []))
        return decisions

    def _pause(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise self._cause

    def _decide(self, rules: str, asked: str, moves: dict[str, int], transcript: Transcript | None) -> Decision:
        try:
            return self._attempt(rules, asked, moves, transcript)
        except BaseException as error:
            if not self._stopped.is_set():
                self._cause = error
                self.stop()
            raise

    def _reply(self, rules: str, asked: str) -> Reply:
        self._pause(0)
        return self._calls.retrying(partial(self.asker.model.reply, rules, asked), self.asker.retries, self._pause)

    def _attempt(self, rules: str, first: str, moves: dict[str, int], transcript: Transcript | None) -> Decision:
        asked, replies = first, []
        for attempt in range(self.asker.attempts):
            reply = (transcript and transcript.recall(attempt)) or self._reply(rules, asked)
            replies.append(reply)
            refusal: str | None = "the parser failed"
            try:
                move, refusal = move_in(reply.text, list(moves), self.asker.parse, cut_off=reply.cut_off), None
                return Decision(list(moves.values()), moves[move], replies)
            except ValueError as error:
                refusal = str(error)
            finally:
                if transcript:
                    transcript.keep(attempt, rules, asked, reply, refusal)
            asked = f"{first}\nYour last reply was refused: {refusal}\n"
        return Decision(list(moves.values()), None, replies)
