"""The heuristic. It plans the rest of the turn for all its figures together, and plans again after each action.

A plan gives each figure a cell and perhaps a target. Its worth is that of its attacks, less the best reply of each
enemy, plus terms for closing in and keeping together. So it holds back while a figure would go in alone, and sends all
in once one is exposed anyway. Its army is random. `bot.json` holds the constants, which were tuned in self-play.
"""

import math
from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, Small, Stream, assign, at, below, kernel, scratch, uniform, within
from ludarium.games.aleph.analysis import (
    Odds,
    Survey,
    distance,
    nearest,
    new_survey,
    off_centre,
    pattern_size,
    take_survey,
)
from ludarium.games.aleph.rules.geometry import explore, new_walk, turned
from ludarium.games.aleph.rules.state import MAX_FIGURES, OFF_BOARD, SEATS, AlephPosition, Box, Phase

MAX_OPTIONS = 145  # the cells within 8 steps
PASSES = 3
WHIM = 0.02  # the noise on a cell's worth, which breaks ties and cycles
SETUP_WHIM = 0.25  # likewise in the set-up, where it makes the games vary
SIEGE_STAKE = 3.0  # in a siege, the holder is worth this much more by the last turn
TINY = 1e-9

Mood = Annotated[Array[float], 4]
"""A constant that depends on the situation: its factors of 1, of the lead, of the time gone, and of their product."""


class Constants(Record):
    """Worths are in average attacks."""

    power_reach: float
    power_move: float
    power_exponent: float
    kill: float
    toughness: float
    own_kill: float
    own_toughness: float
    own_share_exponent: float
    caution: Mood  # its logarithm
    watcher: float
    every_threat: float
    ranged_hunter: float
    doomed: float
    strike_first: float
    focus: float
    steps: Mood
    ready: float
    ready_safely: float
    in_reach: float
    nearness: Mood
    prey: float
    frail_nearness: float
    mighty_nearness: float
    mighty_ready: float
    centre: Mood
    together: Mood
    together_in_danger: float
    crowding: float
    first_strike: float
    first_charge: float
    first_withdrawal: float
    first_gain: float
    first_choice: float
    first_nearness: float
    obstacle_front: float
    obstacle_centre: float
    deploy_front: float
    deploy_tough_front: float
    deploy_centre: float
    deploy_together: float


class Option(Record):
    """Where a figure ends its turn, whom it strikes before or after, and what that is worth but for the threats."""

    worth: float
    in_plan: float  # its worth with the threats and the other figures, when it was last weighed
    cell: Annotated[int, np.int16]
    target: Small
    strikes_first: bool
    hunted: bool


class Unit(Record):
    """One own figure's part in the planning."""

    gains: Annotated[Array[float], MAX_FIGURES]  # the worth of its attack on each enemy
    losses: Annotated[Array[float], MAX_FIGURES]  # and of each enemy's on it
    might: float  # the mean of its gains
    frailty: float  # and of its losses
    count: int
    options: Annotated[Array[Option], MAX_OPTIONS]


class Force(Record):
    """A side, measured against the figures that it faces."""

    figures: int
    power: float
    toughness: float
    powers: Annotated[Array[float], MAX_FIGURES]  # by figure: from the share of a life that its attack takes
    toughnesses: Annotated[Array[float], MAX_FIGURES]  # from the attacks that it takes to fell


class Council(Record):
    forces: Annotated[Array[Force], SEATS]  # own, then the enemy's
    lead: float  # from -1 to 1
    late: float  # from 0 to 1
    prey: int  # the cell of the enemy to gather round
    together: float
    units: Annotated[Array[Unit], MAX_FIGURES]


class Plan(Record):
    """An option for each figure that has one so far, and what each enemy could then do to it."""

    planned: Annotated[Array[bool], MAX_FIGURES]
    options: Annotated[Array[Option], MAX_FIGURES]
    threats: Annotated[Array[Annotated[Array[float], MAX_FIGURES]], MAX_FIGURES]


class Replies(Record):
    """For each enemy, the most that it could do to the other figures of a plan."""

    best: Annotated[Array[float], MAX_FIGURES]


new_council, new_plan, new_replies = scratch(Council), scratch(Plan), scratch(Replies)


