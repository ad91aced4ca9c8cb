"""One learner at many tables, with the opponents playing inside: what the Gymnasium and SB3 adapters are made of."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ludarium.adapters.features import action_feature_space, dense_action_features, feature_space
from ludarium.adapters.opponents import Opponent, Opponents
from ludarium.adapters.rendering import Frame, render
from ludarium.core.base import OVER
from ludarium.core.batch import Batch, Rows
from ludarium.core.game import OPTIONS, Game
from ludarium.core.generic_loops import first_illegal
from ludarium.core.loops import DEAL, PLAY
from ludarium.core.stream import GAMMA, checked_seed, derive, mix, numbered_seeds
from ludarium.core.view import View
from ludarium.core.wording import shown, unknown

if TYPE_CHECKING:
    from ludarium.render import Replay

Observation = NDArray[np.float32] | dict[str, NDArray[np.float32]]

ON_ILLEGAL = ("forfeit", "raise")
FORFEIT_POINTS = 10_000
"""Under the `margin` reward, a forfeit is a loss by this many points, and no other ending costs more."""
MAX_REDEALS = 1_000

_TABLE_OPTIONS = ("opponents", "seat", "action_features", "on_illegal", "replays", "render_mode")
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
    """What a step brought each table, in new arrays. All are zero where the game goes on."""

    ended: NDArray[np.bool_]
    reward: NDArray[np.float32]
    score: NDArray[np.int32]
    forfeited: NDArray[np.bool_]


class _LazyBatch(Batch):
    """A batch that observes only when asked. Bots read no observation, and making one costs more than their move."""

    games: dict[int, tuple[int, list[int]]] | None = None
    """If they are kept: for each row, the seed and the actions of its game."""

    def deal(self, rows: Rows, seeds: NDArray[np.uint64]) -> None:
        self._moves += 1
        self._advance(rows, DEAL, seeds.view(np.int64))
        self._name_episodes(rows)
        if self.games is not None:
            for row, seed in zip(rows.tolist(), seeds.tolist(), strict=True):
                self.games[row] = seed, []

    def _observations(self, rows: Rows) -> NDArray[np.float32]:
        return self.seen(rows, self._seats)

    def seen(self, rows: Rows, seats: NDArray[np.int64]) -> NDArray[np.float32]:
        """For these rising rows, the observations of `seats[row]`, in a new array."""
        whole = len(rows) == self.size
        out = np.empty_like(self._step.observation) if whole else self._step.observation
        self.game._loops.observe(self._records, self.game._boxes, rows, seats, out)
        return out if whole else out[rows]

    def move(self, rows: Rows, actions: NDArray[np.int64]) -> None:
        """Plays actions that are known to be legal."""
        self._moves += 1
        self._advance(rows, PLAY, actions)
        if self.games is not None:
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                self.games[row][1].append(action)

    def decisions(self, rows: Rows) -> View:
        seats = self._seats[rows]
        return View(self, rows, seats, self._episodes[rows] + seats)


class Tables:
    """Between calls, each table either awaits the learner or has ended. Rows are given in rising order."""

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
        **options: Any,
    ) -> None:
        if strange := [key for key in options if key not in OPTIONS]:
            raise ValueError(unknown("option", strange[0], (*OPTIONS, *_TABLE_OPTIONS)))
        if on_illegal not in ON_ILLEGAL:
            raise ValueError(unknown("on_illegal", on_illegal, ON_ILLEGAL))
        self.game = game = Game._given(game, options)
        self._fixed_seat = None if seat is None else game._checked_seat(seat)
        self._with_features, self._raises = action_features, on_illegal == "raise"
        self.observation_space: spaces.Space[Any] = feature_space(game.observation_size)
        if action_features:
            self.observation_space = spaces.Dict(
                {"observation": self.observation_space, "action_features": action_feature_space(game)}
            )
        self._opponents = Opponents(game, opponents)
        self._batch = _LazyBatch(game, size, record=self._opponents.need_events)
        self._batch.games, size = {} if replays else None, self._batch.size
        self._last_ended: dict[int, tuple[int, list[int]]] = {}
        self._least_reward = -FORFEIT_POINTS / game._definition.margin_scale if game.reward == "margin" else -1.0

        self.all = self._batch._all
        self.seats = np.zeros(size, np.int64)
        """The learner's."""
        self.ended = np.ones(size, np.bool_)
        self._first_deals, self._keys = np.zeros(size, np.uint64), np.zeros(size, np.uint64)
        self._games = np.zeros(size, np.int64)
        self._ready = self._warned = False
        self._seed_rows(self.all, self.spread(None))

    def spread(self, seed: int | None) -> list[int]:
        """A seed for each table. They are hashed, so that seed 1 shares no deals with seed 0."""
        return list(map(int, numbered_seeds(derive(seed, "tables"), self.all)))

    def reset(self, rows: Rows, seeds: Sequence[int | None]) -> None:
        """Starts games at these tables. Given its seed, a table starts over, with the deal of `new_state(seed)`."""
        given = {row: checked_seed(seed) for row, seed in zip(rows.tolist(), seeds, strict=True) if seed is not None}
        if len(rows) < len(self.all):
            self._check_ready()
        elif given:
            self._opponents.seed(next(iter(given.values())))
        if given:
            self._seed_rows(np.array(list(given)), list(given.values()))
        self.deal(rows)

    def deal(self, rows: Rows) -> None:
        """Starts the next game at these tables, and plays up to the learner's first decision."""
        self._ready = False
        self._deal(rows)
        self._play_opponents(rows)
        self._replace_unasked(rows)
        self._ready = True

    def step(self, actions: ArrayLike, *, deal_ended: bool = False) -> Outcome:
        """Plays the learner's actions, and then the opponents'. With `deal_ended`, ended tables start again instead."""
        self._check_ready()
        batch, size = self._batch, len(self.all)
        rows, idle = (~self.ended).nonzero()[0], self.ended.nonzero()[0]
        if len(idle) and not deal_ended:
            raise ValueError(f"{self._named(idle[0])}the game is over; call reset()")
        numbers = np.asarray(actions)
        if numbers.shape != (size,) or numbers.dtype.kind not in "iu":
            raise ValueError(f"actions must be {size} whole numbers, not {numbers.dtype} of shape {numbers.shape}")
        numbers = numbers[rows].astype(np.int64, copy=False)
        forfeited = np.zeros(size, np.bool_)
        if (index := first_illegal()(batch._masks, rows, numbers)) >= 0:
            self._object(int(rows[index]), int(numbers[index]))
            within = numbers.clip(0, self.game.num_actions - 1)
            legal = batch._masks[rows, within] & (within == numbers)
            forfeited[rows[~legal]] = True
            rows, numbers = rows[legal], numbers[legal]

        self._ready = False
        batch.move(rows, numbers)
        if len(idle):
            self._deal(idle)
        self._play_opponents(self.all)  # a forfeited table still shows the learner to move, so it stays as it is
        self._replace_unasked(idle)
        self._ready = True
        return self._outcome(forfeited)

    def observe(self, rows: Rows) -> Observation:
        """What the learner knows, in new arrays. An ended table shows its end, and no action features."""
        observation = self._batch.seen(rows, self.seats)
        if not self._with_features:
            return observation
        features = dense_action_features(self.game, self._batch.decisions(rows))
        features[self.ended[rows]] = 0
        return {"observation": observation, "action_features": features}

    def masks(self) -> NDArray[np.bool_]:
        """In a new array. Learners divide by a mask's sum, so an ended table offers action 0, which is never played."""
        self._check_ready()
        masks = self._batch._masks.copy()
        if len(ended := self.ended.nonzero()[0]):
            masks[ended] = np.arange(self.game.num_actions) == 0
        return masks

    def render(self, row: int, mode: str | None) -> Frame | None:
        self._check_ready()
        return render(self._batch._state(row), mode, int(self.seats[row]))

    def replay(self, row: int, *, last_ended: bool) -> "Replay":
        from ludarium.render import Replay

        self._check_ready()
        if self._batch.games is None:
            raise ValueError("games were not kept; pass replays=True when you make the env")
        if row not in range(len(self.all)):
            raise ValueError(f"an env's index is a whole number from 0 to {len(self.all) - 1}, not {shown(row)}")
        if last_ended and row not in self._last_ended:
            raise ValueError(f"{self._named(row)}no game has ended yet")
        return Replay(self.game, *(self._last_ended if last_ended else self._batch.games)[row])

    def _check_ready(self) -> None:
        if not self._ready:
            raise ValueError("call reset() first, and again after an opponent has failed")

    def _named(self, row: int) -> str:
        return f"env {row}: " if len(self.all) > 1 else ""

    def _object(self, row: int, action: int) -> None:
        if self._raises:
            raise ValueError(self._named(row) + self._batch._state(row)._refusal(action))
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
        self.ended[rows] = False
        self._batch.deal(rows, np.where(games, mix(counters), self._first_deals[rows]))

    def _replace_unasked(self, rows: Rows) -> None:
        """Deals again where a new game has ended without one decision of the learner's."""
        for _ in range(MAX_REDEALS):
            if not len(rows := rows[self._batch._seats[rows] == OVER]):
                return
            self._deal(rows)
            self._play_opponents(rows)
        raise ValueError(f"the learner's seat had no decision in {MAX_REDEALS} deals; try another seat or components")

    def _play_opponents(self, rows: Rows) -> None:
        """Most rounds of this loop are for a few tables, so each call in it counts."""
        batch, opponents = self._batch, self._opponents
        while True:
            seats = batch._seats[rows]
            if not len(rows := rows[(seats != self.seats[rows]) & (seats != OVER)]):
                return
            if len(opponents.distinct) == 1:
                self._play_opponent(0, rows)
                continue
            places = (batch._seats[rows] - self.seats[rows]) % self.game.num_players
            sitting = opponents.sitting(self._games[rows], places)
            for index in range(len(opponents.distinct)):
                if len(own := rows[sitting == index]):
                    self._play_opponent(index, own)

    def _play_opponent(self, index: int, rows: Rows) -> None:
        batch = self._batch
        actions = self._opponents.act(index, batch.decisions(rows))
        if first_illegal()(batch._masks, rows, actions) >= 0:  # naming its choices would tell the learner its secrets
            raise ValueError(f"the opponent {shown(self._opponents.distinct[index])} chose an illegal action")
        batch.move(rows, actions)

    def _outcome(self, forfeited: NDArray[np.bool_]) -> Outcome:
        batch, size = self._batch, len(self.all)
        over = batch._seats == OVER
        reward, score = np.zeros(size, np.float32), np.zeros(size, np.int32)
        if len(rows := over.nonzero()[0]):
            step, own = batch._step, (rows, self.seats[rows])
            self.game._loops.results(batch._records, self.game._boxes, rows, step.scores, step.win_shares, step.rewards)
            reward[rows], score[rows] = np.maximum(step.rewards[own], self._least_reward), step.scores[own]
        reward[forfeited] = self._least_reward
        self.ended = over | forfeited
        if batch.games is not None:
            self._last_ended |= {row: batch.games[row] for row in self.ended.nonzero()[0].tolist()}
        return Outcome(self.ended.copy(), reward, score, forfeited)
