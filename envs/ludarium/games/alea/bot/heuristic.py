"""The heuristic. It plays the placement after which the round is worth most, and re-rolls when that promises more."""

import math
from typing import Annotated

from ludarium.authoring import Array, Record, Stream, assign, at, below, kernel, scratch, within
from ludarium.games.alea.bot.constants import Constants
from ludarium.games.alea.bot.picks import best_pick
from ludarium.games.alea.bot.placements import Turn, begin_turn, best_placement, new_turn
from ludarium.games.alea.encoding.actions import dice_spent, group_of
from ludarium.games.alea.rules.placing import FORUM_HIGH, FORUM_LOW, STRAIGHT_LENGTH, STRAIGHT_LOW
from ludarium.games.alea.rules.state import BY_FACE, FACES, AleaPosition, Box, Card, Phase

REROLL_SAMPLES = 16


class Dice(Record):
    by_face: Annotated[Array[int], BY_FACE]


new_dice = scratch(Dice)


@kernel
def dice_to_keep(state: AleaPosition, box: Box, action: int, keep: Array[int]) -> int:
    """Sets aside the dice that a placement needs (for the Temple, the highest), and counts the others."""
    spans, player, spent = box.actions, state.players[state.seat], dice_spent(state, box, action)
    if within(spans.temple, action):
        needed = spent
        for face in range(FACES, 0, -1):
            keep[face] = min(needed, state.roll[face])
            needed -= keep[face]
    elif within(spans.senate, action):
        low = STRAIGHT_LOW[action - spans.senate.start]
        for face in range(low, low + STRAIGHT_LENGTH[action - spans.senate.start]):
            keep[face] = not player.straight_low <= face < player.straight_low + player.straight_length
    elif within(spans.castrum, action):
        keep[group_of(box, action)[0]] = spent
    elif within(spans.forum, action):
        keep[FORUM_LOW[action - spans.forum.start]] = keep[FORUM_HIGH[action - spans.forum.start]] = 1
    else:
        spent = 0
    return player.hand - spent


@kernel
def reroll_gain(state: AleaPosition, box: Box, turn: Turn, best: int, stream: Stream) -> float:
    """A4. What re-rolling all dice but those of the best placement gains on average, less the token's value."""
    constants, estate = turn.constants, state.players[state.seat].estate
    kept, sample = new_dice(), new_dice()
    dice = dice_to_keep(state, box, best, kept.by_face) if estate.tokens else 0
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
    dice_to_keep(state, box, placement, keep)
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