@kernel
def in_mood(mood: Array[float], council: Council) -> float:
    return mood[0] + mood[1] * council.lead + (mood[2] + mood[3] * council.lead) * council.late


@kernel
def weigh_forces(state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council) -> None:
    """The lead compares the turns that each side would need to fell the other."""
    own, enemy = council.forces[0], council.forces[1]
    for number in range(state.sides[state.seat].count):
        for other in range(state.sides[1 - state.seat].count):
            duel = survey.outlooks[number].duels[other]
            own.powers[number] += duel.dealt.share
            enemy.toughnesses[other] += duel.dealt.share
            enemy.powers[other] += duel.taken.share
            own.toughnesses[number] += duel.taken.share
    for place in range(SEATS):
        side, force = state.sides[state.seat ^ place], council.forces[place]
        for number in range(side.count):
            if side.figures[number].life:
                kind = box.kinds[side.figures[number].kind]
                handiness = c.power_reach * min(pattern_size(kind.pattern), 24) / 8 + c.power_move * kind.move / 2
                force.powers[number] = (force.powers[number] + TINY) ** c.power_exponent * math.exp(handiness)
                force.toughnesses[number] = 1 / (force.toughnesses[number] + TINY)
                force.figures += 1
                force.power += force.powers[number]
                force.toughness += force.toughnesses[number]
    ratio = math.sqrt(own.toughness / enemy.toughness)
    council.lead, council.late = (ratio - 1) / (ratio + 1), state.turn / (2 * box.turn_limit)
    if box.holder_wins:  # the clock runs against the attacker, however strong, so it must fight as if it led
        urge = -1.0 if state.defender == state.seat else 1.0
        council.lead += council.late * (urge - council.lead)
    council.together = in_mood(c.together, council) / max(own.figures - 1, 1)


@kernel
def harm(force: Force, number: int, odds: Odds, kill: float, toughness: float) -> float:
    """How much of its side's strength an attack on this figure takes."""
    of_power = (odds.share + abs(kill) * odds.kill) * force.powers[number] / force.power
    return of_power + abs(toughness) * odds.share * force.toughnesses[number] / force.toughness


@kernel
def weigh_attacks(state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council) -> None:
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    all_gains = all_losses = TINY
    for number in range(own.count):
        unit = council.units[number]
        for other in range(enemy.count):
            duel = survey.outlooks[number].duels[other]
            unit.gains[other] = harm(council.forces[1], other, duel.dealt, c.kill, c.toughness)
            unit.losses[other] = harm(council.forces[0], number, duel.taken, c.own_kill, c.own_toughness)
            all_gains, all_losses = all_gains + unit.gains[other], all_losses + unit.losses[other]

    pairs, caution = council.forces[0].figures * council.forces[1].figures, math.exp(in_mood(c.caution, council))
    stake, defends, most = 1 + SIEGE_STAKE * council.late * box.holder_wins, state.defender == state.seat, -1.0
    for other in range(enemy.count):
        target, appeal = enemy.figures[other], 0.0
        if target.life == 0:
            continue
        fear = caution * math.exp(c.ranged_hunter * min(pattern_size(box.kinds[target.kind].pattern) - 8, 16) / 8)
        for number in range(own.count):
            unit = council.units[number]
            if own.figures[number].life:
                loss = (unit.losses[other] * pairs / all_losses + TINY) ** c.own_share_exponent
                unit.frailty += loss / council.forces[1].figures
                unit.losses[other] = loss * fear * (stake if defends and number == state.holder else 1.0)
                unit.gains[other] *= pairs / all_gains * (stake if not defends and other == state.holder else 1.0)
                unit.might += unit.gains[other] / council.forces[1].figures
                appeal += unit.gains[other] / (2 + distance(box, own.figures[number].cell, target.cell))
        if appeal > most:
            council.prey, most = target.cell, appeal


@kernel
def best_target(unit: Unit, targets: int) -> int:
    best, other = NOBODY, 0
    while targets >> other:
        if targets >> other & 1 and (best == NOBODY or unit.gains[other] > unit.gains[best]):
            best = other
        other += 1
    return best


