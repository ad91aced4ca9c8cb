"""A replay, opened at any step for any seat."""

from functools import cached_property
from itertools import accumulate

from ludarium.core.events import seen_by
from ludarium.core.game import State, positions_of
from ludarium.core.logs import Entry
from ludarium.render import Replay
from ludarium.web.messages import Message, Reader


class Viewing:
    def __init__(self, replay: Replay) -> None:
        self.replay, self._actions = replay, replay.actions
        self._state, self._step = next(replay.states()), 0

    def at(self, step: int) -> State:
        """It is valid until the next call."""
        if step < self._step:
            self._state, self._step = next(self.replay.states()), 0
        for action in self._actions[self._step : step]:
            self._state.step(action)
        self._step = step
        return self._state

    @cached_property
    def _events(self) -> list[list[Entry]]:
        """Of the deal, and then of each step."""
        steps, before = [], 0
        for state in self.replay.states():
            log = positions_of(state).log(0)
            steps.append(log[before:])
            before = len(log)
        return steps

    def message(self, step: int, seat: int | None) -> Message:
        """For the nearest step that there is. `stops` are the steps that are not hidden from this seat.

        A model's prompts and replies hold its seat's secrets, so only that seat's view has them.
        """
        replay, last = self.replay, len(self._actions)
        step = min(max(step, 0), last)
        seen = [len(seen_by(events, seat)) for events in self._events]
        stops = [at for at, events in enumerate(self._events) if seen[at] or not events or at in (0, last)]
        state = self.at(step)
        return Reader(state, seat, [0, *accumulate(seen)][step]).position(state) | {
            "step": step,
            "steps": last,
            "stops": stops,
            "players": replay.players or [""] * replay.game.num_players,
            "exchanges": [one._asdict() for one in replay.exchanges if (one.step, one.seat) == (step - 1, seat)],
            "asked": sorted({one.seat for one in replay.exchanges}),
        }
