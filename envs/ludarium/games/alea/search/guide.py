"""How search tries placements and picks: each is played out to the end of the round."""

import math

from ludarium.authoring import Array, Stream, kernel
from ludarium.games.alea.bot.constants import Constants
from ludarium.games.alea.bot.heuristic import next_mark, reroll_gain
from ludarium.games.alea.bot.picks import best_pick, pick_value
from ludarium.games.alea.bot.placements import begin_turn, new_turn
from ludarium.games.alea.rules.state import AleaPosition, Box, Phase
from ludarium.games.alea.search.traits import temperature


@kernel
def stage(state: AleaPosition, _box: Box) -> int:
    return state.round


@kernel
def rate(
    state: AleaPosition,
    box: Box,
    actions: Array[int],
    constants: Constants,
    own: int,
    stream: Stream,
    gaps: Array[float],
) -> float:
    """In points. It rates every pick and placement, and the heuristic's one re-roll, which that then finishes."""
    if state.phase == Phase.PLACE:
        turn = new_turn()
        best = begin_turn(state, box, constants, turn)
        gain = reroll_gain(state, box, turn, best, stream)
        if gain > -math.inf:
            gaps[next_mark(state, box, best)] = -gain
        top = turn.values[best] + (0.0 if own == best else max(gain, 0.0))
        for action in actions:
            if action < box.actions.latrine.stop:
                gaps[action] = top - turn.values[action]
    elif state.phase != Phase.MARK:
        top = pick_value(state, box, constants, own)
        for action in actions:
            gaps[action] = top - pick_value(state, box, constants, action)
    return temperature(box.rounds - state.round - 0.5)


@kernel
def play(state: AleaPosition, box: Box, actions: Array[int], constants: Constants, _stream: Stream) -> int:
    """The heuristic without its two costliest parts: it begins no re-roll, and picks with no thought of the others."""
    if state.phase != Phase.PLACE and state.phase != Phase.MARK:
        return best_pick(state, box, actions, constants, False)
    best = begin_turn(state, box, constants, new_turn())
    return best if state.phase == Phase.PLACE else next_mark(state, box, best)
