"""One game in progress."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import MAX_SEATS, OVER
from ludarium.core.events import Entry, Event, advance_recording, seen_by, told
from ludarium.core.loops import DEAL, PLAY, REFRESH
from ludarium.core.record import duplicate, zeros
from ludarium.core.stream import checked_seed, derive
from ludarium.core.view import View, new_episodes
from ludarium.core.wording import shown

if TYPE_CHECKING:
    from ludarium.core.game import Game

_ROW = np.zeros(1, np.int64)
_SEATS = [np.array([seat], np.int64) for seat in range(MAX_SEATS)]
_NAMED_IN_ERRORS = 40


class State:
    """The true state of one game. Make one with `Game.new_state`, and give agents only its `view()`."""

    def __init__(self, game: "Game", records: NDArray[Any], log: list[Entry] | None) -> None:
        self.game = game
        self._records, self._log = records, log
        self._masks = np.zeros((1, game.num_actions), np.bool_)
        self._seats = np.zeros(1, np.int64)
        self._values = np.zeros(1, np.int64)
        self._episode = new_episodes(1)

    @classmethod
    def _dealt(cls, game: "Game", seed: int | None, record: bool) -> "State":
        state = cls(game, zeros(game._definition.rules.position), [] if record else None)
        state._values.view(np.uint64)[0] = checked_seed(seed)
        state._advance(DEAL)
        return state

    def _advance(self, mode: int) -> None:
        game = self.game
        if self._log is None:
            game._loops.advance(self._records, game._boxes, _ROW, mode, self._values, self._masks, self._seats)
        else:
            self._log += advance_recording(game, self._records, _ROW, mode, self._values, self._masks, self._seats)

    def _refreshed(self) -> "State":
        """Brings the mask and the seat into line with a position that was changed directly."""
        self._advance(REFRESH)
        return self

    @property
    def seat(self) -> int:
        """Who decides now, or -1 when the game is over."""
        return self._seats.item()

    @property
    def is_over(self) -> bool:
        return self._seats.item() == OVER

    def legal_actions(self) -> list[int]:
        """The deciding seat's choices, in rising order."""
        return list(self._masks[0].nonzero()[0].tolist())

    def action_mask(self, seat: int | None = None) -> NDArray[np.bool_]:
        """The choices of a seat, by default the deciding one. A seat that is not to move has none."""
        if seat is not None and self.game._checked_seat(seat) != self.seat:
            return np.zeros(self.game.num_actions, np.bool_)
        return np.array(self._masks[0])

    def action_name(self, action: int) -> str:
        """Such as "forum 1+4". Names are unique among the legal actions."""
        if not isinstance(action, int | np.integer) or not 0 <= action < self.game.num_actions:
            raise ValueError(f"an action is a whole number from 0 to {self.game.num_actions - 1}, not {shown(action)}")
        return self.game._narrator.action_name(self._records[0], int(action))

    def step(self, action: int | str) -> None:
        """Plays an action, given by number or by name. An illegal one raises `ValueError` and changes nothing."""
        if type(action) is not int or not 0 <= action < self.game.num_actions or not self._masks[0, action]:
            action = self._legal_number(action)
        self._values[0] = action
        self._advance(PLAY)

    def _legal_number(self, action: Any) -> int:
        if isinstance(action, str):
            number = next((a for a in self.legal_actions() if self.action_name(a) == action), -1)
        else:
            scalar = action.item() if getattr(action, "ndim", None) == 0 else action
            number = int(scalar) if isinstance(scalar, int) and not isinstance(scalar, bool) else -1
        if not 0 <= number < self.game.num_actions or not self._masks[0, number]:
            raise ValueError(self._refusal(action if number < 0 else number))
        return number

    def _refusal(self, action: object) -> str:
        if self.is_over:
            return f"action {shown(action)} is illegal: the game is over"
        known = type(action) is int and 0 <= action < self.game.num_actions
        name = f" ({self.action_name(action)})" if isinstance(action, int) and known else ""
        legal = self.legal_actions()
        choices = [f"{a} ({self.action_name(a)})" for a in legal[:_NAMED_IN_ERRORS]] + legal[_NAMED_IN_ERRORS:]
        listing = ", ".join(map(str, choices))
        return f"action {shown(action)}{name} is illegal for seat {self.seat}; the legal actions are {listing}"

    def observe(self, seat: int) -> NDArray[np.float32]:
        """What this seat knows, and nothing else, in a new array. `game.layout` says what lies where."""
        game = self.game
        out = np.empty((1, game.observation_size), np.float32)
        game._loops.observe(self._records, game._boxes, _ROW, _SEATS[game._checked_seat(seat)], out)
        observation: NDArray[np.float32] = out[0]
        return observation

    def describe(self, seat: int | None = None) -> str:
        """The position as text: what this seat knows or, with no seat, only what every seat knows."""
        return self.game._narrator.describe(self._records[0], None if seat is None else self.game._checked_seat(seat))

    def events(self, seat: int | None = None) -> list[Event]:
        """All that this seat has seen or, with no seat, all that everyone has. Needs `new_state(record=True)`."""
        return told(self.game, self._log, None if seat is None else self.game._checked_seat(seat))

    def view(self) -> View:
        """The current decision as its seat sees it, for an agent. It stays valid when the state moves on."""
        return View(self._twin(), _ROW, self._seats.copy(), self._episode + self._seats)

    def _twin(self) -> "State":
        twin = State(self.game, duplicate(self._records), None if self._log is None else list(self._log))
        twin._masks[:], twin._seats[:] = self._masks, self._seats
        return twin

    def copy(self, seed: int | None = None) -> "State":
        """An independent copy with the same future dice or, given a seed, with others."""
        twin = self._twin()
        if seed is not None:
            self.game._loops.resample(twin._records, self.game._boxes, OVER, derive(seed, "copy"))
        return twin

    def determinize(self, seat: int, seed: int) -> "State":
        """A state that `seat` cannot tell from this one. It depends only on what that seat knows and on the seed.

        A finished game has no secrets, so it keeps its result.
        """
        twin, seat = self._twin(), self.game._checked_seat(seat)
        knower = OVER if self.is_over else seat
        self.game._loops.resample(twin._records, self.game._boxes, knower, derive(seed, "determinize"))
        if self._log is not None:
            twin._log = seen_by(self._log, seat)
        return twin._refreshed()

    def _check_over(self) -> None:
        if not self.is_over:
            raise ValueError("the game is not over, so it has no result yet")

    def _results(self) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
        self._check_over()
        shape = (1, self.game.num_players)
        scores, shares, rewards = np.zeros(shape, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.float32)
        self.game._loops.results(self._records, self.game._boxes, _ROW, scores, shares, rewards)
        return scores[0], shares[0], rewards[0]

    @property
    def scores(self) -> list[int]:
        """When over: the points by seat."""
        return list(map(int, self._results()[0]))

    @property
    def winners(self) -> list[int]:
        """When over: the seats that share the win."""
        return self._results()[1].nonzero()[0].tolist()

    @property
    def rewards(self) -> list[float]:
        """When over: the rewards by seat, which sum to zero."""
        return list(map(float, self._results()[2]))

    def breakdown(self, seat: int) -> dict[str, int]:
        """When over: where a seat's points came from."""
        self._check_over()
        parts = self.game._narrator.breakdown(self._records[0], self.game._checked_seat(seat))
        return {name: int(points) for name, points in parts.items()}

    # What a View reads, here and in Batch.

    _moves = 0

    def _observations(self, _rows: NDArray[np.int64]) -> NDArray[np.float32]:
        return np.zeros((1, self.game.observation_size), np.float32) if self.is_over else self.observe(self.seat)[None]

    def _state(self, _row: int) -> "State":
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_records": self._records.tobytes()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._records = np.frombuffer(bytearray(saved["_records"]), self.game._definition.rules.position.DTYPE)

    def __copy__(self) -> "State":
        return self._twin()

    def __repr__(self) -> str:
        return f"<State of {self.game.id}, {'over' if self.is_over else f'seat {self.seat} to decide'}>"
