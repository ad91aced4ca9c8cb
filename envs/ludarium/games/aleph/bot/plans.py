"""A plan gives each figure one of its options. Its value is theirs, less the best reply of each enemy."""

import math
from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, at, kernel, scratch
from ludarium.games.aleph.analysis.distances import count_bits, distance, nearest
from ludarium.games.aleph.analysis.odds import ByFigure, ByPair
from ludarium.games.aleph.bot.options import Appraisal, Option
from ludarium.games.aleph.encoding.actions import move_action
from ludarium.games.aleph.rules.state import MAX_FIGURES, AlephPosition, Box

PASSES = 3
BOLD, WARY, JOINT = range(3)
"""How a figure counts threats: not at all; as if it were alone; or where it draws a worse reply than its friends do."""


class Plan(Record):
    planned: Annotated[Array[bool], MAX_FIGURES]
    options: Annotated[Array[Option], MAX_FIGURES]
    threats: ByPair  # by own figure: what each enemy could then do to it
    replies: ByFigure  # by enemy: the most that it could do to the friends of the figure being weighed


new_plan = scratch(Plan)


@kernel
def threat(appraisal: Appraisal, number: int, cell: int, other: int) -> float:
    """What one enemy could do to a figure on this cell. One that need not move first can strike and run."""
    hunts = int(appraisal.analysis.hunters[cell]) >> other & 1
    watches = int(appraisal.analysis.watchers[cell]) >> other & 1
    return appraisal.figures[number].losses[other] * (hunts + appraisal.constants.watcher * watches)


@kernel
def teamwork(box: Box, appraisal: Appraisal, plan: Plan, number: int, figures: int, option: Option) -> float:
    """What an option is worth beside those planned for the other figures."""
    constants, value = appraisal.constants, 0.0
    for friend in range(figures):
        if friend != number and plan.planned[friend]:
            theirs = plan.options[friend]
            apart = distance(box, option.cell, theirs.cell)
            if apart == 0:
                return -math.inf
            value -= appraisal.together * apart + constants.crowding * (apart == 1)
            value -= constants.together_in_danger * (option.hunted != theirs.hunted) * max(apart - 3, 0) / figures
            value += constants.focus * (option.target != NOBODY and option.target == theirs.target)
    return value


@kernel
def best_option(state: AlephPosition, box: Box, appraisal: Appraisal, plan: Plan, number: int, stance: int) -> int:
    """Weighs each option of one figure in a plan, and returns the index of the best."""
    figures, enemies = state.sides[state.seat].count, state.sides[1 - state.seat].count
    plan.replies.fill(0)
    for friend in range(figures if stance == JOINT else 0):
        for other in range(enemies if friend != number else 0):
            plan.replies[other] = max(plan.replies[other], plan.threats[friend][other])
    best, most = 0, -math.inf
    for index in range(appraisal.figures[number].count):
        option = appraisal.figures[number].options[index]
        value = float(option.value)
        if stance != BOLD and option.hunted:
            for other in range(enemies):
                loss = threat(appraisal, number, option.cell, other)
                value -= appraisal.constants.every_threat * loss + max(0.0, loss - plan.replies[other])
        value += teamwork(box, appraisal, plan, number, figures, option)
        option.in_plan = value
        if value > most:
            best, most = index, value
    return best


@kernel
def make_plan(state: AlephPosition, box: Box, appraisal: Appraisal, stance: int, plan: Plan) -> float:
    """Improves a `BOLD` or a `WARY` start, one figure at a time, and returns the plan's value."""
    figures, enemies = state.sides[state.seat].count, state.sides[1 - state.seat].count
    for sweep in range(PASSES):
        for number in range(figures):
            if appraisal.figures[number].count > (1 if sweep else 0):
                best = best_option(state, box, appraisal, plan, number, JOINT if sweep else stance)
                plan.planned[number] = True
                assign(plan.options[number], appraisal.figures[number].options[best])
                for other in range(enemies):
                    plan.threats[number][other] = threat(appraisal, number, plan.options[number].cell, other)
    value = 0.0
    for number in range(figures):
        if plan.planned[number]:
            option = plan.options[number]
            value += option.value + teamwork(box, appraisal, plan, number, figures, option) / 2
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
        if not plan.planned[number] or (option.cell == figure.cell and not option.strikes_first):
            continue
        urgency = constants.first_nearness * nearest(box, state.sides[1 - state.seat], option.cell)
        if option.target != NOBODY:
            urgency += constants.first_strike if option.strikes_first else constants.first_charge
            urgency += constants.first_gain * appraisal.figures[number].gains[option.target]
            targets = appraisal.analysis.reaches[number].targets[figure.cell if option.strikes_first else option.cell]
            urgency += constants.first_choice * (count_bits(int(targets)) > 1)
        elif figure.struck:
            urgency += constants.first_withdrawal
        if urgency > most:
            most = urgency
            if option.strikes_first:
                best = at(box.actions.attack, number, int(option.target))
            else:
                best = move_action(state, box, number, int(option.cell))
    return best