@kernel
def list_options(
    state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council, number: int, stream: Stream
) -> None:
    figure, enemy = state.sides[state.seat].figures[number], state.sides[1 - state.seat]
    unit, outlook, move, walk = council.units[number], survey.outlooks[number], box.kinds[figure.kind].move, new_walk()
    explore(state.board, box, figure.cell, 0 if figure.moved else move, walk)
    at_hand = NOBODY if figure.struck else best_target(unit, int(outlook.targets.on[figure.cell]))
    per_step, per_off_centre = in_mood(c.steps, council), in_mood(c.centre, council)
    might, frailty = min(unit.might, 3.0) - 1, min(unit.frailty, 3.0) - 1
    per_distance = in_mood(c.nearness, council) + c.frail_nearness * frailty + c.mighty_nearness * might
    unit.count = walk.count
    for index in range(walk.count):
        cell, option = walk.cells[index], unit.options[index]
        target = NOBODY if figure.struck else best_target(unit, int(outlook.targets.on[cell]))
        first = at_hand != NOBODY and (
            index == 0 or target == NOBODY or unit.gains[at_hand] + c.strike_first >= unit.gains[target]
        )
        target = at_hand if first else target
        steps, worth = int(outlook.steps.on[cell]), WHIM * uniform(stream)
        if target != NOBODY:
            worth += unit.gains[target] + c.strike_first * first
            worth += c.doomed * outlook.duels[target].dealt.kill * unit.losses[target]
        option.hunted = survey.hunters.on[cell] != 0
        if steps <= move:
            worth += c.ready + c.mighty_ready * might + c.ready_safely * (not option.hunted) + c.in_reach * (steps == 0)
        worth -= per_step * steps + per_distance * nearest(box, enemy, cell) + per_off_centre * off_centre(box, cell)
        option.worth = worth - c.prey * distance(box, cell, council.prey)
        option.cell, option.target, option.strikes_first = cell, target, first


@kernel
def threat(c: Constants, survey: Survey, unit: Unit, cell: int, other: int) -> float:
    """What one enemy could do to a figure on this cell. One that need not move first can strike and run."""
    hunts, watches = int(survey.hunters.on[cell]) >> other & 1, int(survey.watchers.on[cell]) >> other & 1
    return unit.losses[other] * (hunts + c.watcher * watches)


@kernel
def teamwork(box: Box, c: Constants, council: Council, plan: Plan, number: int, figures: int, option: Option) -> float:
    """What an option is worth beside those planned for the other figures."""
    worth = 0.0
    for friend in range(figures):
        if friend != number and plan.planned[friend]:
            theirs = plan.options[friend]
            apart = distance(box, option.cell, theirs.cell)
            if apart == 0:
                return -math.inf
            worth -= council.together * apart + c.crowding * (apart == 1)
            worth -= c.together_in_danger * (option.hunted != theirs.hunted) * max(apart - 3, 0) / figures
            worth += c.focus * (option.target != NOBODY and option.target == theirs.target)
    return worth


@kernel
def weigh_options(
    state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council, plan: Plan, number: int, start: int
) -> int:
    """One figure's best option: ignoring threats if `start` is 0, as if alone if it is 1, else in the plan."""
    figures, enemies = state.sides[state.seat].count, state.sides[1 - state.seat].count
    unit, replies, best, most = council.units[number], new_replies(), 0, -math.inf
    for friend in range(figures if start > 1 else 0):
        for other in range(enemies if friend != number else 0):
            replies.best[other] = max(replies.best[other], plan.threats[friend][other])
    for index in range(unit.count):
        option = unit.options[index]
        worth = float(option.worth)
        if start and option.hunted:
            for other in range(enemies):
                loss = threat(c, survey, unit, option.cell, other)
                worth -= c.every_threat * loss + max(0.0, loss - replies.best[other])
        worth += teamwork(box, c, council, plan, number, figures, option)
        option.in_plan = worth
        if worth > most:
            best, most = index, worth
    return best


@kernel
def revise(
    state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council, plan: Plan, number: int, start: int
) -> None:
    """Gives one figure its best option."""
    unit, best = council.units[number], weigh_options(state, box, c, survey, council, plan, number, start)
    plan.planned[number] = True
    assign(plan.options[number], unit.options[best])
    for other in range(state.sides[1 - state.seat].count):
        plan.threats[number][other] = threat(c, survey, unit, unit.options[best].cell, other)


