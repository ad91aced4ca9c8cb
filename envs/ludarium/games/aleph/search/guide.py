"""How search tries moves and attacks, each to the end of the enemy's reply, and armies, each to the battle's start."""

import math

from ludarium.authoring import NOBODY, Array, Stream, at, folded, kernel, row_of, within
from ludarium.games.aleph.analysis import Survey, new_survey
from ludarium.games.aleph.bot.heuristic import (
    Constants,
    Council,
    confer,
    first_action,
    make_plan,
    new_council,
    new_plan,
    weigh_options,
)
from ludarium.games.aleph.rules.geometry import turned
from ludarium.games.aleph.rules.state import SEATS, AlephPosition, Box, Phase

DOUBT = 7.0  # average attacks
OUT_OF_TURN = 0.3  # counted against acting in another order than the heuristic's
MUSTER_GAP = 0.01  # the heuristic musters at random, so its choice is hardly favoured
LIFE_STEP = 4


@kernel
def stage(state: AlephPosition, _box: Box) -> int:
    """The set-up counts as the two turns before the first."""
    return state.turn + 2 if state.phase == Phase.BATTLE else 0


@kernel
def rate_figure(
    state: AlephPosition, box: Box, council: Council, survey: Survey, number: int, top: float, gaps: Array[float]
) -> None:
    """Each of its moves and attacks, by the best option that begins with it."""
    figure, unit = state.sides[state.seat].figures[number], council.units[number]
    reach, unarmed = survey.outlooks[number].targets.on, -math.inf  # the best that follows an attack from here
    for index in range(unit.count):
        option = unit.options[index]
        gap = top - option.in_plan
        if option.strikes_first:
            unarmed = max(unarmed, option.in_plan - unit.gains[option.target])
            gap += 0.0 if reach[option.cell] else unit.gains[option.target]  # moving first gives up the attack
            gap += OUT_OF_TURN
        if index:
            gaps[at(box.actions.move, number, turned(box, state.seat, int(option.cell)))] = gap
    targets = 0 if figure.struck else int(reach[figure.cell])
    for other in range(state.sides[1 - state.seat].count):
        if targets >> other & 1:
            gaps[at(box.actions.attack, number, other)] = top - unarmed - unit.gains[other]


@kernel
def actor_of(box: Box, action: int) -> int:
    if within(box.actions.move, action):
        return row_of(box.actions.move, action)
    return row_of(box.actions.attack, action) if within(box.actions.attack, action) else NOBODY


@kernel
def rate_battle(state: AlephPosition, box: Box, c: Constants, own: int, stream: Stream, gaps: Array[float]) -> None:
    """Departures from the heuristic's plan by one figure, the end of the turn, and the start of its other plan."""
    survey, council, bold, wary = new_survey(), new_council(), new_plan(), new_plan()
    confer(state, box, c, survey, council, stream)
    lead = make_plan(state, box, c, survey, council, 0, bold) - make_plan(state, box, c, survey, council, 1, wary)
    plan, actor, idle = bold if lead > 0 else wary, actor_of(box, own), 0.0
    for number in range(state.sides[state.seat].count):
        if plan.planned[number]:
            unit = council.units[number]
            top = unit.options[weigh_options(state, box, c, survey, council, plan, number, 2)].in_plan
            stay, waits = unit.options[0], actor != NOBODY and actor != number
            idle += min(top - stay.in_plan, DOUBT) + (unit.gains[stay.target] if stay.strikes_first else 0.0)
            rate_figure(state, box, council, survey, number, top + OUT_OF_TURN * waits, gaps)
    gaps[at(box.actions.end)] = idle
    other = first_action(state, box, c, survey, council, wary if lead > 0 else bold)
    gaps[other] = min(gaps[other], abs(lead))


@kernel
def rate(
    state: AlephPosition, box: Box, actions: Array[int], c: Constants, own: int, stream: Stream, gaps: Array[float]
) -> float:
    """In average attacks. Obstacles and the deployment are left to the heuristic."""
    if state.phase == Phase.BATTLE:
        rate_battle(state, box, c, own, stream, gaps)
    elif within(box.actions.army, own) or within(box.actions.recruit, own):
        for index in range(len(actions)):
            gaps[actions[index]] = MUSTER_GAP
    return DOUBT


@kernel
def situation(state: AlephPosition, _box: Box) -> int:
    """In the battle: the figures, with their lives rounded up to a multiple of `LIFE_STEP`."""
    if state.phase != Phase.BATTLE:
        return 0
    key = folded(state.turn, state.seat)
    for seat in range(SEATS):
        for number in range(state.sides[seat].count):
            figure = state.sides[seat].figures[number]
            life = (figure.life + LIFE_STEP - 1) // LIFE_STEP
            key = folded(key, ((life * 512 + figure.cell) * 2 + figure.moved) * 2 + figure.struck)
    return key
