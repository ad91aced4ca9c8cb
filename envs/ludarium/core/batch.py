"""Many games a call."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core.base import OVER
from ludarium.core.checks import set_once, whole_number, whole_numbers
from ludarium.core.game import Game, State, View, engine_of, positions_of
from ludarium.core.loops import DEAL, PLAY, REFRESH
from ludarium.core.positions import IllegalActionError, Positions, Restarts, Rows
from ludarium.core.stream import checked_seed, derive
from ludarium.core.wording import shown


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

    A row's deals depend only on the seed and the row's number, and no result depends on `threads`. Threads of your own
    that call one batch take turns.
    """

    game: Game = set_once()
    size: int = set_once()

    def __init__(
        self, game: Game, size: int, *, seed: int | None = None, threads: int = 1, record: bool = False
    ) -> None:
        size = whole_number("a batch's size", size, 1)
        self.game, self.size = game, size
        self._seed = None if seed is None else checked_seed(seed)
        self._positions = Positions.vacant(engine_of(game), size, record=record)
        self._positions.threads = whole_number("threads", threads, 1)
        by_seat = (size, game.num_players)
        self._step = Step(  # only ever written, so whatever a caller does to these arrays changes no game
            seat=self._positions.seats.copy(),
            observation=np.zeros((size, game.observation_size), np.float32),
            action_mask=np.zeros((size, game.num_actions), np.bool_),
            done=np.zeros(size, np.bool_),
            rewards=np.zeros(by_seat, np.float32),
            scores=np.zeros(by_seat, np.int32),
            win_shares=np.zeros(by_seat, np.float32),
            active=np.zeros(size, np.bool_),
        )

    @cached_property
    def _restarts(self) -> Restarts:
        """Made at the first reset, so that processes which are forked before it draw seeds of their own."""
        return Restarts(np.zeros(self.size, np.bool_), derive(self._seed, "batch"), self._positions.all << 32)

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
        positions, given = self._positions, states if deals is None else deals
        chosen = positions.checked_rows(rows)
        if given is not None and (len(given) > len(chosen) or (rows is not None and len(given) != len(chosen))):
            raise ValueError(f"{len(given)} games were given for {len(chosen)} rows")
        seeds = np.array([checked_seed(seed) for seed in (() if deals is None else deals)], np.uint64).view(np.int64)
        sources = [self._fitting(state) for state in (() if states is None else states)]

        with positions.lock:
            self._restarts.wanted[chosen] = given is None
            if given is None:
                return self._run(chosen, DEAL, self._restarts.next_seeds(chosen))
            self._vacate(chosen[len(given) :])
            chosen = chosen[: len(given)]
            if states is None:
                return self._run(chosen, DEAL, seeds)
            for row, source in zip(chosen.tolist(), sources, strict=True):
                positions.load(row, source)
            return self._run(chosen, REFRESH, chosen)

    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Plays one action in every row or, given `rows`, one in each of those, while the others wait.

        An illegal action raises `ValueError`, and then no game has moved.
        """
        positions = self._started()
        chosen = positions.checked_rows(rows)
        numbers = whole_numbers("actions", actions, len(chosen))
        with positions.lock:
            if not positions.all_active():
                active = positions.seats[chosen] != OVER
                chosen, numbers = chosen[active], numbers[active]
            try:
                return self._run(chosen, PLAY, numbers)
            except IllegalActionError as error:
                raise ValueError(f"row {chosen[error.index]}: {error}") from None

    def view(self, rows: ArrayLike | None = None) -> View:
        """The decisions of all rows, or of these (numbers or a mask), as their seats see them."""
        with (positions := self._started()).lock:
            return View(self.game, positions, positions.checked_rows(rows))

    def observe(self, seat: int | ArrayLike, rows: ArrayLike | None = None) -> NDArray[np.float32]:
        """In a new array, the observations of one seat, or of one seat for each row. A finished row shows its end."""
        positions = self._started()
        chosen, seats = positions.checked_rows(rows), np.array(seat)
        if seats.shape not in ((), chosen.shape):
            raise ValueError(f"give one seat, or one for each of the {len(chosen)} rows, not {seats.shape}")
        for extreme in (seats.min(), seats.max()) if seats.size else ():
            positions.engine.checked_seat(extreme)
        with positions.lock:
            return positions.observe(chosen, np.where(positions.episodes[chosen] > 0, seats.astype(np.int64), OVER))

    def points(self) -> NDArray[np.int32]:
        """[games, seats], in a new array: each seat's score were its game to end now, for shaping rewards.

        These are the true scores, with points that are still secret, so do not show them to a policy.
        """
        scores = np.zeros((self.size, self.game.num_players), np.int32)
        with (positions := self._started()).lock:
            dealt = positions.episodes.nonzero()[0]
            scores[dealt] = positions.results(dealt)[0]
        return scores

    def _started(self) -> Positions:
        if not self._positions.moves:
            raise ValueError("call batch.reset() first")
        return self._positions

    def _fitting(self, state: State) -> Positions:
        """A copy of a state's position, if it can be played here."""
        if not isinstance(state, State):
            raise ValueError(f"states must be State objects, not {shown(state)}")
        mine, theirs = self.game, state.game
        if theirs is not mine and (
            theirs.layout_hash != mine.layout_hash or theirs.components_hash != mine.components_hash
        ):
            raise ValueError(f"a state of {theirs} does not fit a batch of {mine}: players and components must match")
        if self._positions.logs is not None and positions_of(state).logs is None:
            raise ValueError("a batch that records events needs states that were made with record=True")
        return positions_of(state.copy())

    def _vacate(self, rows: Rows) -> None:
        self._positions.vacate(rows)
        step = self._step
        step.seat[rows], step.observation[rows], step.action_mask[rows], step.active[rows] = OVER, 0, False, False

    def _run(self, rows: Rows, mode: int, values: NDArray[np.int64]) -> Step:
        self._positions.step(rows, mode, values, self._restarts, self._step)
        return self._step

    def __copy__(self) -> "Batch":
        """A separate batch, whose games are new episodes, as a state's copy is."""
        with self._positions.lock:
            twin = copy.deepcopy(self)
        twin._positions.name_episodes(twin._positions.episodes.nonzero()[0])
        return twin
