"""The loops that run a game's kernels over many positions, written once and compiled when first needed.

Every loop takes the array of positions, a one-element array holding the box (passing a bare record costs 2 µs a
call), and the rows to work on. None of them checks its input: `Positions` does.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import MAX_SEATS, OVER, Reward, reseed
from ludarium.core.definition import ActionFeatures, Bot, Rules
from ludarium.core.intrinsics import eight_flags, prefetch
from ludarium.core.jit import assign, clear, entry, inlined, kernel, scratch
from ludarium.core.record import Array, Record
from ludarium.core.stream import Stream, below, bits, mix, numbered_seed

A = NDArray[Any]
Loop = Callable[..., Any]

PLAY, DEAL, REFRESH = range(3)
"""What `advance` does before it writes the mask: apply an action, start from a seed, or nothing."""

RUNNING_SUM = 0x0101010101010101
"""Multiplying eight flags by this gives, in each byte, how many are set up to that one."""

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


@inlined
def blank(values: Array[Any]) -> None:
    """This loop becomes one `memset`, where `fill` becomes three."""
    for index in range(len(values)):
        values[index] = 0


@inlined
def fetch_next(states: A, rows: A, index: int) -> None:
    """A batch's positions do not fit the nearest caches, so the next is loaded while this one is worked on."""
    if index + 1 < len(rows):
        prefetch(states[rows[index + 1]])


@kernel
def count_of_eight(flags: int) -> int:
    return flags * RUNNING_SUM >> 56 & 0xFF


