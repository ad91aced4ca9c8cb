"""What the heuristic takes each attack to be worth, and each cell on which a figure could end the turn."""

import math
from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, Small, Stream, assign, inlined, kernel, natural, scratch, uniform
from ludarium.games.aleph.analysis.distances import distance, off_centre, pattern_size
from ludarium.games.aleph.analysis.odds import ByFigure, Odds, best_of
from ludarium.games.aleph.analysis.reach import Analysis, ByCell, analyse
from ludarium.games.aleph.bot.constants import Constants
from ludarium.games.aleph.rules.cells import Cells, contains, load, size_of
from ludarium.games.aleph.rules.geometry import mark
from ludarium.games.aleph.rules.muster import holds_aleph
from ludarium.games.aleph.rules.state import (
    MAX_DEPTH,
    MAX_FIGURES,
    MAX_WIDTH,
    SEATS,
    STRAIGHTS,
    AlephPosition,
    Box,
    has,
)

MAX_OPTIONS = 145  # the cells within 8 steps
NOISE = 0.02  # on a cell's value, to break ties and cycles
SIEGE_STAKE = 3.0  # in a siege, the holder is worth this much more by the last turn
TINY = 1e-9

ByDistance = Annotated[Array[Annotated[float, np.float64]], MAX_WIDTH + 2 * MAX_DEPTH]


class Option(Record):
    """Where a figure ends its turn, and whom it strikes before or after its move."""

    value: float  # without the threats and the other figures
    cell: Annotated[int, np.uint8]
    target: Small
    strikes_first: bool
    hunted: Small  # 1 if an enemy could strike that cell


class Choices(Record):
    """Those of one own figure. Its first option is to stay where it is."""

    gains: ByFigure  # the value of its attack on each enemy
    losses: ByFigure  # and of each enemy's on it
    mean_gain: float
    mean_loss: float
    count: int
    options: Annotated[Array[Option], MAX_OPTIONS + 1]


class Strength(Record):
    """A side's, measured against the figures that it faces."""

    figures: int
    powers: ByFigure  # from the share of a life that its attack takes
    toughnesses: ByFigure  # from the attacks that it takes to fell
    power: float  # their sums
    toughness: float


class Appraisal(Record):
    """All that plans are made from."""

    constants: Constants
    analysis: Analysis
    strengths: Annotated[Array[Strength], SEATS]  # own, then the enemy's
    lead: float  # from -1 to 1
    late: float  # the time gone, from 0 to 1
    prey: int  # the cell of the enemy to gather round
    together: float  # the cost of each step between two own figures
    apart: ByDistance  # and of all those steps
    apart_in_danger: ByDistance  # and more, if only one of them is hunted
    unlisted: ByCell  # 1 for each cell that `list_cells` has yet to come to
    figures: Annotated[Array[Choices], MAX_FIGURES]


new_appraisal = scratch(Appraisal)


@kernel
def current(factors: Array[float], appraisal: Appraisal) -> float:
    """The present value of a `Varying` constant."""
    return factors[0] + factors[1] * appraisal.lead + (factors[2] + factors[3] * appraisal.lead) * appraisal.late


@kernel
def compare_sides(state: AlephPosition, box: Box, out: Appraisal) -> None:
    """The lead compares the turns that each side would need to fell the other."""
    constants, own, enemy = out.constants, out.strengths[0], out.strengths[1]
    for number in range(state.sides[state.seat].count):
        for other in range(state.sides[1 - state.seat].count):
            dealt, taken = out.analysis.dealt.share[number][other], out.analysis.taken.share[other][number]
            own.powers[number] += dealt
            enemy.toughnesses[other] += dealt
            enemy.powers[other] += taken
            own.toughnesses[number] += taken
    for place in range(SEATS):
        side, strength = state.sides[state.seat ^ place], out.strengths[place]
        for number in range(side.count):
            if side.figures[number].life:
                kind = box.kinds[side.figures[number].kind]
                reach = constants.power_reach * min(pattern_size(kind.pattern), 24) / 8
                mobility = math.exp(reach + constants.power_move * kind.move / 2)
                strength.powers[number] = (strength.powers[number] + TINY) ** constants.power_exponent * mobility
                strength.toughnesses[number] = 1 / (strength.toughnesses[number] + TINY)
                strength.figures += 1
                strength.power += strength.powers[number]
                strength.toughness += strength.toughnesses[number]
    ratio = math.sqrt(own.toughness / enemy.toughness)
    out.lead = (ratio - 1) / (ratio + 1)
    out.late = state.turn / (2 * box.turn_limit)
    if box.holder_wins:  # the clock runs against the attacker, however strong, so it must fight as if it led
        urge = -1.0 if state.defender == state.seat else 1.0
        out.lead += out.late * (urge - out.lead)


@inlined
def value_distances(figures: int, out: Appraisal) -> None:
    """What it costs that two own figures stand so many steps apart. They cannot share a cell."""
    constants = out.constants
    out.together = current(constants.together, out) / max(out.strengths[0].figures - 1, 1)
    for steps in range(len(out.apart)):
        out.apart[steps] = out.together * steps + constants.crowding * (steps == 1)
        out.apart_in_danger[steps] = constants.together_in_danger * max(steps - 3, 0) / figures
    out.apart[0] = math.inf


@kernel
def strength_lost(side: Strength, odds: Odds, striker: int, target: int, for_kill: float, for_life: float) -> float:
    """How much of its side's strength an attack on a figure takes."""
    share, kill = odds.share[striker][target], odds.kill[striker][target]
    of_power = (share + abs(for_kill) * kill) * side.powers[target] / side.power
    return of_power + abs(for_life) * share * side.toughnesses[target] / side.toughness


