"""An array of positions: the only caller of the compiled loops, and the keeper of all that they take on trust."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core.base import MAX_SEATS, OVER
from ludarium.core.engine import Engine
from ludarium.core.episodes import new_episodes
from ludarium.core.events import Event, NewEvents, told
from ludarium.core.generic_loops import count_actions, first_illegal, list_actions, sample_legal
from ludarium.core.logs import UNRECORDED, Entry, Logs
from ludarium.core.loops import DEAL, PLAY, QUICK_LOT, REFRESH, SLOW_LOT, Loop
from ludarium.core.record import duplicate, raw, zeros
from ludarium.core.stream import numbered_seeds
from ludarium.core.threads import Lock, is_shared, share_out
from ludarium.core.wording import shown

Numbers = NDArray[np.int64]
Arrays = tuple[NDArray[Any], ...]
Rows = Numbers
"""Distinct rows that exist: those of `all` or of `checked_rows`, or some of them."""

FIRST = np.zeros(1, np.int64)
_NAMED_IN_ERRORS = 40
_APART = 16  # numbers between the threads' working spaces, so that they share no cache line


class IllegalActionError(ValueError):
    """Its message lists the seat's legal actions, so it is not for other seats to read."""

    def __init__(self, refusal: str, index: int = 0) -> None:
        super().__init__(refusal)
        self.index = index
        """Among the actions that were given."""


class Restarts(NamedTuple):
    """How rows go on when their games end: where `wanted`, with deal `numbers[row]` of the series that `key` names."""

    wanted: NDArray[np.bool_]
    key: int
    numbers: Numbers

    def next_seeds(self, rows: Rows) -> Numbers:
        self.numbers[rows] += 1
        return numbered_seeds(self.key, self.numbers[rows] - 1).view(np.int64)


def _overlap(rows: Rows, others: Numbers) -> bool:
    """Whether as many rows as others share one, at a cost that does not depend on how high their numbers are."""
    rows, others = np.sort(rows), np.sort(others)
    return bool((rows.take(rows.searchsorted(others), mode="clip") == others).any())


