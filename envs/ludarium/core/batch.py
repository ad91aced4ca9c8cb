"""Many games a call."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core.base import MAX_SEATS, OVER
from ludarium.core.checks import whole_number
from ludarium.core.events import Entry, advance_recording
from ludarium.core.game import Game
from ludarium.core.generic_loops import first_illegal
from ludarium.core.loops import DEAL, PLAY, REFRESH
from ludarium.core.record import duplicate, raw, zeros
from ludarium.core.state import State
from ludarium.core.stream import checked_seed, derive, numbered_seeds
from ludarium.core.threads import Team
from ludarium.core.view import View, new_episodes
from ludarium.core.wording import shown

Rows = NDArray[np.int64]


class Step(NamedTuple):
    """A batch after a call. The next call overwrites these arrays, so copy what you keep."""

    seat: NDArray[np.int64]
    """Who decides next; -1 in an inactive row."""
    observation: NDArray[np.float32]
    """Of the next decision: where `done`, of the new game's first."""
    action_mask: NDArray[np.bool_]
    done: NDArray[np.bool_]
    """Whether a game ended in this call. `rewards`, `scores` and `win_shares` are zero in the other rows."""
    rewards: NDArray[np.float32]
    """[games, seats]"""
    scores: NDArray[np.int32]
    """[games, seats]"""
    win_shares: NDArray[np.float32]
    """[games, seats]: 1/k for each of k winners, whatever the reward."""
    active: NDArray[np.bool_]
    """Whether the row awaits an action."""


