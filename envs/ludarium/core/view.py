"""Decisions as their seats see them: all that an agent is given."""

import secrets
import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import MAX_SEATS
from ludarium.core.events import Event
from ludarium.core.stream import derive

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

    def events(self, row: int) -> list[Event]:
        """All that this row's seat has seen. An agent that calls this sets `needs_events = True`."""
        state = self._source._state(int(self._rows[row]))
        return state.events(None if state.is_over else state.seat)
