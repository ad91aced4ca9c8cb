"""Every game as a text environment, for language models."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ludarium.adapters.dealing import Dealer
from ludarium.adapters.opponents import Opponent, Opponents
from ludarium.core.base import OVER
from ludarium.core.game import Game, State, as_game, engine_of
from ludarium.core.stream import derive
from ludarium.text.answers import Parser, checked_parser
from ludarium.text.prompts import (
    HISTORY,
    as_messages,
    as_prompt,
    checked_history,
    move_named,
    moves_of,
    question,
    view_text,
)
from ludarium.text.rulebook import rules_text


class TextEnv(Dealer):
    """One game at a time. Every seat is played from outside or, given `opponents` or `seat`, only one is.

    Args:
        history: How many of the last events a view tells. By default, only those since the seat's last decision.
        opponents: An agent or its name, by default "heuristic"; or a list, for the seats after your own.
        seat: Your own. By default it is drawn for each game.
        parse: `parse(reply, legal_moves)` gives one of those names, or `None`, in place of Ludarium's parser.
        options: Those of `ludarium.game`.
    """

    illegal_replies: list[int]
    """In this game, by seat."""
    own_seat: int | None
    """With opponents, yours in this game."""

    def __init__(
        self,
        game: str | Game,
        *,
        history: int = HISTORY,
        opponents: Opponent | Sequence[Opponent] | None = None,
        seat: int | None = None,
        parse: Parser | None = None,
        **options: Any,
    ) -> None:
        super().__init__(as_game(game, options))
        self._history, self._parse = checked_history(history), checked_parser(parse)
        self._fixed_seat = self.own_seat = None if seat is None else engine_of(self.game).checked_seat(seat)
        self._opponents = None
        if opponents is not None or seat is not None:
            self._opponents = Opponents(self.game, "heuristic" if opponents is None else opponents)
        self.illegal_replies = [0] * self.game.num_players

    @cached_property
    def rules(self) -> str:
        """For a player, with the components in play, as Markdown."""
        return rules_text(self._current if self._has_many_sets else self.game)

    @property
    def _has_many_sets(self) -> bool:
        return len(engine_of(self.game).sets) > 1

    def reset(self, seed: int | None = None) -> None:
        """Deals `game.new_state(seed)` or, with no seed, the next game that follows from the last seed.

        Opponents then play up to your first decision.
        """
        self._deal_next(seed, record=True)
        self.illegal_replies = [0] * self.game.num_players
        if self._has_many_sets:
            vars(self).pop("rules", None)
        if self._opponents is not None:
            if not self._deals:
                self._opponents.seed(self._seed)
            if self._fixed_seat is None:
                self.own_seat = derive(self._deal, "text seat") % self.game.num_players
            self._play_opponents()

    def _play_opponents(self) -> None:
        state = self._current
        while self._opponents is not None and self.own_seat is not None and state.seat not in (self.own_seat, OVER):
            place = (state.seat - self.own_seat) % self.game.num_players
            seated = self._opponents.seated(np.array([self._deals]), np.array([place]))
            self._play(state, self._opponents.decide(state.view(), seated).item())

    @property
    def _current(self) -> State:
        return self._started("playing")

    @property
    def _asked(self) -> State:
        """The state, unless it waits for an opponent, whose decision is neither shown nor yours to make."""
        if self._opponents is not None and self._current.seat not in (self.own_seat, OVER):
            raise ValueError("an opponent has failed; call env.reset()")
        return self._current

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
        return list(moves_of(self._asked))

    def _question(self) -> str:
        if self.is_over:
            raise ValueError("the game is over, so nobody is asked; call env.reset()")
        return question(self._asked, self.legal_moves(), self._history)

    def prompt(self, *, rules: bool = True) -> str:
        """For the deciding seat: the rules, unless you send them apart, then its view and its legal moves."""
        return as_prompt(self.rules, self._question()) if rules else self._question()

    def messages(self) -> list[dict[str, str]]:
        """The prompt as a chat: a system message with the rules, the same all game long, and then the user's."""
        return as_messages(self.rules, self._question())

    def step(self, reply: str) -> str:
        """Plays the move that the reply names, and returns its name. Opponents then play up to your next decision.

        An illegal reply is counted and changes nothing else. Its `ValueError` is fit to be sent back to the model.
        """
        state = self._asked
        try:
            action = move_named(state, reply, self._parse)
        except ValueError:
            if not state.is_over:
                self.illegal_replies[state.seat] += 1
            raise
        name = state.action_name(action)
        self._play(state, action)
        self._play_opponents()
        return name

    @property
    def reward(self) -> float:
        """With opponents, your seat's: 0 until the game is over."""
        if self._opponents is None:
            raise ValueError("every seat is played from outside, so read env.rewards, or pass opponents")
        return self.rewards[self.own_seat or 0] if self.is_over else 0.0

    @property
    def scores(self) -> list[int]:
        """When over: the points by seat."""
        return self._current.scores

    @property
    def rewards(self) -> list[float]:
        """When over: the rewards by seat."""
        return self._current.rewards
