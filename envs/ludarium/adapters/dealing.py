"""What the AEC and text environments share: one game at a time, each deal following from the last seed."""

from typing import TYPE_CHECKING, Any

from ludarium.core.copying import CopiedWhole
from ludarium.core.game import Game, State, positions_of
from ludarium.core.stream import checked_seed, derive

if TYPE_CHECKING:
    from ludarium.render import Replay


class NotResetError(ValueError, AssertionError):
    """PettingZoo's own games raise the latter, in the same words."""


class Dealer(CopiedWhole):
    def __init__(self, game: Game) -> None:
        self.game = game
        self._state: State | None = None
        self._seed = self._deals = self._deal = 0
        self._actions: list[int] = []

    def _started(self, call: str) -> State:
        if self._state is None:
            raise NotResetError(f"reset() needs to be called before {call}. Call env.reset() first.")
        return self._state

    def _deal_next(self, seed: int | None, *, record: bool) -> State:
        if seed is None and self._state is not None:
            self._deals += 1
        else:
            self._seed, self._deals = checked_seed(seed), 0
        self._deal = derive(self._seed, "env", self._deals) if self._deals else self._seed
        self._state, self._actions = self.game.new_state(self._deal, record=record), []
        return self._state

    def _play(self, state: State, action: Any) -> None:
        with (positions := positions_of(state)).lock:
            self._actions.append(positions.play_first(action))

    def replay(self) -> "Replay":
        """This game so far, with every seat's secrets."""
        from ludarium.render import Replay

        return Replay(self._started("replay").game, self._deal, self._actions)
