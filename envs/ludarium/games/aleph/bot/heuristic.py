"""The heuristic. It plans the rest of the turn for all its figures together, and plans again after each action.

Of a bold plan and a wary one, it follows the better. So it holds back while a figure would go in alone, and sends all
in once one is exposed anyway. Its army is random.
"""

import math

from ludarium.authoring import Array, Stream, below, count_bits, kernel, uniform, within
from ludarium.games.aleph.analysis.distances import distance
from ludarium.games.aleph.bot.constants import Constants
from ludarium.games.aleph.bot.options import appraise, new_appraisal
from ludarium.games.aleph.bot.plans import BOLD, WARY, first_action, make_plan, new_plan
from ludarium.games.aleph.rules.cells import any_in, load
from ludarium.games.aleph.rules.geometry import OFF_BOARD, turned
from ludarium.games.aleph.rules.state import AlephPosition, Box, Phase

SETUP_NOISE = 0.25  # on a cell's value, to make the games vary


@kernel
def choose_cell(state: AlephPosition, box: Box, actions: Array[int], constants: Constants, stream: Stream) -> int:
    """L4 and L6. By its row, its column, and how near the figures already placed are. Tough figures go in front."""
    own, first = state.sides[state.seat], box.actions.obstacle.start
    front, centre = constants.obstacle_front, constants.obstacle_centre
    if state.phase == Phase.DEPLOYMENT:
        mean = 0.0
        for number in range(own.count):
            mean += own.figures[number].life * box.kinds[own.figures[number].kind].defence / own.count
        toughness = own.figures[own.deployed].life * box.kinds[own.figures[own.deployed].kind].defence
        front = constants.deploy_front + constants.deploy_tough_front * (toughness / mean - 1)
        centre, first = constants.deploy_centre, box.actions.deploy.start
    best, most = 0, -math.inf
    for action in actions:
        cell = action - first
        value = SETUP_NOISE * uniform(stream) + front * box.row[cell]
        value -= centre * abs(box.column[cell] - (box.width - 1) / 2)
        for number in range(own.count):
            if own.figures[number].cell != OFF_BOARD:
                apart = distance(box, turned(box, state.seat, cell), own.figures[number].cell)
                value -= constants.deploy_together * apart / own.deployed
        if value > most:
            best, most = action, value
    return best


@kernel
def is_mustering(box: Box, action: int) -> bool:
    return within(box.actions.army, action) or within(box.actions.recruit, action)


@kernel
def draws(state: AlephPosition, box: Box, actions: Array[int], _constants: Constants) -> int:
    """How many numbers `choose` takes: in the battle, one for each cell that a figure can stay on or move to."""
    if state.phase != Phase.BATTLE:
        return 1 if is_mustering(box, actions[0]) else len(actions)
    count = count_bits(state.sides[state.seat].living)
    for action in actions:
        count += within(box.actions.move, action)
    return count


@kernel
def choose(state: AlephPosition, box: Box, actions: Array[int], constants: Constants, stream: Stream) -> int:
    if is_mustering(box, actions[0]):
        return actions[below(stream, len(actions))]
    if state.phase != Phase.BATTLE:
        return choose_cell(state, box, actions, constants, stream)
    appraisal, bold, wary = new_appraisal(), new_plan(), new_plan()
    appraise(state, box, constants, stream, appraisal)
    wary_value = make_plan(state, box, appraisal, WARY, wary)
    threatened = any_in(load(appraisal.analysis.hunted))  # or else the two plans are the same
    is_bold = threatened and make_plan(state, box, appraisal, BOLD, bold) > wary_value
    return first_action(state, box, appraisal, bold if is_bold else wary)
