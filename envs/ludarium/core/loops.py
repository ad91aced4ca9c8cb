"""The loops that run a game's kernels over many positions, written once and compiled when first needed.

Every loop takes the array of positions, a one-element array holding the box (passing a bare record costs 2 µs a
call), and the rows to work on. None of them checks its input.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import MAX_SEATS, OVER, Reward, reseed
from ludarium.core.definition import ActionFeatures, Bot, Rules
from ludarium.core.jit import clear, entry, kernel, scratch
from ludarium.core.record import Array, Record
from ludarium.core.stream import Stream, bits, mix

A = NDArray[Any]
Loop = Callable[..., Any]

PLAY, DEAL, REFRESH = range(3)
"""What `advance` does before it writes the mask: apply an action, start from a seed, or nothing."""

new_stream = scratch(Stream)


class Standings(Record):
    of: Annotated[Array[int], MAX_SEATS]


new_standings = scratch(Standings)


@kernel
def list_legal(mask: Array[bool], actions: Array[int]) -> int:
    """Writes the legal actions at the start of `actions`, which is longer than the mask, and counts them."""
    count = 0
    for action in range(len(mask)):
        actions[count] = action
        count += mask[action]
    return count


@kernel
def pay(box: Any, standings: Any, scores: Array[int], shares: Array[float], rewards: Array[float]) -> None:
    """Each seat's share of the win and its reward. Rewards sum to zero."""
    players = box.num_players
    for seat in range(players):
        ahead = level = total = 0
        for other in range(players):
            ahead += standings.of[other] > standings.of[seat]
            level += standings.of[other] == standings.of[seat]
            total += scores[other]
        share = 0.0 if ahead else 1 / level
        shares[seat] = share
        if box.reward == Reward.WIN:
            rewards[seat] = (share * players - 1) / (players - 1)
        elif box.reward == Reward.RANK:
            rewards[seat] = 1 - (2 * ahead + level - 1) / (players - 1)
        else:
            rewards[seat] = (scores[seat] * players - total) / (players - 1) / box.margin_scale


class Loops:
    """One game's entry points."""

    def __init__(
        self,
        title: str,
        rules: Rules[Any, Any],
        features: ActionFeatures[Any, Any] | None,
        bot: Bot[Any, Any] | None,
    ) -> None:
        self.title, self.rules, self._features, self._bot = title, rules, features, bot

    @cached_property
    def advance(self) -> Loop:
        """Moves each row on, then writes its mask and its seat. `values` are actions or, to deal, seeds."""
        start, legal, apply = self.rules.start, self.rules.legal, self.rules.apply

        def advance(states: A, boxes: A, rows: A, mode: int, values: A, masks: A, seats: A) -> int:
            box, finished = boxes[0], 0
            for index in range(len(rows)):
                row = rows[index]
                state = states[row]
                if mode == PLAY:
                    apply(state, box, values[index])
                elif mode == DEAL:
                    recording, skip = state.journal.recording, state.journal.skip
                    clear(state)
                    state.journal.recording, state.journal.skip = recording, skip
                    reseed(state, np.uint64(values[index]))
                    start(state, box)
                masks[row].fill(False)
                seats[row] = state.seat
                if state.seat == OVER:
                    finished += 1
                else:
                    legal(state, box, masks[row])
            return finished

        return entry(advance, f"the rules of {self.title}")

    @cached_property
    def observe(self) -> Loop:
        """Writes each row's observation for `seats[row]`, or zeros where that is `OVER`."""
        observe_one = self.rules.observe

        def observe(states: A, boxes: A, rows: A, seats: A, out: A) -> None:
            for row in rows:
                out[row].fill(0)
                if seats[row] != OVER:
                    observe_one(states[row], boxes[0], seats[row], out[row])

        return entry(observe, f"the observations of {self.title}")

    @cached_property
    def results(self) -> Loop:
        """Writes each row's scores and, where it is over, its shares of the win and its rewards."""
        score, standing = self.rules.score, self.rules.standing

        def results(states: A, boxes: A, rows: A, scores: A, shares: A, rewards: A) -> None:
            box, standings = boxes[0], new_standings()
            for row in rows:
                state = states[row]
                for seat in range(box.num_players):
                    scores[row, seat] = score(state, box, seat)
                if state.seat == OVER:
                    for seat in range(box.num_players):
                        standings.of[seat] = standing(state, box, seat)
                    pay(box, standings, scores[row], shares[row], rewards[row])

        return entry(results)

    @cached_property
    def resample(self) -> Loop:
        """Replaces the first position's future chance and, unless `seat` is `OVER`, all that it cannot know."""
        resample_one = self.rules.resample

        def resample(states: A, boxes: A, seat: int, seed: int) -> None:
            state, stream = states[0], new_stream()
            stream.counter = np.uint64(seed)
            reseed(state, bits(stream))
            if seat != OVER:
                resample_one(state, boxes[0], seat, stream)

        return entry(resample, f"the determinization of {self.title}")

    @cached_property
    def list_actions(self) -> Loop:
        """Writes the legal actions of all rows end to end, and the index in `rows` that each belongs to."""

        def list_actions(masks: A, rows: A, owners: A, actions: A) -> int:
            end = 0
            for index in range(len(rows)):
                count = list_legal(masks[rows[index]], actions[end:])
                owners[end : end + count].fill(index)
                end += count
            return end

        return entry(list_actions)

    @cached_property
    def features(self) -> Loop:
        """Fills a blank record for each of the actions that `list_actions` wrote."""
        assert self._features is not None
        fill = self._features.fill

        def features(states: A, boxes: A, rows: A, owners: A, actions: A, out: A) -> None:
            begin = 0
            for end in range(1, len(owners) + 1):
                if end == len(owners) or owners[end] != owners[begin]:
                    fill(states[rows[owners[begin]]], boxes[0], actions[begin:end], out[begin:end])
                    begin = end

        return entry(features, f"the action features of {self.title}")

    @cached_property
    def choose(self) -> Loop:
        """Writes the bot's choice for each row, made with the constants `constants[which[index]]`."""
        assert self._bot is not None
        choose_one = self._bot.choose

        def choose(states: A, boxes: A, rows: A, masks: A, constants: A, which: A, seed: int, legal: A, out: A) -> None:
            stream = new_stream()
            stream.counter = mix(np.uint64(seed))
            for index in range(len(rows)):
                count = list_legal(masks[rows[index]], legal)
                if count > 1:
                    state = states[rows[index]]
                    out[index] = choose_one(state, boxes[0], legal[:count], constants[which[index]], stream)
                else:
                    out[index] = legal[0] if count else 0

        return entry(choose, f"the heuristic of {self.title}")


loops_for = cache(Loops)
