"""How search tries placements and picks: each is played out to the end of the round."""

import math

from ludarium.authoring import Array, Stream, kernel
from ludarium.games.alea.analysis.gains import total_points
from ludarium.games.alea.bot.heuristic import (
    Constants,
    best_placement,
    new_outlook,
    next_mark,
    pick_worth,
    reroll_gain,
    survey,
)
from ludarium.games.alea.rules.scoring import new_housing
from ludarium.games.alea.rules.state import AleaPosition, Box, Phase
from ludarium.games.alea.search.traits import doubt_of


@kernel
def stage(state: AleaPosition, _box: Box) -> int:
    return state.round


@kernel
def rate_placements(
    state: AleaPosition, box: Box, actions: Array[int], c: Constants, own: int, stream: Stream, gaps: Array[float]
) -> None:
    """And the one re-roll that the heuristic considers."""
    outlook = new_outlook()
    survey(state, box, c, outlook)
    best = best_placement(state, box, c, outlook, state.roll)
    gain = reroll_gain(state, box, c, outlook, best, stream) if state.players[state.seat].estate.tokens else -math.inf
    if gain > -math.inf:
        gaps[next_mark(state, box, best)] = -gain
    top = outlook.values[best] + (0.0 if own == best else max(gain, 0.0))
    for index in range(len(actions)):
        if actions[index] < box.actions.latrine.stop:
            gaps[actions[index]] = top - outlook.values[actions[index]]


@kernel
def rate(
    state: AleaPosition, box: Box, actions: Array[int], c: Constants, own: int, stream: Stream, gaps: Array[float]
) -> float:
    """In points. Once a die is marked, the heuristic finishes the re-roll."""
    if state.phase == Phase.PLACE:
        rate_placements(state, box, actions, c, own, stream, gaps)
    elif state.phase != Phase.MARK:
        housing = new_housing()
        points = total_points(state.players[state.seat].estate, box, housing)
        top = pick_worth(state, box, c, own, points, housing)
        for index in range(len(actions)):
            gaps[actions[index]] = top - pick_worth(state, box, c, actions[index], points, housing)
    return doubt_of(box.rounds - state.round - 0.5)


@kernel
def play(state: AleaPosition, box: Box, actions: Array[int], c: Constants, _stream: Stream) -> int:
    """The heuristic without its two costliest parts: it begins no re-roll, and picks with no thought of the others."""
    if state.phase == Phase.PLACE or state.phase == Phase.MARK:
        outlook = new_outlook()
        survey(state, box, c, outlook)
        best = best_placement(state, box, c, outlook, state.roll)
        return best if state.phase == Phase.PLACE else next_mark(state, box, best)
    housing, best, most = new_housing(), actions[0], -math.inf
    points = total_points(state.players[state.seat].estate, box, housing)
    for index in range(len(actions)):
        worth = pick_worth(state, box, c, actions[index], points, housing)
        if worth > most:
            best, most = actions[index], worth
    return best
