"""`Game`, `State` and `View`. They hand each other out, so they share a module. `Positions` does the work."""

from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core import chance
from ludarium.core.base import MAX_SEATS, OVER
from ludarium.core.checks import set_once, whole_number, whole_numbers
from ludarium.core.definition import Definition, Narrator
from ludarium.core.engine import OPTIONS, Engine
from ludarium.core.events import Event, NewEvents
from ludarium.core.positions import FIRST, IllegalActionError, Positions, Rows, Selection
from ludarium.core.sets import Sources
from ludarium.core.stream import checked_seed, derive, numbered_seeds
from ludarium.core.wording import shown, unknown

_SEATS = [np.array([seat], np.int64) for seat in range(MAX_SEATS)]


class Game:
    """A game with its options fixed. It never changes, and any number of states and batches may share it.

    Make one with `ludarium.game`.
    """

    id: str = set_once()
    """The versioned name, such as "alea-v0"."""
    num_players: int = set_once()
    num_actions: int = set_once()
    observation_size: int = set_once()
    variant: str | None = set_once()
    reward: str = set_once()
    action_feature_names: tuple[str, ...] = set_once()
    """The columns of `View.action_features`."""

    def __init__(
        self,
        name: str | Definition[Any, Any, Any],
        *,
        num_players: int | None = None,
        variant: str | None = None,
        components: Sources | None = None,
        reward: str = "win",
    ) -> None:
        self._engine = engine = Engine(name, num_players, variant, components, reward)
        self.id, self.num_players, self.variant, self.reward = engine.definition.id, engine.num_players, variant, reward
        self.num_actions, self.observation_size = engine.num_actions, engine.observation_size
        self.action_feature_names = engine.action_feature_names

    @property
    def layout(self) -> dict[str, slice]:
        """Where each feature lies in an observation."""
        return dict(self._engine.layout)

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each feature of `layout`, which is stored in row-major order."""
        return dict(self._engine.shapes)

    @property
    def action_layout(self) -> dict[str, slice]:
        """The action numbers of each kind of action."""
        return dict(self._engine.action_layout)

    @property
    def components(self) -> dict[str, Any]:
        """A copy of the components in play, the variant's changes included, to edit and pass as `components=`.

        A game with many sets raises `ValueError`: see `State.components`.
        """
        components: dict[str, Any] = self._engine.components.model_dump()
        return components

    @property
    def options(self) -> dict[str, Any]:
        """The keywords that make this game again, as plain data. `components` is `None` for the default ones."""
        return self._engine.options()

    @property
    def components_hash(self) -> str:
        """Equal for two games with the same components in play."""
        return self._engine.components_hash

    @property
    def layout_hash(self) -> str:
        """Equal for two games whose observations, actions and action features are laid out alike."""
        return self._engine.layout_hash

    @property
    def event_kinds(self) -> tuple[str, ...]:
        """The names of the kinds of event, by the numbers that `View.new_events` gives."""
        names = {kind.value: kind.name.lower() for kind in self._engine.definition.narrator.EVENTS}
        return tuple(names.get(number, "") for number in range(max(names, default=-1) + 1))

    @property
    def context_size(self) -> int:
        """The columns of `View.context`."""
        return int(self._engine.contexts.shape[1])

    def new_state(self, seed: int | None = None, *, record: bool = False) -> "State":
        """Deals a game. `record=True` keeps its events. With no seed, the operating system gives one."""
        positions = Positions.vacant(self._engine, 1, record=record)
        positions.deal(FIRST, np.array([checked_seed(seed)], np.uint64))
        return State(self, positions)

    def starts(self) -> list[tuple[float, "State"]]:
        """Every way in which a game can be dealt, as `State.outcomes` lists a step's. The states record events."""
        return _spelled_out(self, chance.starts(self._engine))

    def __deepcopy__(self, _memo: object) -> "Game":
        return self

    def __repr__(self) -> str:
        return repr(self._engine)