class Positions:
    """Positions of one game, each with its mask and its deciding seat.

    The loops check no bounds and run without the GIL. So actions and seats are checked here, these arrays never reach
    a user, and a caller holds `lock` from its first look at them to its last.
    """

    def __init__(
        self, engine: Engine, records: NDArray[Any], masks: NDArray[np.bool_], seats: Numbers, episodes: Numbers,
        logs: Logs | None,
    ) -> None:  # fmt: skip
        self.engine, self.records, self.masks, self.seats = engine, records, masks, seats
        self.episodes = episodes
        """For each row, that of seat 0; 0 where there is no game."""
        self.logs = logs
        """`None` if events are not recorded."""
        self.all: Rows = FIRST if len(records) == 1 else np.arange(len(records), dtype=np.int64)
        self.moves = 0
        """Rises with each change, which is how a view knows that it is out of date."""
        self.lock = Lock()
        self.threads = 1
        """How many share a step, the features and the compiled agents' choices."""

    @classmethod
    def vacant(cls, engine: Engine, size: int, *, record: bool = False) -> Self:
        records, masks = zeros(engine.definition.rules.position, size), np.zeros((size, engine.num_actions), np.bool_)
        logs = Logs.blank(size) if record else None
        return cls(engine, records, masks, np.full(size, OVER, np.int64), np.zeros(size, np.int64), logs)

    def copy(self, row: int, *, new_episode: bool = False) -> "Positions":
        """One row on its own."""
        part = slice(row, row + 1)
        episodes = np.array([new_episodes(1)], np.int64) if new_episode else self.episodes[part].copy()
        logs = None if self.logs is None else self.logs.copy(row)
        records = duplicate(self.records[part])
        return Positions(self.engine, records, self.masks[part].copy(), self.seats[part].copy(), episodes, logs)

    def taken(self, rows: Numbers, *, record: bool = True) -> "Positions":
        """Exact copies of some rows, which may repeat, as new episodes. They keep their logs if they `record`."""
        copies = Positions.vacant(self.engine, len(rows), record=record and self.logs is not None)
        copies.put(copies.all, self, rows)
        copies.name_episodes(copies.all)
        return copies

    def __getstate__(self) -> dict[str, Any]:
        with self.lock:
            arrays = {name: value.copy() for name, value in vars(self).items() if name in ("masks", "seats")}
            arrays["logs"] = copy.deepcopy(self.logs)
            return vars(self) | arrays | {"records": self.records.tobytes()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self.records = np.frombuffer(bytearray(saved["records"]), self.engine.definition.rules.position.DTYPE)

    # Checks

    def checked_rows(self, rows: ArrayLike | None) -> Rows:
        """A user's numbers or mask, in a new array. `None` means all."""
        if rows is None:
            return self.all
        given, size = np.asarray(rows), len(self.all)
        if given.dtype == np.bool_ and given.shape == (size,):
            return given.nonzero()[0].astype(np.int64)
        if given.ndim == 1 and (given.dtype.kind in "iu" or not given.size):
            chosen = given.astype(np.int64)
            ordered = np.sort(chosen)
            if not chosen.size or (ordered[0] >= 0 and ordered[-1] < size and (ordered[1:] > ordered[:-1]).all()):
                return chosen
        raise ValueError(f"rows must be distinct numbers from 0 to {size - 1}, or a mask, not {shown(rows)}")

    def check_legal(self, rows: Rows, actions: Numbers) -> None:
        assert len(rows) == len(actions)
        if (index := first_illegal()(self.masks, rows, actions)) >= 0:
            raise IllegalActionError(self.refusal(int(rows[index]), int(actions[index])), index)

    def legal_number(self, row: int, action: Any) -> int:
        """A legal action's number, given that or its name."""
        if isinstance(action, str):
            number = next((a for a in self.legal_actions(row) if self.action_name(row, a) == action), -1)
        else:
            scalar = action.item() if getattr(action, "ndim", None) == 0 else action
            number = int(scalar) if isinstance(scalar, int) and not isinstance(scalar, bool) else -1
        if not 0 <= number < self.engine.num_actions or not self.masks[row, number]:
            raise ValueError(self.refusal(row, action if number < 0 else number))
        return number

    def refusal(self, row: int, action: object) -> str:
        if self.seats[row] == OVER:
            return f"action {shown(action)} is illegal: the game is over"
        known = type(action) is int and 0 <= action < self.engine.num_actions
        name = f" ({self.action_name(row, action)})" if isinstance(action, int) and known else ""
        legal = self.legal_actions(row)
        choices = [f"{a} ({self.action_name(row, a)})" for a in legal[:_NAMED_IN_ERRORS]] + legal[_NAMED_IN_ERRORS:]
        listing = ", ".join(map(str, choices))
        return f"action {shown(action)}{name} is illegal for seat {self.seats[row]}; the legal actions are {listing}"

    # Changes

    def deal(self, rows: Rows, seeds: NDArray[np.uint64]) -> None:
        self.advance(rows, DEAL, seeds.view(np.int64))
        self.name_episodes(rows)

    def play(self, rows: Rows, actions: Numbers) -> None:
        """If an action is illegal, no game moves."""
        self.check_legal(rows, actions)
        self.advance(rows, PLAY, actions)

    def play_first(self, action: Any) -> int:
        """Plays one action in the first row, by number or by name, and returns its number."""
        if type(action) is not int or not 0 <= action < self.engine.num_actions or not self.masks[0, action]:
            action = self.legal_number(0, action)
        self.advance(FIRST, PLAY, np.array([action], np.int64))
        return int(action)

    def refresh(self) -> None:
        """Brings the masks and the seats into line with records that were changed directly."""
        self.advance(self.all, REFRESH, self.all)

    def redraw_first(self, seat: int, seed: int) -> None:
        """Replaces the first row's future chance and, unless `seat` is `OVER`, all that it cannot know."""
        self.engine.loops.resample(self.records, self.engine.boxes, seat, seed)
        if seat != OVER:
            self.refresh()

    def put(self, rows: Rows, source: "Positions", source_rows: Numbers) -> None:
        """Copies in other positions that fit these, exactly."""
        raw(self.records)[rows] = raw(source.records)[source_rows]
        self.masks[rows], self.seats[rows] = source.masks[source_rows], source.seats[source_rows]
        if self.logs is not None:
            self.logs.load(rows, source.recorded(), source_rows)

    def load(
        self, rows: Rows, source: "Positions", source_rows: Numbers, key: int | None, forgets: bool, step: Arrays
    ) -> None:
        """As `put`, but from any source, and into a `Step` too. Given a key, each copy gets other dice.

        One that also `forgets` is a determinization for its deciding seat, and keeps only what that seat saw.
        """
        self.moves += 1
        if source is self and _overlap(rows, source_rows):
            source, source_rows = self.taken(source_rows), self.all[: len(rows)]
        seats = source.seats.take(source_rows) if forgets else None
        if self.logs is not None:
            self.logs.load(rows, source.recorded(), source_rows, seats)
        knowing = np.full(0 if key is None else len(rows), OVER) if seats is None else seats
        given = source.records, source_rows, knowing, key or 0
        self._share(self.engine.loops.load, QUICK_LOT, rows, *given, self.masks, self.seats, *step)

    def vacate(self, rows: Rows) -> None:
        self.seats[rows], self.masks[rows], self.episodes[rows] = OVER, False, 0
        if self.logs is not None:
            self.logs.heads[rows] = 0

    def name_episodes(self, rows: Rows) -> None:
        first = new_episodes(len(rows))
        self.episodes[rows] = np.arange(first, first + len(rows) * MAX_SEATS, MAX_SEATS)

    def advance(self, rows: Rows, mode: int, values: Numbers) -> None:
        """Unchecked: actions must be legal."""
        self._move(self.engine.loops.advance, rows, mode, values)

    def step(self, rows: Rows, mode: int, values: Numbers, restarts: Restarts, step: Arrays) -> None:
        """As `advance`, but it deals again where rows restart, and writes what came of it into a `Step`."""

        def shared(*arguments: Any) -> None:
            share_out(self.engine.loops.step, self.threads, len(rows) // QUICK_LOT, *arguments, *restarts, *step)

        self._move(shared, rows, mode, values)

    def _move(self, loop: Callable[..., None], rows: Rows, mode: int, values: Numbers) -> None:
        self.moves += 1
        logs = UNRECORDED if self.logs is None else (self.logs.entries, self.logs.heads)
        try:
            loop(self.records, self.engine.boxes, rows, mode, values, *logs, self.masks, self.seats)
        finally:  # Ctrl-C is heard just as the loop returns
            for move in self.logs.moves_put_off(rows) if self.logs else ():
                self._move(loop, *move)

    # Readings. Each gives new arrays, with an entry for each of `rows`.

    def all_active(self, rows: Rows) -> bool:
        seats = self.seats if rows is self.all else self.seats.take(rows)
        return not len(seats) or seats.item(seats.argmin()) != OVER  # a quarter of the time of `min`

    def legal_actions(self, row: int) -> list[int]:
        return list(self.masks[row].nonzero()[0].tolist())

    def action_name(self, row: int, action: int) -> str:
        return self.engine.narrator_of(self.records[row]).action_name(self.records[row], action)

    def recorded(self) -> Logs:
        if self.logs is None:
            raise ValueError("events were not recorded; pass record=True when you make the state or the batch")
        return self.logs

    def log(self, row: int) -> list[Entry]:
        return self.recorded().events(row)

    def events(self, row: int, seat: int | None) -> list[Event]:
        return told(self.engine.narrator_of(self.records[row]), self.log(row), seat)

    def new_events(self, rows: Numbers, seats: Numbers) -> NewEvents:
        """`seats` has a checked seat for each row, or `OVER` for nothing."""
        live = (seats != OVER).nonzero()[0]
        if len(live) == len(rows):
            return NewEvents(*self.recorded().news(rows, seats))
        owners, values = self.recorded().news(rows[live], seats[live])
        return NewEvents(live[owners], values)

    def information_keys(self, rows: Numbers, seats: Numbers) -> NDArray[np.uint64]:
        """`seats` has a checked seat for each row, or `OVER` for 0."""
        keys: NDArray[np.uint64] = self.engine.set_keys[self.records["box_number"][rows]]
        self.recorded().fold(rows, seats, self.engine.faces, self.observe(rows, seats).view(np.uint32), keys)
        keys[seats == OVER] = 0
        return keys

    def contexts(self, rows: Numbers) -> NDArray[np.float32]:
        """Zeros where there is no game."""
        contexts: NDArray[np.float32] = self.engine.contexts.take(self.records["box_number"][rows], axis=0)
        contexts[self.episodes[rows] == 0] = 0
        return contexts

    def observe(self, rows: Rows, seats: Numbers) -> NDArray[np.float32]:
        """`seats` has a checked seat for each row, or `OVER` for zeros."""
        out = np.empty((len(seats), self.engine.observation_size), np.float32)
        assert len(rows) == len(seats)
        self.engine.loops.observe(self.records, self.engine.boxes, rows, seats, out)
        return out

    def results(self, rows: Rows) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
        """[rows, seats] of dealt games: the scores so far and, where it is over, the win's shares and the rewards."""
        shape = (len(rows), self.engine.num_players)
        scores, shares, rewards = np.zeros(shape, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.float32)
        self.engine.loops.results(self.records, self.engine.boxes, rows, scores, shares, rewards)
        return scores, shares, rewards

    def legal(self, rows: Rows, *, features: bool) -> tuple[Numbers, Numbers, NDArray[np.float32]]:
        """For each legal action: the index in `rows` that it belongs to, its number and, if wanted, its features."""
        engine, starts = self.engine, np.empty(len(rows) + 1, np.int64)
        count = count_actions()(self.masks, rows, starts)
        owners, actions = np.empty(count, np.int64), np.empty(count, np.int64)
        values = np.empty((count, len(engine.action_feature_names) if features else 0), np.float32)
        if features and engine.definition.features:
            records = values.reshape(-1).view(engine.definition.features.record.DTYPE)
            self._share(engine.loops.features, SLOW_LOT, rows, self.masks, starts, owners, actions, records)
        else:
            list_actions()(self.masks, rows, starts, owners, actions)
        return owners, actions, values

    def random_actions(self, rows: Rows, seed: int) -> Numbers:
        """It is 0 where a game is over."""
        if not self.all_active(rows):
            actions, live = np.zeros(len(rows), np.int64), self.seats[rows] != OVER
            actions[live] = self.random_actions(rows[live], seed)
            return actions
        actions = np.empty(len(rows), np.int64)
        share_out(sample_legal(), self.threads, len(rows) // (4 * QUICK_LOT), self.masks, rows, seed, actions)
        return actions

    def heuristic_actions(
        self, rows: Rows, constants: NDArray[Any], which: Numbers | None, seed: int, *, as_threads: bool = False
    ) -> Numbers:
        """Each row is decided with `constants[which[index]]` or, by default, the first.

        `as_threads` relies on the bot's count of its draws even on one thread, which is how that count is checked.
        """
        if which is None:
            which = np.zeros(len(rows), np.int64)
        elif len(which) != len(rows) or not np.isin(which, range(len(constants))).all():
            raise ValueError(f"each of the {len(rows)} rows needs one of the {len(constants)} sets of constants")
        loops, bot, actions = self.engine.loops, self.engine.definition.bot, np.empty(len(rows), np.int64)
        given = self.masks, constants, which, np.empty((self.threads, self.engine.num_actions + _APART), np.int64)
        if bot and bot.draws and (as_threads or is_shared(self.threads, len(rows) // SLOW_LOT)):
            self._share(loops.count_draws, SLOW_LOT, rows, *given, counts := np.empty(len(rows), np.int64))
            self._share(loops.choose, SLOW_LOT, rows, *given, seed, counts.cumsum() - counts, actions)
        else:
            share_out(loops.choose, 1, 0, self.records, self.engine.boxes, rows, *given, seed, actions[:0], actions)
        return actions

    def play_out(
        self, rows: Rows, first: Numbers | None, seeds: NDArray[np.uint64]
    ) -> tuple[NDArray[np.float32], Numbers]:
        """For rows that are not over, a random playout for each of [rows, count] seeds: its rewards and length."""
        if first is None:
            first = np.full(len(rows), -1, np.int64)
        else:
            self.check_legal(rows, first)
        seats = self.engine.num_players
        room = np.empty(self.engine.num_actions, np.bool_), np.empty(seats, np.int32), np.empty(seats, np.float32)
        rewards, decisions = np.zeros((*seeds.shape, seats), np.float32), np.zeros(seeds.shape, np.int64)
        self.run(self.engine.loops.play_out, rows, first, seeds, *room, rewards, decisions)
        return rewards, decisions

    def run(self, loop: Loop, rows: Rows, *arguments: Any) -> Any:
        """Calls `loop(records, boxes, rows, ...)`, which only reads the positions."""
        return loop(self.records, self.engine.boxes, rows, *arguments)

    def _share(self, loop: Loop, lot: int, rows: Rows, *arguments: Any) -> None:
        share_out(loop, self.threads, len(rows) // lot, self.records, self.engine.boxes, rows, *arguments)


class Selection:
    """Some rows as they are now. `with` gives their positions, locked, unless those have moved on."""

    def __init__(self, positions: Positions, rows: Rows) -> None:
        self.positions, self.rows, self._moves = positions, rows, positions.moves

    def __enter__(self) -> Positions:
        self.positions.lock.acquire()
        if self.positions.moves != self._moves:
            self.positions.lock.release()
            raise ValueError("this view is out of date: its batch has moved on, so call batch.view() again")
        return self.positions

    def __exit__(self, *_error: object) -> None:
        self.positions.lock.release()
