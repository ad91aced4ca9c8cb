"""The loops that run a game's kernels over many positions, written once and compiled when first needed.

Every loop takes the array of positions, a one-element array holding the box (passing a bare record costs 2 µs a
call), and the rows to work on. None of them checks its input: `Positions` does. Those that begin with `job`, `bell`
and `role` can be shared among threads.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import MAX_SEATS, OVER, Reward, reseed
from ludarium.core.definition import ActionFeatures, Bot, Rules
from ludarium.core.intrinsics import natural, prefetch
from ludarium.core.jit import assign, clear, entry, inlined, kernel, scratch
from ludarium.core.masks import list_legal, random_legal
from ludarium.core.record import Array, Record
from ludarium.core.stream import Stream, bits, numbered_seed, start_at
from ludarium.core.threads import new_share, next_index

A = NDArray[Any]
Loop = Callable[..., Any]

PLAY, DEAL, REFRESH = range(3)
"""What `advance` does before it writes the mask: apply an action, start from a seed, or nothing."""

QUICK_LOT, SLOW_LOT = 32, 8
"""How many rows a thread takes at a time: for steps, and for features or the heuristic."""

new_stream = scratch(Stream)


class Standings(Record):
    of: Annotated[Array[int], MAX_SEATS]


new_standings = scratch(Standings)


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
            job: A, bell: A, role: int,
            states: A, boxes: A, rows: A, mode: int, values: A, masks: A, seats: A, restarts: A, key: int, deals: A,
            seat: A, observation: A, action_mask: A, done: A, rewards: A, scores: A, shares: A, active: A,
        ) -> None:  # fmt: skip
            box, share = boxes[0], new_share()
            while next_index(share, job, bell, role, len(rows), QUICK_LOT):
                index = natural(share.index)
                row = natural(rows[index])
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
        """Lists the legal actions, as `list_actions` does, and fills a record for each."""
        assert self._features is not None
        fill = self._features.fill

        def features(
            job: A, bell: A, role: int, states: A, boxes: A, rows: A, masks: A, starts: A, owners: A, actions: A, out: A
        ) -> None:
            share = new_share()
            while next_index(share, job, bell, role, len(rows), SLOW_LOT):
                row, begin, end = rows[share.index], starts[share.index], starts[share.index + 1]
                count = list_legal(masks[row], actions[begin:end])
                fetch_next(states, rows, share.index)  # only now, or the mask would wait behind it
                for place in range(begin, end):
                    owners[natural(place)] = share.index
                    clear(out[natural(place)])
                if count:
                    fill(states[row], boxes[0], actions[begin:end], out[begin:end])

        return entry(features, f"the action features of {self.title}", disjoint=True)

    @cached_property
    def choose(self) -> Loop:
        """Writes the bot's choice for each row, made with the constants `constants[which[index]]`.

        All rows draw from one stream, in their order. So threads must be told how many numbers are `taken` before each
        row. `rooms` has a row of working space for each thread.
        """
        assert self._bot is not None
        choose_one = self._bot.choose

        def choose(
            job: A, bell: A, role: int,
            states: A, boxes: A, rows: A, masks: A, constants: A, which: A, rooms: A, seed: int, taken: A, out: A,
        ) -> None:  # fmt: skip
            share, stream, legal = new_share(), new_stream(), rooms[max(role, 0)]
            start_at(stream, seed, 0)
            while next_index(share, job, bell, role, len(rows), SLOW_LOT):
                index, row = share.index, rows[share.index]
                count = list_legal(masks[row], legal)
                fetch_next(states, rows, index)
                if len(taken):
                    start_at(stream, seed, taken[index])
                if count > 1:
                    out[index] = choose_one(states[row], boxes[0], legal[:count], constants[which[index]], stream)
                else:
                    out[index] = legal[0] if count else 0

        return entry(choose, f"the heuristic of {self.title}", disjoint=True)

    @cached_property
    def count_draws(self) -> Loop:
        """Writes how many numbers `choose` takes for each row."""
        assert self._bot is not None and self._bot.draws is not None
        draws = self._bot.draws

        def count_draws(
            job: A, bell: A, role: int, states: A, boxes: A, rows: A, masks: A, constants: A, which: A, rooms: A, out: A
        ) -> None:
            share, legal = new_share(), rooms[max(role, 0)]
            while next_index(share, job, bell, role, len(rows), SLOW_LOT):
                index, row = share.index, rows[share.index]
                count = list_legal(masks[row], legal)
                out[index] = draws(states[row], boxes[0], legal[:count], constants[which[index]]) if count > 1 else 0

        return entry(count_draws, f"the heuristic of {self.title} for threads")


loops_for = cache(Loops)
