"""The agents that play inside a Gymnasium environment."""

import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ludarium.agents.lookup import agent, resolved
from ludarium.agents.protocol import Agent, needs_events
from ludarium.agents.seating import AnswerError, decide
from ludarium.core.game import Game, View
from ludarium.core.stream import derive
from ludarium.core.wording import shown

Opponent = str | os.PathLike[str] | Agent


class Opponents:
    """A list of agents, named or live. One that is listed twice is made once, and decides all its rows in one call."""

    def __init__(self, game: Game, given: Opponent | Sequence[Opponent]) -> None:
        listed = list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]
        if not listed or not all(isinstance(one, str | os.PathLike | Agent) for one in listed):
            raise ValueError(f"opponents must be an agent's name, an agent, or a list of those, not {shown(given)}")
        self._game = game
        listed = [resolved(one) if isinstance(one, str) else one for one in listed]
        keys = [id(one) if isinstance(one, Agent) else os.fspath(one) for one in listed]
        by_key = dict(zip(keys, listed, strict=True))
        self.distinct = list(by_key.values())
        self._order = np.array([list(by_key).index(key) for key in keys], np.int64)
        self.seed(None)
        self.need_events = any(map(needs_events, self._agents))

    def seed(self, seed: int | None) -> None:
        """Makes the named agents anew. Live ones go on as they are."""
        self._agents = [
            one if isinstance(one, Agent) else agent(one, self._game, derive(seed, "opponent", index))
            for index, one in enumerate(self.distinct)
        ]

    def seated(self, games: NDArray[np.int64], places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Who of `distinct` sits so many places after the learner, in a row that has had so many games.

        Each game takes the list's next entries, going round, so a list with one for each place keeps them there.
        """
        return self._order.take((games * (self._game.num_players - 1) + places - 1) % len(self._order))

    def decide(self, view: View, seated: NDArray[np.int64] | None) -> NDArray[np.int64]:
        try:
            return decide(view, self._agents, seated)
        except AnswerError as error:  # naming its choices would tell the learner its secrets
            raise ValueError(f"the opponent {shown(self.distinct[error.agent])} {error.problem}") from None
