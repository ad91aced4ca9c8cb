"""The compiled search, written once for every game: determinize, play each candidate out, and race them."""

import math
from functools import cache
from typing import Annotated, Any

import numpy as np

from ludarium.agents.evaluation import chance_to_win
from ludarium.agents.race import LEAST_TRIALS, SURE, Race, count_trial, line_up, line_up_final, places_left, review
from ludarium.core.base import OVER, reseed
from ludarium.core.definition import Bot, Guide, Rules
from ludarium.core.jit import assign, entry, kernel
from ludarium.core.loops import A, Loop, box_of, new_stream
from ludarium.core.masks import list_legal
from ludarium.core.record import Array, Record
from ludarium.core.stream import Stream, below, bits, mix, uniform

MEMORY = 4096  # situations; a power of two
REVIEW_EVERY = 4  # trials
FINAL_PART = 3  # a final takes at most one in so many of the simulations
PLAIN_GAP = 0.2  # without a guide, by how much the heuristic's choice is favoured, in the logarithm of the odds
TIE_BREAK = 1e-6


class SearchBuffers(Record):
    """An agent's settings and its working space. Nothing but the count of playouts lasts beyond a decision."""

    simulations: int
    width: int
    horizon: int
    spread: float
    final_spread: float
    playouts: Annotated[int, np.int64]
    race: Race
    situations: Annotated[Array[Annotated[int, np.int64]], MEMORY]
    choices: Annotated[Array[int], MEMORY]


@kernel
def at_random(_state: Any, _box: Any, actions: Array[int], _constants: Any, stream: Stream) -> int:
    return actions[below(stream, len(actions))]


@kernel
def zero(_state: Any, _box: Any) -> int:
    return 0


@kernel
def measure_nothing(_state: Any, _box: Any, _constants: Any, _traits: Any) -> float:
    return 1.0


def _rating_alike(gap: float) -> Loop:
    @kernel
    def rate(_state: Any, _box: Any, actions: A, _constants: Any, _own: int, stream: Stream, gaps: A) -> float:
        for index in range(len(actions)):
            gaps[actions[index]] = gap + TIE_BREAK * uniform(stream)
        return 1.0

    return rate


@cache
def search_loop(title: str, rules: Rules[Any, Any], bot: Bot[Any, Any] | None, guide: Guide[Any, Any] | None) -> Loop:
    """The entry point that makes one row's decision. Without a guide, games are played out to their end."""
    legal, apply, resample, standing = rules.legal, rules.apply, rules.resample, rules.standing
    choose = bot.choose if bot else at_random
    rate = guide.rate if guide else _rating_alike(PLAIN_GAP if bot else 0.0)
    play, stage, measure = (guide.play, guide.stage, guide.measure) if guide else (choose, zero, measure_nothing)
    situation = guide.situation if guide and guide.situation else zero

    @kernel
    def determinize(state: Any, box: Any, source: Any, stream: Stream) -> None:
        assign(state, source)
        reseed(state, bits(stream))
        resample(state, box, state.seat, stream)

    @kernel
    def next_action(
        state: Any, box: Any, constants: Any, buffers: SearchBuffers, stream: Stream, mask: A, actions: A
    ) -> int:
        mask.fill(False)
        legal(state, box, mask)
        key = situation(state, box)
        slot = int(np.int64(mix(np.uint64(key)) & np.uint64(MEMORY - 1)))
        if key and buffers.situations[slot] == key and mask[buffers.choices[slot]]:
            return int(buffers.choices[slot])
        count = list_legal(mask, actions)
        if count == 1:
            return int(actions[0])
        action = int(play(state, box, actions[:count], constants, stream))
        if key:
            buffers.situations[slot], buffers.choices[slot] = key, action
        return action

    @kernel
    def result(state: Any, box: Any, constants: Any, weights: Any, traits: A, values: A, seat: int) -> float:
        """The seat's chance to win or, at the end, its share of the win. `values` is `traits` as plain numbers."""
        if state.seat != OVER:
            values.fill(0)
            return chance_to_win(weights, values, measure(state, box, constants, traits), seat)
        own, level = standing(state, box, seat), 0
        for other in range(box.num_players):
            theirs = standing(state, box, other)
            if theirs > own:
                return 0.0
            level += theirs == own
        return 1 / level

    def search(
        states: A,
        boxes: A,
        rows: A,
        choices: A,
        seed: int,
        constants: A,
        weights: A,
        all_buffers: A,
        positions: A,
        traits: A,
        values: A,
        mask: A,
        actions: A,
        gaps: A,
    ) -> int:
        box, buffers, root, state = box_of(boxes, states[rows[0]]), all_buffers[0], positions[0], positions[1]
        race, stream, luck = buffers.race, new_stream(), new_stream()
        stream.counter = np.uint64(seed)
        determinize(root, box, states[rows[0]], stream)  # the true position is not read again

        own = choose(root, box, choices, constants[0], stream)
        gaps.fill(math.inf)
        race.temperature = rate(root, box, choices, constants[0], own, stream, gaps)
        for action in choices:
            gaps[action] = max(gaps[action], TIE_BREAK)
        gaps[own] = 0
        line_up(race, choices, gaps, buffers.width)

        race.spread, budget = buffers.spread, buffers.simulations
        buffers.situations.fill(0)
        for heat in range(1, 3):
            starters, spent, last = race.count, 0, stage(root, box) + heat * buffers.horizon
            while race.count > 1 and spent + race.count <= budget:
                deal = bits(stream)
                for place in range(race.count):
                    one, luck.counter = race.running[place], deal
                    determinize(state, box, root, luck)
                    action = race.actions[one]
                    while True:
                        apply(state, box, action)
                        if state.seat == OVER or stage(state, box) >= last:
                            break
                        action = next_action(state, box, constants[0], buffers, luck, mask, actions)
                    race.results[one] = result(state, box, constants[0], weights[0], traits, values, root.seat)
                spent += race.count
                count_trial(race)
                if race.trials >= LEAST_TRIALS and race.trials % REVIEW_EVERY == 0:
                    review(race, places_left(starters, spent, budget))
            if spent:
                review(race, 1)
            buffers.playouts += spent
            budget = min(budget - spent, budget // FINAL_PART)
            if heat == 2 or not spent or budget < 2 * LEAST_TRIALS or abs(race.margin) >= SURE * buffers.final_spread:
                break
            line_up_final(race, buffers.final_spread)
        return int(race.actions[race.running[0]])

    return entry(search, f"the search of {title}")
