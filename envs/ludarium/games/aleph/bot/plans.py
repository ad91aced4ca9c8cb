"""A plan gives each figure one of its options. Its value is theirs, less the best reply of each enemy."""

import math
from typing import Annotated

import numpy as np

from ludarium.authoring import (
    NOBODY,
    Array,
    Record,
    assign,
    at,
    count_bits,
    inlined,
    kernel,
    natural,
    scratch,
)
from ludarium.games.aleph.analysis.distances import distance
from ludarium.games.aleph.analysis.odds import ByPair
from ludarium.games.aleph.bot.options import MAX_OPTIONS, Appraisal, Option
from ludarium.games.aleph.encoding.actions import move_action
from ludarium.games.aleph.rules.cells import contains
from ludarium.games.aleph.rules.state import MAX_FIGURES, AlephPosition, Box, has, take_figure

PASSES = 3
BOLD, WARY, JOINT = range(3)
"""How a figure counts threats: not at all; as if it were alone; or where it draws a worse reply than its friends do."""


class Plan(Record):
    planned: int  # the figures that have an option
    options: Annotated[Array[Option], MAX_FIGURES]
    threats: ByPair  # by own figure: what each enemy could then do to it
    # Of the figure that was weighed last: what each enemy costs it at each `exposure`, and the value of each option.
    costs: Annotated[Array[Annotated[Array[Annotated[float, np.float64]], 4]], MAX_FIGURES]
    values: Annotated[Array[float], MAX_OPTIONS]


new_plan = scratch(Plan)


@inlined
def exposure(appraisal: Appraisal, cell: int, other: int) -> int:
    """Whether an enemy cannot strike a cell (0), can after a move (1), or can from where it stands (2)."""
    enemy = appraisal.analysis.threats[other]
    return natural(int(contains(enemy.hunted, cell)) + int(contains(enemy.watched, cell)))


@inlined
def threat(appraisal: Appraisal, number: int, other: int, exposed: int) -> float:
    """What one enemy could do to a figure. One that need not move first can strike and run."""
    hunts, watches = min(exposed, 1), exposed >> 1
    return appraisal.figures[number].losses[other] * (hunts + appraisal.constants.watcher * watches)


@inlined
def teamwork(box: Box, appraisal: Appraisal, plan: Plan, friends: int, option: Option) -> float:
    """What an option is worth beside those planned for some other figures."""
    focus, value = 0.0 if option.target == NOBODY else appraisal.constants.focus, 0.0
    while friends:
        friend, friends = take_figure(friends)
        theirs = plan.options[friend]
        apart = distance(box, natural(int(option.cell)), natural(int(theirs.cell)))
        value -= appraisal.apart[apart]
        value -= appraisal.apart_in_danger[natural(apart * (option.hunted ^ theirs.hunted))]
        value += focus if option.target == theirs.target else 0.0
    return value


@inlined
def weigh_threats(appraisal: Appraisal, plan: Plan, number: int, hunters: int, friends: int) -> None:
    """A hunter costs a figure what it could do to it, beyond the most that it could do to these friends."""
    while hunters:
        other, hunters = take_figure(hunters)
        reply, left = 0.0, friends
        while left:
            friend, left = take_figure(left)
            reply = max(reply, plan.threats[friend][other])
        for exposed in range(1, 3):
            loss = threat(appraisal, number, other, exposed)
            plan.costs[other][exposed] = appraisal.constants.every_threat * loss + max(0.0, loss - reply)


@kernel
def best_option(box: Box, appraisal: Appraisal, plan: Plan, number: int, stance: int) -> int:
    """Weighs each option of one figure in a plan, and returns the index of the best."""
    choices, friends = appraisal.figures[number], int(plan.planned) & ~(1 << number)
    hunters = 0 if stance == BOLD else int(appraisal.analysis.reaches[number].hunters)
    weigh_threats(appraisal, plan, natural(number), hunters, friends if stance == JOINT else 0)
    best, most = 0, -math.inf
    for index in range(choices.count):
        option = choices.options[index]
        value, left = float(option.value), hunters
        while left:
            other, left = take_figure(left)
            value -= plan.costs[other][exposure(appraisal, natural(int(option.cell)), other)]
        value += teamwork(box, appraisal, plan, friends, option)
        plan.values[index] = value
        best, most = index if value > most else best, max(most, value)
    return best


@inlined
def adopt(appraisal: Appraisal, plan: Plan, number: int, option: Option) -> None:
    plan.planned |= 1 << number
    assign(plan.options[number], option)
    hunters = int(appraisal.analysis.reaches[number].hunters)
    while hunters:
        other, hunters = take_figure(hunters)
        plan.threats[number][other] = threat(appraisal, number, other, exposure(appraisal, int(option.cell), other))


@kernel
def make_plan(state: AlephPosition, box: Box, appraisal: Appraisal, stance: int, plan: Plan) -> float:
    """Improves a `BOLD` or a `WARY` start, one figure at a time, and returns the plan's value."""
    figures, enemies = state.sides[state.seat].count, state.sides[1 - state.seat].count
    settled = 0  # the figures that have their best option, for as long as no friend changes its own
    for sweep in range(PASSES):
        for number in range(figures):
            choices = appraisal.figures[number]
            if choices.count > (1 if sweep else 0) and not has(settled, number):
                best = best_option(box, appraisal, plan, number, JOINT if sweep else stance) if choices.count > 1 else 0
                if sweep == 0 or choices.options[best].cell != plan.options[number].cell:
                    adopt(appraisal, plan, number, choices.options[best])
                    settled = 0
                settled |= int(sweep > 0) << number
    value = 0.0
    for number in range(figures):
        if has(plan.planned, number):
            option = plan.options[number]
            value += option.value + teamwork(box, appraisal, plan, int(plan.planned) & ~(1 << number), option) / 2
    for other in range(enemies):
        worst = 0.0
        for number in range(figures):
            worst = max(worst, plan.threats[number][other])
            value -= appraisal.constants.every_threat * plan.threats[number][other]
        value -= worst
    return value


@kernel
def first_action(state: AlephPosition, box: Box, appraisal: Appraisal, plan: Plan) -> int:
    """The action of a plan to begin with. What an early attack does can still change the rest."""
    own, constants = state.sides[state.seat], appraisal.constants
    best, most = at(box.actions.end), -math.inf
    for number in range(own.count):
        figure, option = own.figures[number], plan.options[number]
        if not has(plan.planned, number) or (option.cell == figure.cell and not option.strikes_first):
            continue
        urgency = constants.first_nearness * natural(int(appraisal.analysis.nearest[option.cell]))
        if option.target != NOBODY:
            urgency += constants.first_strike if option.strikes_first else constants.first_charge
            urgency += constants.first_gain * appraisal.figures[number].gains[option.target]
            targets = appraisal.analysis.reaches[number].targets[figure.cell if option.strikes_first else option.cell]
            urgency += constants.first_choice * (count_bits(int(targets)) > 1)
        elif has(own.struck, number):
            urgency += constants.first_withdrawal
        if urgency > most:
            most = urgency
            if option.strikes_first:
                best = at(box.actions.attack, number, int(option.target))
            else:
                best = move_action(state, box, number, int(option.cell))
    return best
