"""What the AEC and text environments share: one game at a time, each deal following from the last seed."""

from typing import TYPE_CHECKING

from ludarium.core.game import Game
from ludarium.core.state import State
from ludarium.core.stream import checked_seed, derive

if TYPE_CHECKING:
    from ludarium.render import Replay


class Dealer:
    """A subclass appends each action that it plays to `_actions`."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._state: State | None = None
        self._seed, self._deals, self._deal = checked_seed(None), 0, 0
        self._actions: list[int] = []

    @property
    def _current(self) -> State:
        if self._state is None:
            raise ValueError("call env.reset() first")
        return self._state

    def _deal_next(self, seed: int | None, *, record: bool) -> None:
        self._seed, self._deals = (self._seed, self._deals + 1) if seed is None else (checked_seed(seed), 0)
        self._deal = derive(self._seed, "env", self._deals) if self._deals else self._seed
        self._state, self._actions = self.game.new_state(self._deal, record=record), []

    def replay(self) -> "Replay":
        """This game so far, with every seat's secrets."""
        from ludarium.render import Replay

        return Replay(self._current.game, self._deal, self._actions)
