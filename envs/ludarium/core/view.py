"""Decisions as their seats see them: all that an agent is given."""

import secrets
import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludarium.core.base import MAX_SEATS, OVER
from ludarium.core.checks import whole_number
from ludarium.core.events import Event
from ludarium.core.generic_loops import first_illegal
from ludarium.core.stream import derive, numbered_seeds

if TYPE_CHECKING:
    from ludarium.core.batch import Batch
    from ludarium.core.state import State

_episode_lock = threading.Lock()
_next_episode = secrets.randbits(48) * MAX_SEATS  # random, so that games unpickled from another process differ too


def new_episodes(count: int) -> int:
    """Reserves episode numbers for every seat of `count` games, `MAX_SEATS` apart, and returns the first."""
    global _next_episode
    with _episode_lock:
        first, _next_episode = _next_episode, _next_episode + count * MAX_SEATS
    return first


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
    episode: NDArray[np.int64]
    """Unique to one seat in one game, to key a memory on. It is no seed, and differs from run to run."""

    def __init__(
        self, source: "State | Batch", rows: NDArray[np.int64], seat: NDArray[np.int64], episode: NDArray[np.int64]
    ) -> None:
        self.seat, self.episode = seat, episode
        self._owner, self._rows, self._moves = source, rows, source._moves

    @property
    def _source(self) -> "State | Batch":
        if self._owner._moves != self._moves:
            raise ValueError("this view is out of date: its batch has moved on, so call batch.view() again")
        return self._owner

    def __len__(self) -> int:
        return len(self._rows)

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        """[rows, observation size]"""
        return self._source._observations(self._rows)

    @cached_property
    def action_mask(self) -> NDArray[np.bool_]:
        """[rows, actions]"""
        return self._source._masks[self._rows]

    def _legal(self, *, features: bool) -> LegalActions:
        source = self._source
        game = source.game
        count, width = np.count_nonzero(source._masks[self._rows]), len(game.action_feature_names) if features else 0
        rows, actions = np.empty(count, np.int64), np.empty(count + 1, np.int64)
        game._loops.list_actions(source._masks, self._rows, rows, actions)
        values = np.zeros((count, width), np.float32)
        if width and game._definition.features:
            records: NDArray[Any] = values.reshape(-1).view(game._definition.features.record.DTYPE)
            game._loops.features(source._records, game._boxes, self._rows, rows, actions, records)
        return LegalActions(rows, actions[:count], values)

    def action_features(self) -> LegalActions:
        """`(row, action, features)` for the legal actions only: numbers that each seat could work out itself."""
        return self._legal(features=True)

    def determinize(self, seed: int) -> list["State"]:
        """For each row, a state that its seat cannot tell from the true one."""
        states = (self._source._state(int(row)) for row in self._rows)
        return [
            state.copy(seed) if state.is_over else state.determinize(state.seat, derive(seed, index) if index else seed)
            for index, state in enumerate(states)
        ]

    def play_out(self, count: int, seed: int, first: ArrayLike | None = None) -> Playouts:
        """Plays `count` determinizations of each row to the end, with uniformly random actions, in compiled code.

        `first` gives each row's first action. With one seed, all first actions meet the same determinizations.
        """
        count, source = whole_number("count", count, 1), self._source
        game, live = source.game, (source._seats[self._rows] != OVER).nonzero()[0]
        rows, actions = self._rows[live], np.full(len(live), -1, np.int64)
        if first is not None:
            given = np.asarray(first)
            if given.shape != (len(self),) or (given.dtype.kind not in "iu" and given.size):
                raise ValueError(f"first must be {len(self)} whole numbers, not {given.dtype} of shape {given.shape}")
            actions[:] = given[live]
            if (index := first_illegal()(source._masks, rows, actions)) >= 0:
                raise ValueError(f"row {live[index]}: {source._state(int(rows[index]))._refusal(int(actions[index]))}")
        seeds = numbered_seeds(derive(seed, "play out"), (live[:, None] << 32) + np.arange(count))
        seats = game.num_players
        room = np.empty(game.num_actions, np.bool_), np.empty(seats, np.int32), np.empty(seats, np.float32)
        rewards, decisions = np.zeros((*seeds.shape, seats), np.float32), np.zeros(seeds.shape, np.int64)
        game._loops.play_out(source._records, game._boxes, rows, actions, seeds, *room, rewards, decisions)
        result = Playouts(np.zeros((len(self), count, seats), np.float32), np.zeros((len(self), count), np.int64))
        result.rewards[live], result.decisions[live] = rewards, decisions
        return result

    def events(self, row: int) -> list[Event]:
        """All that this row's seat has seen. An agent that calls this sets `needs_events = True`."""
        state = self._source._state(int(self._rows[row]))
        return state.events(None if state.is_over else state.seat)
