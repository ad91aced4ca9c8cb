"""The heuristic. It plays the placement after which the round is worth most, and re-rolls when that promises more."""

import math

from ludarium.authoring import Array, Stream, assign, at, below, kernel
from ludarium.games.alea.bot.constants import Constants
from ludarium.games.alea.bot.picks import best_pick
from ludarium.games.alea.bot.placements import Turn, begin_turn, best_placement, new_turn
from ludarium.games.alea.encoding.actions import new_dice, set_aside
from ludarium.games.alea.rules.state import BY_FACE, FACES, AleaPosition, Box, Card, Phase

REROLL_SAMPLES = 16


@kernel
def reroll_gain(state: AleaPosition, box: Box, turn: Turn, best: int, stream: Stream) -> float:
    """A4. What re-rolling all dice but those of the best placement gains on average, less the token's value."""
    constants, estate = turn.constants, state.players[state.seat].estate
    kept, sample = new_dice(), new_dice()
    dice = state.players[state.seat].hand - set_aside(state, box, best, kept.by_face) if estate.tokens else 0
    if dice == 0:
        return -math.inf
    gain = 0.0
    for _ in range(REROLL_SAMPLES):
        assign(sample, kept)
        for _ in range(dice):
            sample.by_face[1 + below(stream, FACES)] += 1
        gain += turn.values[best_placement(state, box, turn, sample.by_face)] - turn.values[best]
    cost = constants.reroll + constants.reroll_later * turn.later + constants.reroll_plenty * min(estate.tokens, 6)
    cost += constants.reroll_odd * (estate.tokens & 1) + estate.cards[Card.THRIFT] / 3
    return gain / REROLL_SAMPLES - cost


@kernel
def next_mark(state: AleaPosition, box: Box, placement: int) -> int:
    """The next action in re-rolling all dice but those of a placement."""
    keep = new_dice().by_face
    set_aside(state, box, placement, keep)
    for face in range(1, BY_FACE):
        if state.roll[face] - state.marked[face] > keep[face]:
            return at(box.actions.mark, face - 1)
    return at(box.actions.reroll)


@kernel
def choose(state: AleaPosition, box: Box, actions: Array[int], constants: Constants, stream: Stream) -> int:
    if state.phase != Phase.PLACE and state.phase != Phase.MARK:
        return best_pick(state, box, actions, constants, state.phase != Phase.SENATE)
    turn = new_turn()
    best = begin_turn(state, box, constants, turn)
    if state.phase == Phase.MARK or reroll_gain(state, box, turn, best, stream) > 0:
        return next_mark(state, box, best)
    return best