class Batch:
    """Games that are stepped together in compiled code. Make one with `ludarium.batch`.

    A row's deals depend only on the seed and the row's number, and no result depends on `threads`.
    """

    def __init__(
        self, game: Game, size: int, *, seed: int | None = None, threads: int = 1, record: bool = False
    ) -> None:
        size = whole_number("a batch's size", size, 1)
        self.game, self.size = game, size
        self._team, self._key = Team(whole_number("threads", threads, 1)), derive(seed, "batch")
        self._all = np.arange(size, dtype=np.int64)
        self._records = zeros(game._definition.rules.position, size)
        # Compiled code trusts these two, so callers get copies of them.
        self._masks = np.zeros((size, game.num_actions), np.bool_)
        self._seats = np.full(size, OVER, np.int64)
        self._restarts = np.zeros(size, np.bool_)
        self._next_deal = self._all << 32
        self._episodes = np.zeros(size, np.int64)
        self._logs: list[list[Entry]] | None = [[] for _ in range(size)] if record else None
        self._moves = 0
        by_seat = (size, game.num_players)
        self._step = Step(
            seat=self._seats.copy(),
            observation=np.zeros((size, game.observation_size), np.float32),
            action_mask=np.zeros_like(self._masks),
            done=np.zeros(size, np.bool_),
            rewards=np.zeros(by_seat, np.float32),
            scores=np.zeros(by_seat, np.int32),
            win_shares=np.zeros(by_seat, np.float32),
            active=np.zeros(size, np.bool_),
        )

    def __len__(self) -> int:
        return self.size

    def reset(
        self,
        *,
        deals: Sequence[int] | NDArray[Any] | None = None,
        states: Sequence[State] | None = None,
        rows: ArrayLike | None = None,
    ) -> Step:
        """Starts new games, each followed by another when it ends.

        Given `deals` (seeds, as `new_state` takes them) or `states` (which are copied), it plays those once: a row
        that is left over or has finished is inactive, and ignores its action. Given `rows`, the others go on.
        """
        if deals is not None and states is not None:
            raise ValueError("give deals or states, not both")
        given = states if deals is None else deals
        chosen = self._checked_rows(rows)
        if given is not None and (len(given) > len(chosen) or (rows is not None and len(given) != len(chosen))):
            raise ValueError(f"{len(given)} games were given for {len(chosen)} rows")
        seeds = np.array([checked_seed(seed) for seed in (() if deals is None else deals)], np.uint64)
        for state in states or ():
            self._check_fits(state)

        self._begin_call()
        self._restarts[chosen] = given is None
        if given is None:
            seeds = self._next_seeds(chosen)
        else:
            self._vacate(chosen[len(given) :])
            chosen = chosen[: len(given)]
        if states is None:
            self._play(chosen, DEAL, seeds.view(np.int64))
        else:
            self._load(chosen, states)
            self._play(chosen, REFRESH, chosen)
        self._name_episodes(chosen)
        return self._step

    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Plays one action in every row or, given `rows`, one in each of those, while the others wait.

        An illegal action raises `ValueError`, and then no game has moved.
        """
        self._check_started()
        chosen, numbers = self._checked_rows(rows), np.asarray(actions)
        if numbers.shape != chosen.shape or (numbers.dtype.kind not in "iu" and numbers.size):
            raise ValueError(
                f"actions must be {len(chosen)} whole numbers, not {numbers.dtype} of shape {numbers.shape}"
            )
        numbers = numbers.astype(np.int64)
        if self._seats.min() == OVER:
            active = self._seats[chosen] != OVER
            chosen, numbers = chosen[active], numbers[active]
        if (index := first_illegal()(self._masks, chosen, numbers)) >= 0:
            raise ValueError(f"row {chosen[index]}: {self._state(int(chosen[index]))._refusal(int(numbers[index]))}")

        self._begin_call()
        self._play(chosen, PLAY, numbers)
        self._name_episodes((self._step.done & self._restarts).nonzero()[0])
        return self._step

    def view(self, rows: ArrayLike | None = None) -> View:
        """The decisions of all rows, or of these (numbers or a mask), as their seats see them."""
        self._check_started()
        chosen = self._checked_rows(rows)
        seats = self._seats[chosen]
        return View(self, chosen, seats, np.where(seats == OVER, -1, self._episodes[chosen] + seats))

    def observe(self, seat: int | ArrayLike, rows: ArrayLike | None = None) -> NDArray[np.float32]:
        """In a new array, the observations of one seat, or of one seat for each row. A finished row shows its end."""
        self._check_started()
        chosen, seats, game = self._checked_rows(rows), np.asarray(seat), self.game
        if seats.shape not in ((), chosen.shape):
            raise ValueError(f"give one seat, or one for each of the {len(chosen)} rows, not {seats.shape}")
        for extreme in (seats.min(), seats.max()) if seats.size else ():
            game._checked_seat(extreme)
        by_row = np.full(self.size, OVER, np.int64)
        by_row[chosen] = np.where(self._episodes[chosen] > 0, seats, OVER)
        out = np.empty((self.size, game.observation_size), np.float32)
        game._loops.observe(self._records, game._boxes, chosen, by_row, out)
        return out if rows is None else out[chosen]

    def _points(self) -> NDArray[np.int32]:
        """[games, seats]: the true scores so far, hidden ones included, for shaping rewards in training."""
        scores = np.zeros_like(self._step.scores)
        unused = np.empty_like(self._step.rewards)
        self.game._loops.results(self._records, self.game._boxes, self._episodes.nonzero()[0], scores, unused, unused)
        return scores

    def _check_started(self) -> None:
        if not self._moves:
            raise ValueError("call batch.reset() first")

    def _check_fits(self, state: State) -> None:
        if not isinstance(state, State):
            raise ValueError(f"states must be State objects, not {shown(state)}")
        mine, theirs = self.game, state.game
        if theirs is not mine and (theirs.layout_hash, theirs.components_hash) != (
            mine.layout_hash,
            mine.components_hash,
        ):
            raise ValueError(f"a state of {theirs} does not fit a batch of {mine}: players and components must match")
        if self._logs is not None and state._log is None:
            raise ValueError("a batch that records events needs states that were made with record=True")

    def _checked_rows(self, rows: ArrayLike | None) -> Rows:
        if rows is None:
            return self._all
        given = np.asarray(rows)
        if given.dtype == np.bool_ and given.shape == (self.size,):
            return given.nonzero()[0].astype(np.int64)
        if given.ndim == 1 and (given.dtype.kind in "iu" or not given.size):
            chosen = given.astype(np.int64)
            ordered = np.sort(chosen)
            if not chosen.size or (ordered[0] >= 0 and ordered[-1] < self.size and (ordered[1:] > ordered[:-1]).all()):
                return chosen
        raise ValueError(f"rows must be distinct numbers from 0 to {self.size - 1}, or a mask, not {shown(rows)}")

    def _begin_call(self) -> None:
        self._moves += 1
        for results in (self._step.done, self._step.rewards, self._step.scores, self._step.win_shares):
            results.fill(0)

    def _advance(self, rows: Rows, mode: int, values: NDArray[np.int64]) -> None:
        """Moves the games on, and leaves the `Step` as it is."""
        game = self.game
        if self._logs is None:
            game._loops.advance(self._records, game._boxes, rows, mode, values, self._masks, self._seats)
            return
        for index, row in enumerate(rows):
            one = slice(index, index + 1)
            entries = advance_recording(game, self._records, rows[one], mode, values[one], self._masks, self._seats)
            self._logs[row] = entries if mode == DEAL else self._logs[row] + entries

    def _next_seeds(self, rows: Rows) -> NDArray[np.uint64]:
        numbers = self._next_deal[rows]
        self._next_deal[rows] = numbers + 1
        return numbered_seeds(self._key, numbers)

    def _name_episodes(self, rows: Rows) -> None:
        self._episodes[rows] = new_episodes(len(rows)) + self._all[: len(rows)] * MAX_SEATS

    def _vacate(self, rows: Rows) -> None:
        step = self._step
        self._seats[rows], self._masks[rows], self._episodes[rows] = OVER, False, 0
        step.seat[rows], step.observation[rows], step.action_mask[rows], step.active[rows] = OVER, 0, False, False

    def _load(self, rows: Rows, states: Sequence[State]) -> None:
        memory = raw(self._records)
        for row, state in zip(rows, states, strict=True):
            memory[row] = raw(state._records)[0]
            if self._logs is not None:
                self._logs[row] = list(state._log or ())

    def _play(self, rows: Rows, mode: int, values: NDArray[np.int64]) -> None:
        """Moves the games on, reports those that end, deals again where they restart, and writes the `Step`."""
        if self._logs is not None:
            self._play_recording(rows, mode, values)
        else:
            self._team.share_out(len(rows), lambda part: self._run(rows[part], mode, values[part], self._restarts))

    def _play_recording(self, rows: Rows, mode: int, values: NDArray[np.int64]) -> None:
        """Events are collected in Python, so here the compiled loop only reports."""
        never = np.zeros_like(self._restarts)
        self._advance(rows, mode, values)
        self._run(rows, REFRESH, values, never)
        if len(again := rows[(self._seats[rows] == OVER) & self._restarts[rows]]):
            self._advance(again, DEAL, self._next_seeds(again).view(np.int64))
            self._run(again, REFRESH, again, never)

    def _run(self, rows: Rows, mode: int, values: NDArray[np.int64], restarts: NDArray[np.bool_]) -> None:
        moving = self._records, self.game._boxes, rows, mode, values, self._masks, self._seats
        self.game._loops.step(*moving, restarts, self._key, self._next_deal, *self._step)

    # What a View reads, here and in State.

    def _observations(self, rows: Rows) -> NDArray[np.float32]:
        return self._step.observation[rows]

    def _state(self, row: int) -> State:
        log = None if self._logs is None else list(self._logs[row])
        state = State(self.game, duplicate(self._records[row : row + 1]), log)
        state._masks[0], state._seats[0] = self._masks[row], self._seats[row]
        return state

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_records": self._records.tobytes()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._records = np.frombuffer(bytearray(saved["_records"]), self.game._definition.rules.position.DTYPE)
