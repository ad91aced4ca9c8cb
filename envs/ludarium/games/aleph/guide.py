"""How search tries moves and attacks, each to the end of the enemy's reply, and armies, each to the battle's start."""

import math

from ludarium.authoring import NOBODY, Array, Stream, at, folded, kernel, row_of, within
from ludarium.games.aleph.bot import (
    Constants,
    Council,
    Plan,
    confer,
    first_action,
    make_plan,
    new_council,
    new_plan,
    weigh_options,
)
from ludarium.games.aleph.geometry import turned
from ludarium.games.aleph.state import SEATS, Box, Phase, Table
from ludarium.games.aleph.survey import Survey, new_survey

DOUBT = 7.0  # average attacks
OUT_OF_TURN = 0.3  # counted against acting with another figure than the heuristic does
MUSTER_GAP = 0.01
LIFE_STEP = 4


@kernel
def stage(state: Table, _box: Box) -> int:
    """The set-up counts as the two turns before the first."""
    return state.turn + 2 if state.phase == Phase.BATTLE else 0


@kernel
def rate_figure(
    state: Table, box: Box, council: Council, survey: Survey, number: int, top: float, gaps: Array[float]
) -> None:
    """Each of its moves and attacks, by the best option that begins with it."""
    figure, unit = state.sides[state.seat].figures[number], council.units[number]
    staying = -math.inf
    for index in range(unit.count):
        option = unit.options[index]
        if index:
            # A move before an attack that was to come first gives up that attack, unless a target is in reach there.
            forgone = (
                unit.gains[option.target]
                if option.strikes_first and not survey.outlooks[number].targets.on[option.cell]
                else 0.0
            )
            gaps[at(box.actions.move, number, turned(box, state.seat, int(option.cell)))] = (
                top - option.in_plan + forgone + OUT_OF_TURN * option.strikes_first
            )
        if option.strikes_first:
            staying = max(staying, option.in_plan - unit.gains[option.target])
    targets = 0 if figure.struck else int(survey.outlooks[number].targets.on[figure.cell])
    for other in range(state.sides[1 - state.seat].count):
        if targets >> other & 1:
            gaps[at(box.actions.attack, number, other)] = top - staying - unit.gains[other]


@kernel
def rate_battle(state: Table, box: Box, c: Constants, own: int, stream: Stream, gaps: Array[float]) -> None:
    survey, council, bold, wary, spans = new_survey(), new_council(), new_plan(), new_plan(), box.actions
    confer(state, box, c, survey, council, stream)
    lead = make_plan(state, box, c, survey, council, 0, bold) - make_plan(state, box, c, survey, council, 1, wary)
    plan: Plan = bold if lead > 0 else wary
    actor = (
        row_of(spans.move, own)
        if within(spans.move, own)
        else row_of(spans.attack, own)
        if within(spans.attack, own)
        else NOBODY
    )
    idle = 0.0
    for number in range(state.sides[state.seat].count):
        if plan.planned[number]:
            unit = council.units[number]
            top = unit.options[weigh_options(state, box, c, survey, council, plan, number, 2)].in_plan
            idle += min(top - unit.options[0].in_plan, DOUBT) + (
                unit.gains[unit.options[0].target] if unit.options[0].strikes_first else 0.0
            )
            rate_figure(
                state, box, council, survey, number, top + OUT_OF_TURN * (actor != NOBODY and actor != number), gaps
            )
    gaps[at(spans.end)] = idle
    other = first_action(state, box, c, survey, council, wary if lead > 0 else bold)
    gaps[other] = min(gaps[other], abs(lead))


@kernel
def rate(
    state: Table, box: Box, actions: Array[int], c: Constants, own: int, stream: Stream, gaps: Array[float]
) -> float:
    """In average attacks. Obstacles and the deployment are left to the heuristic."""
    if state.phase == Phase.BATTLE:
        rate_battle(state, box, c, own, stream, gaps)
    elif within(box.actions.army, own) or within(box.actions.recruit, own):
        for index in range(len(actions)):
            gaps[actions[index]] = MUSTER_GAP
    return DOUBT


@kernel
def situation(state: Table, _box: Box) -> int:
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
