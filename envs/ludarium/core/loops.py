"""The loops that run a game's kernels over many positions, written once and compiled when first needed.

Every loop takes the array of positions, that of the game's boxes, and the rows to work on. None of them checks its
input: `Positions` does. Those that begin with `job`, `bell` and `role` can be shared among threads.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.base import ENTRY_SIZE, MAX_SEATS, OVER, Reward, Role, note, reseed
from ludarium.core.definition import ActionFeatures, Bot, Rules
from ludarium.core.intrinsics import natural, prefetch
from ludarium.core.jit import assign, clear, entry, inlined, kernel, scratch
from ludarium.core.masks import list_legal, random_legal
from ludarium.core.record import Array, Record
from ludarium.core.stream import Stream, bits, mix, numbered_seed, rewind, start_at
from ludarium.core.threads import new_share, next_index

A = NDArray[Any]
Loop = Callable[..., Any]

REFRESH, PLAY, DEAL, START = range(4)
"""What `advance` does before it writes the mask: nothing, apply an action, start from a seed, or start as it is."""

LENGTH, PUT_OFF, VALUE = range(3)
"""The columns of a log's head: its length and, if a move found no room in it, that move's mode and value."""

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


@inlined
def fetch_next_outputs(masks: A, action_mask: A, observation: A, rows: A, index: int) -> None:
    """A pool's rows lie far apart, so the processor cannot guess which comes next."""
    if index + 1 < len(rows):
        prefetch(masks[rows[index + 1]])
        prefetch(action_mask[rows[index + 1]])
        prefetch(observation[rows[index + 1]])