@kernel
def random_legal(mask: Array[bool], stream: Stream) -> int:
    """A uniformly random legal action, or 0 if there is none. It reads the mask eight actions at a time."""
    whole, count = len(mask) // 8, 0
    for eight in range(whole):
        count += count_of_eight(eight_flags(mask, 8 * eight))
    rest = 0
    for index in range(len(mask) % 8):
        rest |= int(mask[8 * whole + index]) << 8 * index
    count += count_of_eight(rest)
    if count == 0:
        return 0
    ticket, start = below(stream, count), 0
    while start < 8 * whole and ticket >= count_of_eight(eight_flags(mask, start)):
        ticket -= count_of_eight(eight_flags(mask, start))
        start += 8
    sums = (eight_flags(mask, start) if start < 8 * whole else rest) * RUNNING_SUM
    passed = (sums + (15 - ticket) * RUNNING_SUM) >> 4 & RUNNING_SUM  # 1 in each byte whose sum exceeds the ticket
    return start + 8 - count_of_eight(passed)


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
    def _move_on(self) -> Loop:
        """The kernel that moves one position on, and writes its mask."""
        start, legal, apply = self.rules.start, self.rules.legal, self.rules.apply

        @kernel
        def move_on(state: Any, box: Any, mode: int, value: int, mask: Array[bool]) -> None:
            if mode == PLAY:
                apply(state, box, value)
            elif mode == DEAL:
                recording, skip = state.journal.recording, state.journal.skip
                clear(state)
                state.journal.recording, state.journal.skip = recording, skip
                reseed(state, np.uint64(value))
                start(state, box)
            blank(mask)
            if state.seat != OVER:
                legal(state, box, mask)

        return move_on

    @cached_property
    def _settle(self) -> Loop:
        """The kernel that writes one position's scores and, if it is over, its shares of the win and its rewards."""
        score, standing = self.rules.score, self.rules.standing

        @kernel
        def settle(state: Any, box: Any, scores: Array[int], shares: Array[float], rewards: Array[float]) -> None:
            for seat in range(box.num_players):
                scores[seat] = score(state, box, seat)
            if state.seat == OVER:
                standings = new_standings()
                for seat in range(box.num_players):
                    standings.of[seat] = standing(state, box, seat)
                pay(box, standings, scores, shares, rewards)

        return settle

    @cached_property
    def _redraw(self) -> Loop:
        """The kernel that replaces a position's future chance and, unless `seat` is `OVER`, all that it cannot know."""
        resample = self.rules.resample

        @kernel
        def redraw(state: Any, box: Any, seat: int, stream: Stream) -> None:
            reseed(state, bits(stream))
            if seat != OVER:
                resample(state, box, seat, stream)

        return redraw

    @cached_property
    def advance(self) -> Loop:
        """Moves each row on, then writes its mask and its seat. `values` are actions or, to deal, seeds."""
        move_on = self._move_on

        def advance(states: A, boxes: A, rows: A, mode: int, values: A, masks: A, seats: A) -> None:
            for index in range(len(rows)):
                row = rows[index]
                fetch_next(states, rows, index)
                move_on(states[row], boxes[0], mode, values[index], masks[row])
                seats[row] = states[row].seat

        return entry(advance, f"the rules of {self.title}", disjoint=True)

    @cached_property
    def observe(self) -> Loop:
        """Writes the observation of `rows[index]` for `seats[index]`, or zeros where that is `OVER`."""
        observe_one = self.rules.observe

        def observe(states: A, boxes: A, rows: A, seats: A, out: A) -> None:
            for index in range(len(rows)):
                fetch_next(states, rows, index)
                blank(out[index])
                if seats[index] != OVER:
                    observe_one(states[rows[index]], boxes[0], seats[index], out[index])

        return entry(observe, f"the observations of {self.title}", disjoint=True)

    @cached_property
    def results(self) -> Loop:
        """Writes each row's scores and, where it is over, its shares of the win and its rewards."""
        settle = self._settle

        def results(states: A, boxes: A, rows: A, scores: A, shares: A, rewards: A) -> None:
            for index in range(len(rows)):
                settle(states[rows[index]], boxes[0], scores[index], shares[index], rewards[index])

        return entry(results)

    @cached_property
    def step(self) -> Loop:
        """`advance`, and then all else that a batch's call does, so that a thread needs the GIL only to begin and end.

        A row that ends is settled and, where `restarts`, given its deal number `deals[row]` of the series `key`. The
        arguments from `seat` on are the fields of a `Step`.
        """
        move_on, settle, observe = self._move_on, self._settle, self.rules.observe

        def step(
            states: A, boxes: A, rows: A, mode: int, values: A, masks: A, seats: A, restarts: A, key: int, deals: A,
            seat: A, observation: A, action_mask: A, done: A, rewards: A, scores: A, shares: A, active: A,
        ) -> None:  # fmt: skip
            box = boxes[0]
            for index in range(len(rows)):
                row = rows[index]
                state, mask, shown, out = states[row], masks[row], action_mask[row], observation[row]
                fetch_next(states, rows, index)
                task, value = mode, values[index]
                while True:
                    move_on(state, box, task, value, mask)
                    if state.seat != OVER:
                        break
                    done[row] = True
                    settle(state, box, scores[row], shares[row], rewards[row])
                    if task == DEAL or not restarts[row]:
                        break
                    task, value = DEAL, np.int64(numbered_seed(np.uint64(key), np.uint64(deals[row])))
                    deals[row] += 1
                seats[row] = seat[row] = state.seat
                active[row] = state.seat != OVER
                for action in range(len(mask)):
                    shown[action] = mask[action]
                blank(out)
                if state.seat != OVER:
                    observe(state, box, state.seat, out)

        return entry(step, f"the batch of {self.title}", disjoint=True)

    @cached_property
    def resample(self) -> Loop:
        """Replaces the first position's future chance and, unless `seat` is `OVER`, all that it cannot know."""
        redraw = self._redraw

        def resample(states: A, boxes: A, seat: int, seed: int) -> None:
            stream = new_stream()
            stream.counter = np.uint64(seed)
            redraw(states[0], boxes[0], seat, stream)

        return entry(resample, f"the determinization of {self.title}")

    @cached_property
    def play_out(self) -> Loop:
        """For each of `seeds[index]`: determinizes a copy of the row for its seat, and plays that to the end at random.

        It begins with `first[index]`, unless that is negative. `scores` and `shares` are room to work in.
        """
        move_on, settle, redraw = self._move_on, self._settle, self._redraw
        new_position = scratch(self.rules.position)

        def play_out(
            states: A, boxes: A, rows: A, first: A, seeds: A, mask: A, scores: A, shares: A, rewards: A, decisions: A
        ) -> None:
            box, state, stream = boxes[0], new_position(), new_stream()
            for index in range(len(rows)):
                for number in range(seeds.shape[1]):
                    assign(state, states[rows[index]])
                    stream.counter = seeds[index, number]
                    redraw(state, box, state.seat, stream)
                    action, mode = first[index], PLAY if first[index] >= 0 else REFRESH
                    while True:
                        move_on(state, box, mode, action, mask)
                        decisions[index, number] += mode == PLAY
                        if state.seat == OVER:
                            break
                        action, mode = random_legal(mask, stream), PLAY
                    settle(state, box, scores, shares, rewards[index, number])

        return entry(play_out, f"the playouts of {self.title}", disjoint=True)

    @cached_property
    def features(self) -> Loop:
        """Fills a blank record for each of the actions that `Positions.legal` lists."""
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
