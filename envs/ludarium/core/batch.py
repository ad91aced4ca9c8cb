"""Many games a call."""

import copy
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core.base import OVER
from ludarium.core.checks import set_once, whole_number, whole_numbers
from ludarium.core.game import Game, State, View, engine_of, positions_of, selection_of
from ludarium.core.loops import DEAL, PLAY, REFRESH
from ludarium.core.positions import FIRST, IllegalActionError, Positions, Restarts, Rows
from ludarium.core.stream import checked_seed, derive
from ludarium.core.wording import shown

SMALL = 8192
"""In a batch of about so many rows, it is quicker to clear all of a step's results than to pick some out."""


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


def _picked(source_rows: ArrayLike | None, size: int) -> NDArray[np.int64]:
    """A user's numbers, which may repeat, or mask, in a new array. `None` means all."""
    given = np.arange(size) if source_rows is None else np.asarray(source_rows)
    if given.dtype == np.bool_ and given.shape == (size,):
        return given.nonzero()[0].astype(np.int64)
    if given.ndim == 1 and (given.dtype.kind in "iu" or not given.size):
        picked = given.astype(np.int64)
        if not picked.size or picked.view(np.uint64).max() < size:
            return picked
    raise ValueError(f"source_rows must be numbers from 0 to {size - 1}, or a mask, not {shown(source_rows)}")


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
        self._ended = self._positions.all[:0]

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
            for index, source in enumerate(sources):
                positions.put(chosen[index : index + 1], source, FIRST)
            return self._run(chosen, REFRESH, chosen)

    def load(
        self,
        source: "Batch | View",
        rows: ArrayLike | None = None,
        *,
        source_rows: ArrayLike | None = None,
        seed: int | None = None,
    ) -> Step:
        """Copies in the games of `source_rows`, which may repeat, to be played once, as `reset(states=...)` does.

        From a batch, this one too, the copies are exact or, given a seed, have other dice. From a view, each is a
        determinization of its own for the deciding seat, without the others' private events, so it needs a seed.
        """
        if not isinstance(source, Batch | View):
            raise ValueError(f"the source must be a Batch or a View, not {shown(source)}")
        if isinstance(source, View) and seed is None:
            raise ValueError("copies from a view are determinizations, so they need a seed")
        chosen, picked = self._positions.checked_rows(rows), _picked(source_rows, len(source))
        if len(picked) > len(chosen) or (rows is not None and len(picked) != len(chosen)):
            raise ValueError(f"{len(picked)} games were given for {len(chosen)} rows")
        key, selection = None if seed is None else derive(seed, "load"), None
        if isinstance(source, View):
            selection = selection_of(source)
            theirs, picked = selection.positions, selection.rows.take(picked)
        else:
            theirs = source._started()
        self._check_fit(theirs, "view" if selection else "batch")
        first, second = sorted((self._positions, theirs), key=id)  # or two threads might wait for each other
        with first.lock, second.lock, selection or nullcontext():
            self._restarts.wanted[chosen] = False
            chosen, vacant = chosen[: len(picked)], chosen[len(picked) :]
            if not (dealt := theirs.episodes.take(picked) > 0).all():
                chosen, vacant, picked = chosen[dealt], np.append(vacant, chosen[~dealt]), picked[dealt]
            self._clear_results(chosen)
            self._positions.load(chosen, theirs, picked, key, selection is not None, self._step)
            self._ended = chosen[self._step.done.take(chosen)]
            self._positions.name_episodes(chosen)
            if len(vacant):
                self._vacate(vacant)
        return self._step

    def state(self, row: int) -> State:
        """A copy of one row's true state, secrets and future dice included."""
        positions = self._started()
        if isinstance(row, bool) or not isinstance(row, int | np.integer) or not 0 <= row < self.size:
            raise ValueError(f"a row is a whole number from 0 to {self.size - 1}, not {shown(row)}")
        with positions.lock:
            if not positions.episodes[row]:
                raise ValueError(f"row {row} has no game")
            return State(self.game, positions.copy(int(row), new_episode=True))

    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Plays one action in every row or, given `rows`, one in each of those, while the others wait.

        An illegal action raises `ValueError`, and then no game has moved.
        """
        positions = self._started()
        chosen = positions.checked_rows(rows)
        numbers = whole_numbers("actions", actions, len(chosen))
        with positions.lock:
            if not positions.all_active(chosen):
                active = positions.seats[chosen] != OVER
                chosen, numbers = chosen[active], numbers[active]
            try:
                positions.check_legal(chosen, numbers)
            except IllegalActionError as error:
                raise ValueError(f"row {chosen[error.index]}: {error}") from None
            return self._run(chosen, PLAY, numbers)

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
        self._check_fit(positions_of(state), "state")
        return positions_of(state.copy())

    def _check_fit(self, source: Positions, what: str) -> None:
        mine, theirs = self._positions.engine, source.engine
        if (mine.layout_hash, mine.components_hash) != (theirs.layout_hash, theirs.components_hash):
            raise ValueError(f"a {what} of {theirs} does not fit a batch of {mine}: players and components must match")
        if self._positions.logs is not None and source.logs is None:
            raise ValueError(f"a batch that records events cannot take a {what} that was made without record=True")

    def _vacate(self, rows: Rows) -> None:
        self._positions.vacate(rows)
        step = self._step
        step.seat[rows], step.observation[rows], step.action_mask[rows], step.active[rows] = OVER, 0, False, False

    def _clear_results(self, rows: Rows) -> None:
        """Before a call for these rows. Of the others, only those that have just ended hold any."""
        step = self._step
        stale = None if self.size <= SMALL + 8 * len(rows) else np.append(rows, self._ended)
        for results in (step.done, step.rewards, step.scores, step.win_shares):
            if stale is None:
                results.fill(0)
            else:
                results[stale] = 0
        self._ended = rows  # unless the call gets to its end

    def _run(self, rows: Rows, mode: int, values: NDArray[np.int64]) -> Step:
        self._clear_results(rows)
        self._positions.step(rows, mode, values, self._restarts, self._step)
        self._ended = ended = rows[self._step.done.take(rows)]
        self._positions.name_episodes(ended[self._restarts.wanted.take(ended)] if mode == PLAY else rows)
        return self._step

    def __copy__(self) -> "Batch":
        """A separate batch, whose games are new episodes, as a state's copy is."""
        with self._positions.lock:
            twin = copy.deepcopy(self)
        twin._positions.name_episodes(twin._positions.episodes.nonzero()[0])
        return twin