@kernel
def value_attacks(state: AlephPosition, box: Box, out: Appraisal) -> None:
    """Each figure's gains and losses, in average attacks, and the enemy that offers most to those near it."""
    own, enemy = state.sides[state.seat], state.sides[1 - state.seat]
    constants, dealt, taken = out.constants, out.analysis.dealt, out.analysis.taken
    ours, theirs = out.strengths[0], out.strengths[1]
    all_gains = all_losses = TINY
    for number in range(own.count):
        gains, losses = out.figures[number].gains, out.figures[number].losses
        for other in range(enemy.count):
            gains[other] = strength_lost(theirs, dealt, number, other, constants.kill, constants.toughness)
            losses[other] = strength_lost(ours, taken, other, number, constants.own_kill, constants.own_toughness)
            all_gains += gains[other]
            all_losses += losses[other]

    pairs = ours.figures * theirs.figures
    caution = math.exp(current(constants.caution, out))
    stake = 1 + SIEGE_STAKE * out.late * box.holder_wins
    most = -1.0
    for other in range(enemy.count):
        target, appeal = enemy.figures[other], 0.0
        if target.life == 0:
            continue
        extra_cells = min(pattern_size(box.kinds[target.kind].pattern) - 8, 16)
        fear = caution * math.exp(constants.ranged_hunter * extra_cells / 8)
        for number in range(own.count):
            choices = out.figures[number]
            if own.figures[number].life:
                loss = (choices.losses[other] * pairs / all_losses + TINY) ** constants.own_share_exponent
                choices.mean_loss += loss / theirs.figures
                choices.losses[other] = loss * fear * (stake if holds_aleph(state, state.seat, number) else 1.0)
                choices.gains[other] *= pairs / all_gains * (stake if holds_aleph(state, 1 - state.seat, other) else 1)
                choices.mean_gain += choices.gains[other] / theirs.figures
                appeal += choices.gains[other] / (2 + distance(box, own.figures[number].cell, target.cell))
        if appeal > most:
            out.prey, most = target.cell, appeal


@inlined
def list_cells(box: Box, origin: int, cells: Cells, unlisted: Array[int], choices: Choices) -> None:
    """Gives each cell an option, in the order in which a breadth-first walk from the figure's own comes to them."""
    choices.count = total = size_of(cells)
    mark(box, cells, 0, unlisted, 0, 1)
    choices.options[0].cell, unlisted[origin] = origin, 0
    index, count = 0, 1
    while count < total:
        around = int(choices.options[natural(index)].cell) * STRAIGHTS
        for direction in range(STRAIGHTS):
            cell = natural(box.neighbours[natural(around + direction)])
            choices.options[natural(count)].cell = cell  # kept only if counted, which is faster than a branch
            count += int(unlisted[cell])
            unlisted[cell] = 0
        index += 1


@kernel
def list_options(state: AlephPosition, box: Box, number: int, stream: Stream, out: Appraisal) -> None:
    """One for each cell that a figure can move to, with the better of the attacks before and after that move."""
    figure = state.sides[state.seat].figures[number]
    constants, choices, reach = out.constants, out.figures[number], out.analysis.reaches[number]
    move, struck = box.kinds[figure.kind].move, has(state.sides[state.seat].struck, number)
    list_cells(box, figure.cell, load(reach.cells), out.unlisted, choices)
    at_hand = NOBODY if struck else best_of(int(reach.targets[figure.cell]), choices.gains)
    mighty, frail = min(choices.mean_gain, 3.0) - 1, min(choices.mean_loss, 3.0) - 1
    per_step, per_off_centre = current(constants.steps, out), current(constants.centre, out)
    per_distance = current(constants.nearness, out) + constants.frail_nearness * frail
    per_distance += constants.mighty_nearness * mighty
    ready = constants.ready + constants.mighty_ready * mighty
    for index in range(choices.count):
        option = choices.options[index]
        cell = natural(int(option.cell))
        target = NOBODY if struck else best_of(int(reach.targets[cell]), choices.gains)
        first = at_hand != NOBODY and (
            index == 0 or target == NOBODY or choices.gains[at_hand] + constants.strike_first >= choices.gains[target]
        )
        target = at_hand if first else target
        value = NOISE * uniform(stream)
        if target != NOBODY:
            value += choices.gains[target] + constants.strike_first * first
            value += constants.doomed * out.analysis.dealt.kill[number][target] * choices.losses[target]
        option.hunted = contains(out.analysis.hunted, cell)
        steps = int(reach.steps[cell])
        if steps <= move:
            value += ready + constants.ready_safely * (not option.hunted) + constants.in_reach * (steps == 0)
        nearest = natural(int(out.analysis.nearest[cell]))
        value -= per_step * steps + per_distance * nearest + per_off_centre * off_centre(box, cell)
        option.value = value - constants.prey * distance(box, cell, out.prey)
        option.target, option.strikes_first = target, first


@kernel
def appraise(state: AlephPosition, box: Box, constants: Constants, stream: Stream, out: Appraisal) -> None:
    assign(out.constants, constants)
    analyse(state, box, out.analysis)
    compare_sides(state, box, out)
    value_distances(state.sides[state.seat].count, out)
    value_attacks(state, box, out)
    for number in range(state.sides[state.seat].count):
        if state.sides[state.seat].figures[number].life:
            list_options(state, box, number, stream, out)