@inlined
def box_of(boxes: A, state: Any) -> Any:
    return boxes[natural(state.box_number)]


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
        """The kernel that moves one position on, and writes its mask. It takes `entries` of no length for no logs.

        If the events do not fit the row's log, it puts the position back from `spare`, notes the move, and fails.
        """
        start, legal, apply = self.rules.start, self.rules.legal, self.rules.apply

        @inlined
        def move_on(
            state: Any, boxes: A, mode: int, value: int, mask: Array[bool], spare: Any, entries: A, heads: A, row: int
        ) -> bool:
            journal, recording = state.journal, len(entries) > 0 and mode != REFRESH
            if recording:
                assign(spare, state)
            if mode == DEAL:
                clear(state)
                reseed(state, np.uint64(value))
                state.box_number = mix(~np.uint64(value)) % np.uint64(len(boxes))
            if recording:
                journal.recording, journal.room = True, entries.shape[1]
                journal.address = np.int64(entries.ctypes.data) + row * entries.shape[1] * ENTRY_SIZE
                if mode == PLAY:
                    journal.length = heads[row, LENGTH]
                    note(journal, Role.DECISION, 0, state.seat, value, 0, 0, state.seat)
            box = box_of(boxes, state)
            if mode == PLAY:
                apply(state, box, value)
            elif mode != REFRESH:
                start(state, box)
            if recording:
                if journal.length > journal.room:
                    assign(state, spare)
                    rewind(state.streams[0])
                    heads[row, PUT_OFF], heads[row, VALUE] = mode, value
                    return False
                heads[row, LENGTH] = journal.length
                clear(journal)
            blank(mask)
            if state.seat != OVER:
                legal(state, box, mask)
            return True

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
    def _show(self) -> Loop:
        """The kernel that writes what a `Step` shows of one decision."""
        observe = self.rules.observe

        @inlined
        def show(state: Any, box: Any, mask: Array[bool], shown: Array[bool], out: Array[float]) -> None:
            for action in range(len(mask)):
                shown[action] = mask[action]
            blank(out)
            if state.seat != OVER:
                observe(state, box, state.seat, out)

        return show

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
        move_on, new_position = self._move_on, scratch(self.rules.position)

        def advance(
            states: A, boxes: A, rows: A, mode: int, values: A, entries: A, heads: A, masks: A, seats: A
        ) -> None:
            spare = new_position()
            for index in range(len(rows)):
                row = natural(rows[index])
                fetch_next(states, rows, index)
                if move_on(states[row], boxes, mode, values[index], masks[row], spare, entries, heads, row):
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
                    state = states[rows[index]]
                    observe_one(state, box_of(boxes, state), seats[index], out[index])

        return entry(observe, f"the observations of {self.title}", disjoint=True)

    @cached_property
    def results(self) -> Loop:
        """Writes each row's scores and, where it is over, its shares of the win and its rewards."""
        settle = self._settle

        def results(states: A, boxes: A, rows: A, scores: A, shares: A, rewards: A) -> None:
            for index in range(len(rows)):
                state = states[rows[index]]
                settle(state, box_of(boxes, state), scores[index], shares[index], rewards[index])

        return entry(results)

    @cached_property
    def step(self) -> Loop:
        """`advance`, and then all else that a batch's call does, so that a thread needs the GIL only to begin and end.

        A row that ends is settled and, where `restarts`, given its deal number `deals[row]` of the series `key`. The
        arguments from `seat` on are the fields of a `Step`.
        """
        move_on, settle, show = self._move_on, self._settle, self._show
        new_position = scratch(self.rules.position)

        def step(
            job: A, bell: A, role: int,
            states: A, boxes: A, rows: A, mode: int, values: A, entries: A, heads: A, masks: A, seats: A,
            restarts: A, key: int, deals: A,
            seat: A, observation: A, action_mask: A, done: A, rewards: A, scores: A, shares: A, active: A,
        ) -> None:  # fmt: skip
            share, spare = new_share(), new_position()
            while next_index(share, job, bell, role, len(rows), QUICK_LOT):
                index = natural(share.index)
                row = natural(rows[index])
                state, mask = states[row], masks[row]
                fetch_next(states, rows, index)
                if len(rows) < len(states):
                    fetch_next_outputs(masks, action_mask, observation, rows, index)
                task, value = mode, values[index]
                while move_on(state, boxes, task, value, mask, spare, entries, heads, row) and state.seat == OVER:
                    done[row] = True
                    settle(state, box_of(boxes, state), scores[row], shares[row], rewards[row])
                    if task == DEAL or not restarts[row]:
                        break
                    task, value = DEAL, np.int64(numbered_seed(np.uint64(key), np.uint64(deals[row])))
                    deals[row] += 1
                if len(entries) and heads[row, PUT_OFF]:
                    continue
                seats[row] = seat[row] = state.seat
                active[row] = state.seat != OVER
                show(state, box_of(boxes, state), mask, action_mask[row], observation[row])

        return entry(step, f"the batch of {self.title}", disjoint=True)

    @cached_property
    def load(self) -> Loop:
        """Copies in `sources[source_rows]`, and reports them as `step` does, while each is still in the nearest cache.

        Given `knowing`, with an entry for each, the copies are redrawn for those seats, with seeds of the series `key`.
        """
        legal, settle, show, redraw = self.rules.legal, self._settle, self._show, self._redraw

        def load(
            job: A, bell: A, role: int,
            states: A, boxes: A, rows: A, sources: A, source_rows: A, knowing: A, key: int, masks: A, seats: A,
            seat: A, observation: A, action_mask: A, done: A, rewards: A, scores: A, shares: A, active: A,
        ) -> None:  # fmt: skip
            share, stream = new_share(), new_stream()
            while next_index(share, job, bell, role, len(rows), QUICK_LOT):
                index = natural(share.index)
                row = natural(rows[index])
                state, mask = states[row], masks[row]
                assign(state, sources[source_rows[index]])
                fetch_next(sources, source_rows, index)
                fetch_next(states, rows, index)
                box = box_of(boxes, state)
                if len(knowing):
                    stream.counter = numbered_seed(np.uint64(key), np.uint64(index))
                    redraw(state, box, knowing[index], stream)
                blank(mask)
                if state.seat == OVER:
                    done[row] = True
                    settle(state, box, scores[row], shares[row], rewards[row])
                else:
                    legal(state, box, mask)
                fetch_next_outputs(masks, action_mask, observation, rows, index)
                seats[row] = seat[row] = state.seat
                active[row] = state.seat != OVER
                show(state, box, mask, action_mask[row], observation[row])

        return entry(load, f"the copies of {self.title}", disjoint=True)

    @cached_property
    def resample(self) -> Loop:
        """Replaces the first position's future chance and, unless `seat` is `OVER`, all that it cannot know."""
        redraw = self._redraw

        def resample(states: A, boxes: A, seat: int, seed: int) -> None:
            stream = new_stream()
            stream.counter = np.uint64(seed)
            redraw(states[0], box_of(boxes, states[0]), seat, stream)

        return entry(resample, f"the determinization of {self.title}")

    @cached_property
    def play_out(self) -> Loop:
        """For each of `seeds[index]`: determinizes a copy of the row for its seat, and plays that to the end at random.

        It begins with `first[index]`, unless that is negative. `scores` and `shares` are room to work in.
        """
        legal, apply, settle, redraw = self.rules.legal, self.rules.apply, self._settle, self._redraw
        new_position = scratch(self.rules.position)

        def play_out(
            states: A, boxes: A, rows: A, first: A, seeds: A, mask: A, scores: A, shares: A, rewards: A, decisions: A
        ) -> None:
            state, stream = new_position(), new_stream()
            for index in range(len(rows)):
                for number in range(seeds.shape[1]):
                    assign(state, states[rows[index]])
                    stream.counter = seeds[index, number]
                    box, action = box_of(boxes, state), first[index]
                    redraw(state, box, state.seat, stream)
                    while state.seat != OVER:
                        if action < 0:
                            blank(mask)
                            legal(state, box, mask)
                            action = random_legal(mask, stream)
                        apply(state, box, action)
                        decisions[index, number] += 1
                        action = -1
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
                    fill(states[row], box_of(boxes, states[row]), actions[begin:end], out[begin:end])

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
                    box = box_of(boxes, states[row])
                    out[index] = choose_one(states[row], box, legal[:count], constants[which[index]], stream)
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
                count, box = list_legal(masks[row], legal), box_of(boxes, states[row])
                out[index] = draws(states[row], box, legal[:count], constants[which[index]]) if count > 1 else 0

        return entry(count_draws, f"the heuristic of {self.title} for threads")


loops_for = cache(Loops)
