"""One learner in many games, with the opponents playing inside: what the Gymnasium and SB3 adapters are made of."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ludarium.adapters.features import dense_action_features, feature_space, optional_spaces, split_by_row
from ludarium.adapters.opponents import Opponent, Opponents
from ludarium.adapters.options import OPTIONS_OF_ONE_SEAT
from ludarium.adapters.rendering import Frame, render
from ludarium.core.base import OVER
from ludarium.core.checks import whole_number, whole_numbers
from ludarium.core.game import Game, State, View, as_game, engine_of
from ludarium.core.positions import IllegalActionError, Positions, Rows
from ludarium.core.stream import GAMMA, checked_seed, derive, mix, numbered_seeds
from ludarium.core.wording import shown, unknown

if TYPE_CHECKING:
    from ludarium.render import Replay

Observation = NDArray[np.float32] | dict[str, NDArray[np.float32]]
History = tuple[int, list[int]]
"""A game's seed and its actions."""

ON_ILLEGAL = ("forfeit", "raise")
FORFEIT_POINTS = 10_000
"""Under the `margin` reward, a forfeit is a loss by this many points, and no other ending costs more."""
MAX_REDEALS = 1_000
NO_LIMIT = (None, -1)
"""Gymnasium's two spellings of it, for `max_episode_steps`."""

_FORFEIT_WARNING = (
    "An illegal action forfeited a game, as info['illegal_action'] shows. Choose within info['action_mask'] or "
    "action_masks(), or pass on_illegal='raise'. This is said only once."
)


def take(observation: Observation, row: int) -> Observation:
    """One row of a batched observation."""
    if isinstance(observation, dict):
        return {key: values[row] for key, values in observation.items()}
    taken: NDArray[np.float32] = observation[row]
    return taken


class Outcome(NamedTuple):
    """What a step brought each game, in new arrays. All are zero where the game goes on."""

    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    reward: NDArray[np.float32]
    score: NDArray[np.int32]
    forfeited: NDArray[np.bool_]

    @property
    def ended(self) -> NDArray[np.bool_]:
        return self.terminated | self.truncated