class State:
    """The true state of one game. Make one with `Game.new_state`, and give agents only its `view()`."""

    game: Game = set_once()

    def __init__(self, game: Game, positions: Positions) -> None:
        self.game = game
        self._positions = positions

    @property
    def seat(self) -> int:
        """Who decides now, or -1 when the game is over."""
        return self._positions.seats.item()

    @property
    def is_over(self) -> bool:
        return self._positions.seats.item() == OVER

    @property
    def components(self) -> dict[str, Any]:
        """A copy of the set of components that this game is played with."""
        components: dict[str, Any] = self._narrator.components.model_dump()
        return components

    @property
    def _narrator(self) -> Narrator[Any, Any, Any]:
        return self._positions.engine.narrator_of(self._positions.records[0])

    def legal_actions(self) -> list[int]:
        """The deciding seat's choices, in rising order."""
        with self._positions.lock:
            return self._positions.legal_actions(0)

    def action_mask(self, seat: int | None = None) -> NDArray[np.bool_]:
        """The choices of a seat, by default the deciding one. A seat that is not to move has none."""
        with (positions := self._positions).lock:
            if seat is not None and positions.engine.checked_seat(seat) != self.seat:
                return np.zeros(self.game.num_actions, np.bool_)
            return np.array(positions.masks[0])

    def action_name(self, action: int) -> str:
        """Such as "forum 1+4". Names are unique among the legal actions."""
        if not isinstance(action, int | np.integer) or not 0 <= action < self.game.num_actions:
            raise ValueError(f"an action is a whole number from 0 to {self.game.num_actions - 1}, not {shown(action)}")
        with self._positions.lock:
            return self._positions.action_name(0, int(action))

    def step(self, action: int | str) -> None:
        """Plays an action, given by number or by name. An illegal one raises `ValueError` and changes nothing."""
        with self._positions.lock:
            self._positions.play_first(action)

    def outcomes(self, action: int | str) -> list[tuple[float, "State"]]:
        """Every state that an action can lead to, with its probability. This state stays as it is.

        They record their events if this one does. It raises `ValueError` if chance has more than 100,000 ways to fall.
        """
        source = self.copy()._positions
        return _spelled_out(self.game, chance.outcomes(source, FIRST, np.array([source.legal_number(0, action)])))

    def observe(self, seat: int) -> NDArray[np.float32]:
        """What this seat knows, and nothing else, in a new array. `game.layout` says what lies where."""
        with (positions := self._positions).lock:
            observation: NDArray[np.float32] = positions.observe(FIRST, _SEATS[positions.engine.checked_seat(seat)])[0]
        return observation

    def describe(self, seat: int | None = None) -> str:
        """The position as text: what this seat knows or, with no seat, only what every seat knows."""
        with (positions := self._positions).lock:
            return self._narrator.describe(positions.records[0], self._reader(seat))

    def events(self, seat: int | None = None) -> list[Event]:
        """All that this seat has seen or, with no seat, all that everyone has. Needs `new_state(record=True)`."""
        with self._positions.lock:
            return self._positions.events(0, self._reader(seat))

    def information_key(self, seat: int) -> int:
        """A 64-bit hash of this seat's information set: its events, actions and observation. Needs `record=True`."""
        with (positions := self._positions).lock:
            return int(positions.information_keys(FIRST, _SEATS[positions.engine.checked_seat(seat)])[0])

    def _reader(self, seat: int | None) -> int | None:
        return None if seat is None else self._positions.engine.checked_seat(seat)

    def view(self) -> "View":
        """The current decision as its seat sees it, for an agent. It stays valid when the state moves on."""
        with self._positions.lock:
            return View(self.game, self._positions.copy(0), FIRST)

    def copy(self, seed: int | None = None) -> "State":
        """An independent copy with the same future dice or, given a seed, with others."""
        with self._positions.lock:
            twin = self._positions.copy(0, new_episode=True)
        if seed is not None:
            twin.redraw_first(OVER, derive(seed, "copy"))
        return State(self.game, twin)

    def determinize(self, seat: int, seed: int) -> "State":
        """A state that `seat` cannot tell from this one. It depends only on what that seat knows and on the seed.

        A finished game has no secrets, so it keeps its result.
        """
        twin = self.copy()
        positions = twin._positions
        seat = positions.engine.checked_seat(seat)
        if positions.logs is not None:
            positions.logs = positions.logs.known_to(seat)
        positions.redraw_first(OVER if twin.is_over else seat, derive(seed, "determinize"))
        return twin

    def _results(self) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
        with self._positions.lock:
            self._check_over()
            return self._positions.results(FIRST)

    def _check_over(self) -> None:
        if not self.is_over:
            raise ValueError("the game is not over, so it has no result yet")

    @property
    def scores(self) -> list[int]:
        """When over: the points by seat."""
        return list(map(int, self._results()[0][0]))

    @property
    def winners(self) -> list[int]:
        """When over: the seats that share the win."""
        return list(map(int, self._results()[1][0].nonzero()[0]))

    @property
    def rewards(self) -> list[float]:
        """When over: the rewards by seat, which sum to zero."""
        return list(map(float, self._results()[2][0]))

    def breakdown(self, seat: int) -> dict[str, int]:
        """When over: where a seat's points came from."""
        self._check_over()
        parts = self._narrator.breakdown(self._positions.records[0], self._positions.engine.checked_seat(seat))
        return {name: int(points) for name, points in parts.items()}

    def __copy__(self) -> "State":
        return self.copy()

    def __repr__(self) -> str:
        return f"<State of {self.game.id}, {'over' if self.is_over else f'seat {self.seat} to decide'}>"


