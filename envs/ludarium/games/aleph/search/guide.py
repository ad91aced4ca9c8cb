"""How search tries moves and attacks, each to the end of the enemy's reply, and armies, each to the battle's start."""

import math

from ludarium.authoring import NOBODY, Array, Stream, at, folded, kernel, row_of, within
from ludarium.games.aleph.bot.constants import Constants
from ludarium.games.aleph.bot.options import Appraisal, appraise, new_appraisal
from ludarium.games.aleph.bot.plans import BOLD, JOINT, WARY, Plan, best_option, first_action, make_plan, new_plan
from ludarium.games.aleph.encoding.actions import move_action
from ludarium.games.aleph.rules.state import SEATS, AlephPosition, Box, Phase, has

TEMPERATURE = 7.0  # the lead, in average attacks, that multiplies the odds of winning by e
OUT_OF_TURN = 0.3  # counted against acting in another order than the heuristic's
MUSTER_GAP = 0.01  # the heuristic musters at random, so its choice is hardly favoured
LIFE_STEP = 4

Gaps = Array[float]  # by action: how much worse it seems than the heuristic's own


@kernel
def stage(state: AlephPosition, _box: Box) -> int:
    """The set-up counts as the two turns before the first."""
    return state.turn + 2 if state.phase == Phase.BATTLE else 0


@kernel
def rate_figure(
    state: AlephPosition, box: Box, appraisal: Appraisal, plan: Plan, number: int, top: float, gaps: Gaps
) -> None:
    """Each of its moves and attacks, by how far the best option that begins with it falls short of `top`."""
    figure, choices = state.sides[state.seat].figures[number], appraisal.figures[number]
    targets_from = appraisal.analysis.reaches[number].targets
    best_after_attack = -math.inf
    for index in range(choices.count):
        option = choices.options[index]
        gap = top - plan.values[index]
        if option.strikes_first:
            best_after_attack = max(best_after_attack, plan.values[index] - choices.gains[option.target])
            gap += 0.0 if targets_from[option.cell] else choices.gains[option.target]  # moving first loses the attack
            gap += OUT_OF_TURN
        if index:
            gaps[move_action(state, box, number, int(option.cell))] = gap
    targets = 0 if has(state.sides[state.seat].struck, number) else int(targets_from[figure.cell])
    for other in range(state.sides[1 - state.seat].count):
        if has(targets, other):
            gaps[at(box.actions.attack, number, other)] = top - best_after_attack - choices.gains[other]


@kernel
def actor_of(box: Box, action: int) -> int:
    if within(box.actions.move, action):
        return row_of(box.actions.move, action)
    return row_of(box.actions.attack, action) if within(box.actions.attack, action) else NOBODY


@kernel
def rate_battle(state: AlephPosition, box: Box, appraisal: Appraisal, own: int, gaps: Gaps) -> None:
    """Departures from the heuristic's plan by one figure, the end of the turn, and the start of its other plan."""
    bold, wary = new_plan(), new_plan()
    lead = make_plan(state, box, appraisal, BOLD, bold) - make_plan(state, box, appraisal, WARY, wary)
    plan = bold if lead > 0 else wary
    actor = actor_of(box, own)
    ending_gap = 0.0
    for number in range(state.sides[state.seat].count):
        if has(plan.planned, number):
            choices = appraisal.figures[number]
            top = plan.values[best_option(box, appraisal, plan, number, JOINT)]
            stay = choices.options[0]
            attack_lost = choices.gains[stay.target] if stay.strikes_first else 0.0
            ending_gap += min(top - plan.values[0], TEMPERATURE) + attack_lost
            out_of_turn = actor != NOBODY and actor != number
            rate_figure(state, box, appraisal, plan, number, top + OUT_OF_TURN * out_of_turn, gaps)
    gaps[at(box.actions.end)] = ending_gap
    other = first_action(state, box, appraisal, wary if lead > 0 else bold)
    gaps[other] = min(gaps[other], abs(lead))


@kernel
def rate(
    state: AlephPosition, box: Box, actions: Array[int], constants: Constants, own: int, stream: Stream, gaps: Gaps
) -> float:
    """In average attacks. Obstacles and the deployment are left to the heuristic."""
    if state.phase == Phase.BATTLE:
        appraisal = new_appraisal()
        appraise(state, box, constants, stream, appraisal)
        rate_battle(state, box, appraisal, own, gaps)
    elif within(box.actions.army, own) or within(box.actions.recruit, own):
        for action in actions:
            gaps[action] = MUSTER_GAP
    return TEMPERATURE


@kernel
def situation(state: AlephPosition, _box: Box) -> int:
    """In the battle: the figures, with their lives rounded up to a multiple of `LIFE_STEP`."""
    if state.phase != Phase.BATTLE:
        return 0
    key = folded(state.turn, state.seat)
    for seat in range(SEATS):
        side = state.sides[seat]
        for number in range(side.count):
            figure = side.figures[number]
            life = (figure.life + LIFE_STEP - 1) // LIFE_STEP
            key = folded(key, ((life * 512 + figure.cell) * 2 + has(side.moved, number)) * 2 + has(side.struck, number))
    return key
