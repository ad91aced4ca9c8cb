"""Every game as text, for language models: an environment, and an agent made of a function from prompt to reply."""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.game import Game
from ludarium.core.rulebook import rules_text
from ludarium.core.state import State
from ludarium.core.stream import checked_seed, derive
from ludarium.core.view import View
from ludarium.core.wording import shown

if TYPE_CHECKING:
    from ludarium.render import Replay

HISTORY = 40

_DECORATION = "`*\"'.!“”"
_PREFIX = re.compile(r"^[-#>]*(?:(?:my|final)*(?:move|answer|action):)?")


def _bare(text: str) -> str:
    """Without case, spacing, quotes and Markdown's emphasis."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("\u2013", "-").replace("\u2212", "-")
    return "".join(letter for letter in folded if not letter.isspace() and letter not in _DECORATION)


def move_named(state: State, reply: object) -> int:
    """The legal action that a reply names, as a whole or on its last line. A name within a sentence does not count."""
    if state.is_over:
        raise ValueError(f"{shown(reply)} is no legal move: the game is over")
    moves = {state.action_name(action): action for action in state.legal_actions()}
    text = reply if isinstance(reply, str) else ""
    for said in (text, *[line for line in text.splitlines() if _bare(line)][-1:]):
        if said.strip() in moves:
            return moves[said.strip()]
        wanted = _PREFIX.sub("", _bare(said))
        if len(found := [action for name, action in moves.items() if _bare(name) == wanted]) == 1:
            return found[0]
    raise ValueError(f"{shown(reply)} is no legal move; the legal moves are: {', '.join(moves)}")


def _count(name: str, value: int, least: int) -> int:
    if not isinstance(value, int) or value < least:
        raise ValueError(f"{name} must be a whole number of {least} or more, not {shown(value)}")
    return value


def _view(state: State, seat: int, history: int) -> str:
    events = state.events(seat)
    recent = [event.text for event in events[max(0, len(events) - history) :]]
    happened = ["## What happened last", "\n".join(recent)] if recent else []
    return "\n\n".join([f"You are player {seat} (P{seat}).", *happened, "## The position", state.describe(seat)])


def _question(state: State, history: int) -> str:
    moves = "\n".join(map(state.action_name, state.legal_actions()))
    request = "Choose one legal move. End your reply with its name, alone on the last line."
    return f"{_view(state, state.seat, history)}\n\n## Legal moves\n\n{moves}\n\n{request}\n"


class TextEnv:
    """One game at a time, with every seat played from outside. Options are `ludarium.game`'s.

    A seat's view ends with the position, after the last `history` events that it saw.
    """

    illegal_replies: list[int]
    """In this game, by seat."""

    def __init__(self, game: str | Game, *, history: int = HISTORY, **options: Any) -> None:
        self.game, self._history = Game._given(game, options), _count("history", history, 0)
        self.illegal_replies = [0] * self.game.num_players
        self._state: State | None = None
        self._seed, self._deals, self._deal = checked_seed(None), 0, 0
        self._actions: list[int] = []

    @cached_property
    def rules(self) -> str:
        """The rulebook and the components in play, as Markdown."""
        return rules_text(self.game)

    @property
    def _current(self) -> State:
        if self._state is None:
            raise ValueError("call env.reset() first")
        return self._state

    def reset(self, seed: int | None = None) -> None:
        """Deals `game.new_state(seed)` or, with no seed, the next game that follows from the last seed."""
        self._seed, self._deals = (self._seed, self._deals + 1) if seed is None else (checked_seed(seed), 0)
        self._deal = derive(self._seed, "env", self._deals) if self._deals else self._seed
        self._state, self._actions = self.game.new_state(self._deal, record=True), []
        self.illegal_replies = [0] * self.game.num_players

    @property
    def seat(self) -> int:
        """Who decides now, or -1 when the game is over."""
        return self._current.seat

    @property
    def is_over(self) -> bool:
        return self._current.is_over

    def view(self, seat: int) -> str:
        """What this seat knows, at any time."""
        return _view(self._current, self.game._checked_seat(seat), self._history)

    def legal_moves(self) -> list[str]:
        return list(map(self._current.action_name, self._current.legal_actions()))

    def prompt(self, *, rules: bool = True) -> str:
        """For the deciding seat: the rules, unless you send them apart, then its view and its legal moves."""
        if self.is_over:
            raise ValueError("the game is over, so nobody is asked; call env.reset()")
        return (f"{self.rules}\n" if rules else "") + _question(self._current, self._history)

    def step(self, reply: str) -> str:
        """Plays the move that the reply names, and returns its name.

        An illegal reply is counted and changes nothing else. Its `ValueError` is fit to be sent back to the model.
        """
        state = self._current
        try:
            action = move_named(state, reply)
        except ValueError:
            if not state.is_over:
                self.illegal_replies[state.seat] += 1
            raise
        name = state.action_name(action)
        state.step(action)
        self._actions.append(action)
        return name

    @property
    def scores(self) -> list[int]:
        """When over: the points by seat."""
        return self._current.scores

    @property
    def rewards(self) -> list[float]:
        """When over: the rewards by seat."""
        return self._current.rewards

    def replay(self) -> "Replay":
        """This game so far, with every seat's secrets."""
        from ludarium.render import Replay

        return Replay(self._current.game, self._deal, self._actions)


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
        self._attempts, self._history = _count("attempts", attempts, 1), _count("history", history, 0)
        self._rng = np.random.default_rng(derive(seed, "agent"))
        self.replies = Replies()

    def act(self, view: View) -> NDArray[np.int64]:
        return np.array([self._decide(state) for state in view.determinize(0)], np.int64)

    def _decide(self, state: State) -> int:
        legal = state.legal_actions()
        if len(legal) < 2:
            return legal[0] if legal else 0
        prompt = first = f"{self._rules}\n{_question(state, self._history)}"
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