@kernel
def make_plan(
    state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council, start: int, plan: Plan
) -> float:
    """Improves a bold or a wary start, one figure at a time, and returns the plan's worth."""
    figures, worth = state.sides[state.seat].count, 0.0
    for sweep in range(PASSES):
        for number in range(figures):
            if council.units[number].count > (1 if sweep else 0):
                revise(state, box, c, survey, council, plan, number, 2 if sweep else start)
    for number in range(figures):
        if plan.planned[number]:
            option = plan.options[number]
            worth += option.worth + teamwork(box, c, council, plan, number, figures, option) / 2
    for other in range(state.sides[1 - state.seat].count):
        worst = 0.0
        for number in range(figures):
            worst = max(worst, plan.threats[number][other])
            worth -= c.every_threat * plan.threats[number][other]
        worth -= worst
    return worth


@kernel
def first_action(state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council, plan: Plan) -> int:
    """The action of a plan to begin with. What an early attack does can still change the rest."""
    own, best, most = state.sides[state.seat], at(box.actions.end), -math.inf
    for number in range(own.count):
        figure, option = own.figures[number], plan.options[number]
        if not plan.planned[number] or (option.cell == figure.cell and not option.strikes_first):
            continue
        urgency = c.first_nearness * nearest(box, state.sides[1 - state.seat], option.cell)
        if option.target != NOBODY:
            urgency += c.first_strike if option.strikes_first else c.first_charge
            urgency += c.first_gain * council.units[number].gains[option.target]
            targets = int(survey.outlooks[number].targets.on[figure.cell if option.strikes_first else option.cell])
            urgency += c.first_choice * (targets & targets - 1 != 0)
        elif figure.struck:
            urgency += c.first_withdrawal
        if urgency > most:
            most = urgency
            if option.strikes_first:
                best = at(box.actions.attack, number, int(option.target))
            else:
                best = at(box.actions.move, number, turned(box, state.seat, int(option.cell)))
    return best


@kernel
def choose_cell(state: AlephPosition, box: Box, actions: Array[int], c: Constants, stream: Stream) -> int:
    """For an obstacle or a figure: by taste, and by chance."""
    own, deploys, best, most = state.sides[state.seat], state.phase == Phase.DEPLOYMENT, 0, -math.inf
    front, centre, first = c.obstacle_front, c.obstacle_centre, box.actions.obstacle.start
    if deploys:
        toughness = 0.0
        for number in range(own.count):
            toughness += own.figures[number].life * box.kinds[own.figures[number].kind].defence / own.count
        figure = own.figures[own.deployed]
        front = c.deploy_front + c.deploy_tough_front * (figure.life * box.kinds[figure.kind].defence / toughness - 1)
        centre, first = c.deploy_centre, box.actions.deploy.start
    for action in actions:
        cell = action - first
        worth = SETUP_WHIM * uniform(stream) + front * box.row[cell]
        worth -= centre * abs(box.column[cell] - (box.width - 1) / 2)
        for number in range(own.count):
            if own.figures[number].cell != OFF_BOARD:
                apart = distance(box, turned(box, state.seat, cell), own.figures[number].cell)
                worth -= c.deploy_together * apart / own.deployed
        if worth > most:
            best, most = action, worth
    return best


@kernel
def confer(state: AlephPosition, box: Box, c: Constants, survey: Survey, council: Council, stream: Stream) -> None:
    """Fills a blank survey and a blank council."""
    own = state.sides[state.seat]
    take_survey(state, box, survey)
    weigh_forces(state, box, c, survey, council)
    weigh_attacks(state, box, c, survey, council)
    for number in range(own.count):
        if own.figures[number].life:
            list_options(state, box, c, survey, council, number, stream)


@kernel
def choose(state: AlephPosition, box: Box, actions: Array[int], c: Constants, stream: Stream) -> int:
    if within(box.actions.army, actions[0]) or within(box.actions.recruit, actions[0]):
        return actions[below(stream, len(actions))]
    if state.phase != Phase.BATTLE:
        return choose_cell(state, box, actions, c, stream)
    survey, council, bold, wary = new_survey(), new_council(), new_plan(), new_plan()
    confer(state, box, c, survey, council, stream)
    if make_plan(state, box, c, survey, council, 0, bold) > make_plan(state, box, c, survey, council, 1, wary):
        return first_action(state, box, c, survey, council, bold)
    return first_action(state, box, c, survey, council, wary)
