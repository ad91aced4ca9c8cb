"""Every game as a text environment, for language models."""

from functools import cached_property
from typing import Any

from ludarium.adapters.dealing import Dealer
from ludarium.core.checks import whole_number
from ludarium.core.game import Game, State, as_game, engine_of
from ludarium.text.prompts import HISTORY, move_named, question, view_text
from ludarium.text.rulebook import rules_text


class TextEnv(Dealer):
    """One game at a time, with every seat played from outside. Options are `ludarium.game`'s.

    A seat's view ends with the position, after the last `history` events that it saw.
    """

    illegal_replies: list[int]
    """In this game, by seat."""

    def __init__(self, game: str | Game, *, history: int = HISTORY, **options: Any) -> None:
        super().__init__(as_game(game, options))
        self._history = whole_number("history", history, 0)
        self.illegal_replies = [0] * self.game.num_players

    @cached_property
    def rules(self) -> str:
        """The rulebook and the components in play, as Markdown."""
        return rules_text(self.game)

    def reset(self, seed: int | None = None) -> None:
        """Deals `game.new_state(seed)` or, with no seed, the next game that follows from the last seed."""
        self._deal_next(seed, record=True)
        self.illegal_replies = [0] * self.game.num_players

    @property
    def _current(self) -> State:
        return self._started("playing")

    @property
    def seat(self) -> int:
        """Who decides now, or -1 when the game is over."""
        return self._current.seat

    @property
    def is_over(self) -> bool:
        return self._current.is_over

    def view(self, seat: int) -> str:
        """What this seat knows, at any time."""
        return view_text(self._current, engine_of(self.game).checked_seat(seat), self._history)

    def legal_moves(self) -> list[str]:
        return list(map(self._current.action_name, self._current.legal_actions()))

    def prompt(self, *, rules: bool = True) -> str:
        """For the deciding seat: the rules, unless you send them apart, then its view and its legal moves."""
        if self.is_over:
            raise ValueError("the game is over, so nobody is asked; call env.reset()")
        return (f"{self.rules}\n" if rules else "") + question(self._current, self._history)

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
        self._play(state, action)
        return name

    @property
    def scores(self) -> list[int]:
        """When over: the points by seat."""
        return self._current.scores

    @property
    def rewards(self) -> list[float]:
        """When over: the rewards by seat."""
        return self._current.rewards