def _spelled_out(game: Game, outcomes: chance.Outcomes) -> list[tuple[float, State]]:
    return [(share, State(game, outcomes.positions.copy(row))) for row, share in enumerate(outcomes.chances.tolist())]


class LegalActions(NamedTuple):
    """One entry for each legal action of a view, sorted by row and then by action."""

    row: NDArray[np.int64]
    action: NDArray[np.int64]
    features: NDArray[np.float32]
    """[entries, features]; `game.action_feature_names` names the columns."""


class Playouts(NamedTuple):
    """How the playouts of a view ended. All are zero in a row whose game is over."""

    rewards: NDArray[np.float32]
    """[rows, playouts, seats]"""
    decisions: NDArray[np.int64]
    """[rows, playouts]: how many were made."""


class View:
    """Some decisions, one a row, each as the seat that must make it sees it.

    Arrays are made when first read, and are the reader's to keep. Read them before the batch moves on. A row whose
    game is over has seat -1 and no legal action.
    """

    seat: NDArray[np.int64]

    def __init__(self, game: Game, positions: Positions, rows: Rows) -> None:
        self._game, self._selection = game, Selection(positions, rows)
        self._seats, self._games = positions.seats.take(rows), positions.episodes.take(rows)
        self.seat = self._seats.copy()

    def __len__(self) -> int:
        return len(self._seats)

    @cached_property
    def episode(self) -> NDArray[np.int64]:
        """Unique to one seat in one game, to key a memory on. It is no seed, and differs from run to run."""
        return np.where(self._seats == OVER, -1, self._games + self._seats)

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        """[rows, observation size]"""
        with self._selection as positions:
            return positions.observe(self._selection.rows, self._seats)

    @cached_property
    def action_mask(self) -> NDArray[np.bool_]:
        """[rows, actions]"""
        with self._selection as positions:
            return positions.masks.take(self._selection.rows, axis=0)

    @cached_property
    def context(self) -> NDArray[np.float32]:
        """[rows, context size]: the set of components in play, which every seat knows, as numbers for a network."""
        with self._selection as positions:
            return positions.contexts(self._selection.rows)

    @cached_property
    def information_key(self) -> NDArray[np.uint64]:
        """[rows]: `State.information_key` of the deciding seat, or 0 where the game is over. Needs `record=True`."""
        with self._selection as positions:
            return positions.information_keys(self._selection.rows, self._seats)

    def new_events(self) -> NewEvents:
        """`(row, values)`: what each seat saw since its last decision, or since the deal. Needs `record=True`."""
        with self._selection as positions:
            return positions.new_events(self._selection.rows, self._seats)

    def legal(self) -> LegalActions:
        """As `action_features`, but `features` has no columns, and so costs nothing."""
        with self._selection as positions:
            return LegalActions(*positions.legal(self._selection.rows, features=False))

    def action_features(self) -> LegalActions:
        """`(row, action, features)` for the legal actions only: numbers that each seat could work out itself."""
        with self._selection as positions:
            return LegalActions(*positions.legal(self._selection.rows, features=True))

    def determinize(self, seed: int) -> list[State]:
        """For each row, a state that its seat cannot tell from the true one."""
        with self._selection as positions:
            states = [State(self._game, positions.copy(row)) for row in self._selection.rows.tolist()]
        return [
            state.copy(seed) if state.is_over else state.determinize(state.seat, derive(seed, index) if index else seed)
            for index, state in enumerate(states)
        ]

    def play_out(self, count: int, seed: int, first: ArrayLike | None = None) -> Playouts:
        """Plays `count` determinizations of each row to the end, with uniformly random actions, in compiled code.

        `first` gives each row's first action. With one seed, all first actions meet the same determinizations.
        """
        count, live = whole_number("count", count, 1), (self._seats != OVER).nonzero()[0]
        actions = None if first is None else whole_numbers("first", first, len(self))[live]
        seeds = numbered_seeds(derive(seed, "play out"), (live[:, None] << 32) + np.arange(count))
        shape = (len(self), count)
        result = Playouts(np.zeros((*shape, self._game.num_players), np.float32), np.zeros(shape, np.int64))
        try:
            with self._selection as positions:
                played = positions.play_out(self._selection.rows[live], actions, seeds)
        except IllegalActionError as error:
            raise ValueError(f"row {live[error.index]}: {error}") from None
        result.rewards[live], result.decisions[live] = played
        return result

    def events(self, row: int) -> list[Event]:
        """All that this row's seat has seen. An agent that calls this sets `needs_events = True`."""
        seat = int(self._seats[row])
        with self._selection as positions:
            return positions.events(int(self._selection.rows[row]), None if seat == OVER else seat)


