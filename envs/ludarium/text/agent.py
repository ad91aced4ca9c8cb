"""An agent made of a function from prompt to reply, such as a language model."""

import copy
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.checks import whole_number
from ludarium.core.game import Game, State, View
from ludarium.core.stream import derive
from ludarium.core.wording import shown
from ludarium.text.prompts import HISTORY, move_named, question
from ludarium.text.rulebook import rules_text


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
    """

    needs_events = True

    def __init__(
        self,
        game: Game,
        ask: Callable[[str], str],
        seed: int | None = None,
        *,
        attempts: int = 2,
        history: int = HISTORY,
    ) -> None:
        if not callable(ask):
            raise ValueError(f"a text agent needs a function from prompt to reply, not {shown(ask)}")
        self._ask, self._rules = ask, rules_text(game)
        self._attempts, self._history = whole_number("attempts", attempts, 1), whole_number("history", history, 0)
        self._rng = np.random.default_rng(derive(seed, "agent"))
        self.replies = Replies()

    def __copy__(self) -> "TextAgent":
        """It asks the same function, and draws random moves of its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _rng=copy.deepcopy(self._rng))
        return twin

    def act(self, view: View) -> NDArray[np.int64]:
        return np.array([self._decide(state) for state in view.determinize(0)], np.int64)

    def _decide(self, state: State) -> int:
        legal = state.legal_actions()
        if len(legal) < 2:
            return legal[0] if legal else 0
        prompt = first = f"{self._rules}\n{question(state, self._history)}"
        for _ in range(self._attempts):
            reply = self._ask(prompt)
            self.replies = self.replies._replace(total=self.replies.total + 1)
            try:
                return move_named(state, reply)
            except ValueError as error:
                self.replies = self.replies._replace(illegal=self.replies.illegal + 1)
                prompt = f"{first}\nYour last reply was refused: {error}\n"
        self.replies = self.replies._replace(random_moves=self.replies.random_moves + 1)
        return int(self._rng.choice(legal))
