"""The heuristic. It plays the placement after which the round is worth most, and re-rolls when that promises more."""

import math
from typing import Annotated

from ludarium.authoring import Array, Record, Stream, assign, at, below, kernel, scratch
from ludarium.games.alea.bot.constants import Constants
from ludarium.games.alea.bot.picks import best_pick
from ludarium.games.alea.bot.placements import Turn, begin_turn, best_placement, new_turn, value_placements
from ludarium.games.alea.encoding.actions import new_dice, set_aside
from ludarium.games.alea.rules.placing import WORDS, Placements, legal_placements
from ludarium.games.alea.rules.state import BY_FACE, FACES, AleaPosition, Box, Card, Phase

REROLL_SAMPLES = 16


class Samples(Record):
    """The legal placements after each sampled re-roll, and after any."""

    each: Annotated[Array[Placements], REROLL_SAMPLES]
    union: Placements


new_samples = scratch(Samples)


@kernel
def dice_to_reroll(state: AleaPosition, box: Box, best: int, kept: Array[int]) -> int:
    """A4. Writes the dice of the best placement, by face, and counts the others. Without a token, it counts none."""
    player = state.players[state.seat]
    return player.hand - set_aside(state, box, best, kept) if player.estate.tokens else 0


@kernel
def reroll_gain(state: AleaPosition, box: Box, turn: Turn, best: int, stream: Stream) -> float:
    """A4. What re-rolling all dice but those of the best placement gains on average, less the token's value."""
    constants, estate = turn.constants, state.players[state.seat].estate
    kept, sample = new_dice(), new_dice()
    dice = dice_to_reroll(state, box, best, kept.by_face)
    if dice == 0:
        return -math.inf
    samples = new_samples()
    for number in range(REROLL_SAMPLES):
        legal = samples.each[number]
        assign(sample, kept)
        for _ in range(dice):
            sample.by_face[1 + below(stream, FACES)] += 1
        legal_placements(state, box, sample.by_face, legal)
        for word in range(WORDS):
            samples.union.words[word] |= legal.words[word]
    value_placements(state, box, turn, samples.union)
    gain = 0.0
    for number in range(REROLL_SAMPLES):
        gain += turn.values[best_placement(turn, samples.each[number])] - turn.values[best]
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


@kernel
def draws(state: AleaPosition, box: Box, _actions: Array[int], constants: Constants) -> int:
    """`choose` takes a number for each die of each sampled re-roll."""
    if state.phase != Phase.PLACE or state.players[state.seat].estate.tokens == 0:
        return 0
    best = begin_turn(state, box, constants, new_turn())
    return REROLL_SAMPLES * dice_to_reroll(state, box, best, new_dice().by_face)