class OneSeat:
    """Between calls, each row either awaits the learner or has ended. A caller holds `lock` for each call of its own.

    It observes only when asked: bots read no observation, and making one costs more than their move.
    """

    def __init__(
        self,
        game: str | Game,
        size: int,
        *,
        opponents: Opponent | Sequence[Opponent] = "heuristic",
        seat: int | None = None,
        action_features: bool = False,
        on_illegal: str = "forfeit",
        replays: bool = False,
        max_episode_steps: int | None = None,
        context: bool = False,
        events: bool = False,
        **options: Any,
    ) -> None:
        if strange := [key for key in options if key not in OPTIONS_OF_ONE_SEAT]:
            raise ValueError(unknown("option", strange[0], OPTIONS_OF_ONE_SEAT))
        if on_illegal not in ON_ILLEGAL:
            raise ValueError(unknown("on_illegal", on_illegal, ON_ILLEGAL))
        self.game = game = as_game(game, options)
        engine, size = engine_of(game), whole_number("num_envs", size, 1)
        self._fixed_seat = None if seat is None else engine.checked_seat(seat)
        self._limit = None if max_episode_steps in NO_LIMIT else whole_number("max_episode_steps", max_episode_steps, 1)
        self._with_features, self._with_context, self._with_events = action_features, context, events
        self._raises = on_illegal == "raise"
        self._least_reward = -FORFEIT_POINTS / engine.definition.margin_scale if game.reward == "margin" else -1.0
        self.observation_space: spaces.Space[Any] = feature_space(game.observation_size)
        if added := optional_spaces(game, action_features, context):
            self.observation_space = spaces.Dict({"observation": self.observation_space, **added})
        self._opponents = Opponents(game, opponents)
        self._positions = Positions.vacant(engine, size, record=events or self._opponents.need_events)
        self._histories: dict[int, History] | None = {} if replays else None
        self._last_ended: dict[int, History] = {}

        self.all, self.lock = self._positions.all, self._positions.lock
        self.seats = np.zeros(size, np.int64)
        """The learner's."""
        self._terminated, self._ended = np.ones(size, np.bool_), np.ones(size, np.bool_)
        self._first_deals, self._keys = np.zeros(size, np.uint64), np.zeros(size, np.uint64)
        self._games, self._steps = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self._ready = self._warned = False

    def spread(self, seed: int | None) -> list[int]:
        """A seed for each row. They are hashed, so that seed 1 shares no deals with seed 0."""
        return list(map(int, numbered_seeds(derive(seed, "tables"), self.all)))

    def reset(self, rows: Rows, seeds: Sequence[int | None]) -> None:
        """Starts games in these rows. Given its seed, a row starts over, with the deal of `new_state(seed)`."""
        given = {row: checked_seed(seed) for row, seed in zip(rows.tolist(), seeds, strict=True) if seed is not None}
        is_first = not self._positions.moves
        if len(rows) < len(self.all):
            self._check_ready()
        elif given or is_first:
            self._opponents.seed(next(iter(given.values()), None))
        if is_first:  # no sooner, so that processes which are forked before it draw seeds of their own
            given = dict(enumerate(self.spread(None))) | given
        if given:
            self._seed_rows(np.array(list(given)), list(given.values()))
        self.deal(rows)

    def deal(self, rows: Rows) -> None:
        """Starts the next game in these rows, and plays up to the learner's first decision."""
        self._ready = False
        self._deal(rows)
        self._play_opponents(rows)
        self._replace_unasked(rows)
        self._ready = True

    def step(self, actions: ArrayLike, *, deal_ended: bool = False) -> Outcome:
        """Plays the learner's actions, and then the opponents'. With `deal_ended`, ended rows start again instead."""
        self._check_ready()
        size = len(self.all)
        rows, idle = (~self._ended).nonzero()[0], self._ended.nonzero()[0]
        if len(idle) and not deal_ended:
            raise ValueError(f"{self._named(idle[0])}the game is over; call reset()")
        numbers, forfeited = whole_numbers("actions", actions, size)[rows], np.zeros(size, np.bool_)
        try:
            self._play(rows, numbers)
        except IllegalActionError as error:
            self._object(f"{self._named(rows[error.index])}{error}")
            within = numbers.clip(0, self.game.num_actions - 1)
            legal = self._positions.masks[rows, within] & (within == numbers)
            forfeited[rows[~legal]] = True
            self._play(rows[legal], numbers[legal])

        self._ready = False
        self._steps += 1
        if len(idle):
            self._deal(idle)
        self._play_opponents(self.all)  # a forfeited game still shows the learner to move, so it stays as it is
        self._replace_unasked(idle)
        self._ready = True
        return self._outcome(forfeited)

    def observe(self, rows: Rows) -> Observation:
        """What the learner knows, in new arrays. A terminated game shows its end, and no action features."""
        observation = self._positions.observe(rows, self.seats[rows])
        added = {}
        if self._with_features:
            added["action_features"] = dense_action_features(self.game, View(self.game, self._positions, rows))
            added["action_features"][self._terminated[rows]] = 0
        if self._with_context:
            added["context"] = self._positions.contexts(rows)
        return {"observation": observation, **added} if added else observation

    def events(self) -> dict[str, NDArray[np.object_]]:
        """If they were asked for, "events": for each row, an array of what the learner saw since its last decision."""
        if not self._with_events:
            return {}
        forfeited = self._terminated & (self._positions.seats != OVER)  # nothing has happened there
        told = self._positions.new_events(self.all, np.where(forfeited, OVER, self.seats))
        return {"events": np.fromiter(split_by_row(told, len(self.all)), object)}

    def masks(self) -> NDArray[np.bool_]:
        """In a new array. Learners divide by a mask's sum, so a terminated game offers action 0, never played."""
        with self.lock:
            self._check_ready()
            masks = self._positions.masks.copy()
            if len(ended := self._terminated.nonzero()[0]):
                masks[ended] = np.arange(self.game.num_actions) == 0
        return masks

    def render(self, row: int, mode: str | None) -> Frame | None:
        with self.lock:
            self._check_ready()
            return render(State(self.game, self._positions.copy(row)), mode, int(self.seats[row]))

    def show(self, mode: str | None) -> None:
        """After a reset or a step. There is one window, so it follows the first row."""
        if mode == "human":
            self.render(0, mode)

    def replay(self, row: int, *, last_ended: bool) -> "Replay":
        from ludarium.render import Replay

        self._check_ready()
        if self._histories is None:
            raise ValueError("games were not kept; pass replays=True when you make the env")
        if row not in range(len(self.all)):
            raise ValueError(f"an env's index is a whole number from 0 to {len(self.all) - 1}, not {shown(row)}")
        if last_ended and row not in self._last_ended:
            raise ValueError(f"{self._named(row)}no game has ended yet")
        return Replay(self.game, *(self._last_ended if last_ended else self._histories)[row])

    def _check_ready(self) -> None:
        if not self._ready:
            raise ValueError("call reset() first, and again after an opponent has failed")

    def _named(self, row: int) -> str:
        return f"env {row}: " if len(self.all) > 1 else ""

    def _object(self, refusal: str) -> None:
        if self._raises:
            raise ValueError(refusal) from None
        if not self._warned:
            self._warned = True
            warnings.warn(_FORFEIT_WARNING, stacklevel=4)

    def _seed_rows(self, rows: Rows, seeds: list[int]) -> None:
        self._first_deals[rows] = np.array(seeds, np.uint64)
        self._keys[rows] = [derive(seed, "table") for seed in seeds]
        self._games[rows] = -1

    def _deal(self, rows: Rows) -> None:
        self._games[rows] = games = self._games[rows] + 1
        counters = self._keys[rows] + games.view(np.uint64) * GAMMA
        if self._fixed_seat is None:
            self.seats[rows] = mix(~counters) % np.uint64(self.game.num_players)
        else:
            self.seats[rows] = self._fixed_seat
        self._terminated[rows], self._ended[rows], self._steps[rows] = False, False, 0
        seeds = np.where(games, mix(counters), self._first_deals[rows])
        self._positions.deal(rows, seeds)
        if self._histories is not None:
            self._histories |= {row: (seed, []) for row, seed in zip(rows.tolist(), seeds.tolist(), strict=True)}

    def _play(self, rows: Rows, actions: NDArray[np.int64]) -> None:
        self._positions.play(rows, actions)
        if self._histories is not None:
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                self._histories[row][1].append(action)

    def _replace_unasked(self, rows: Rows) -> None:
        """Deals again where a new game has ended without one decision of the learner's."""
        for _ in range(MAX_REDEALS):
            if not len(rows := rows[self._positions.seats[rows] == OVER]):
                return
            self._deal(rows)
            self._play_opponents(rows)
        raise ValueError(f"the learner's seat had no decision in {MAX_REDEALS} deals; try another seat or components")

    def _play_opponents(self, rows: Rows) -> None:
        """Most rounds of this loop are for a few games, so each call in it counts."""
        positions, opponents = self._positions, self._opponents
        while True:
            seats = positions.seats[rows]
            if not len(rows := rows[(seats != self.seats[rows]) & (seats != OVER)]):
                return
            seated = None
            if len(opponents.distinct) > 1:
                places = (positions.seats[rows] - self.seats[rows]) % self.game.num_players
                seated = opponents.seated(self._games[rows], places)
            self._play(rows, opponents.decide(View(self.game, positions, rows), seated))

    def _outcome(self, forfeited: NDArray[np.bool_]) -> Outcome:
        size, over = len(self.all), self._positions.seats == OVER
        reward, score = np.zeros(size, np.float32), np.zeros(size, np.int32)
        if len(rows := over.nonzero()[0]):
            (scores, _, rewards), own = self._positions.results(rows), (self.all[: len(rows)], self.seats[rows])
            reward[rows], score[rows] = np.maximum(rewards[own], self._least_reward), scores[own]
        reward[forfeited] = self._least_reward
        truncated = np.zeros(size, np.bool_) if self._limit is None else self._steps >= self._limit
        self._terminated = over | forfeited
        self._ended = self._terminated | truncated
        if self._histories is not None:
            self._last_ended |= {row: self._histories[row] for row in self._ended.nonzero()[0].tolist()}
        return Outcome(self._terminated.copy(), truncated, reward, score, forfeited)