# The ways in, for Ludarium's own code. None of them is public.


class _Holder(Protocol):
    _positions: Positions


def as_game(game: str | Game, options: dict[str, Any] | None = None) -> Game:
    """The game that a caller means: a name with options, or a finished `Game` without."""
    options = options or {}
    if not isinstance(game, Game):
        for key in options:
            if key not in OPTIONS:
                raise ValueError(unknown("option", key, OPTIONS))
        return Game(game, **options)
    if options:
        raise ValueError(f"{game} already has its options; give a name to set {', '.join(options)}")
    return game


def engine_of(game: Game) -> Engine:
    return game._engine


def alone(state: State) -> Game:
    """The game that has only this state's set of components. The same seed and actions give the same game in it."""
    game = state.game
    if len(game._engine.sets) == 1:
        return game
    return Game(
        game._engine.name,
        num_players=game.num_players,
        variant=game.variant,
        components=state.components,
        reward=game.reward,
    )


def positions_of(holder: _Holder) -> Positions:
    """Of a `State` or a `Batch`, secrets included."""
    return holder._positions


def selection_of(view: View) -> Selection:
    """The true positions behind a view. Whatever reads them must use only what each seat knows."""
    return view._selection


def part_of(view: View, indexes: NDArray[np.int64]) -> View:
    """Some of a view's rows."""
    with view._selection as positions:
        return View(view._game, positions, view._selection.rows[indexes])
