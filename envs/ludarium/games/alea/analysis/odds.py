"""The chance that a bid, straight, group or die holds its prize until the round ends.

The other seats are taken to place two dice a turn until someone runs out, and to go for a given building in one turn
of three. The chances of their throws are exact, except the Temple's. Nothing here is tuned.
"""

import itertools
import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ludarium.authoring import Array, Record, kernel, seat_after
from ludarium.games.alea.rules.placing import STRAIGHT_LENGTH, STRAIGHT_LOW
from ludarium.games.alea.rules.state import BY_FACE, FACES, MAX_COUNT, MAX_PLAYERS, AleaPosition, Box

DICE_A_TURN = 2
TURNS_A_TRY = 3
DICE = range(MAX_COUNT + 1)


def _chance_within(dice: int, limits: list[int]) -> float:
    """That no face shows more often than its limit."""
    ways = np.ones(1)
    for limit in limits:
        ways = np.convolve(ways, [1 / math.factorial(count) for count in range(limit + 1)])
    return float(ways[dice]) * math.factorial(dice) / FACES**dice if dice < len(ways) else 0.0


def _beats_group() -> NDArray[np.float32]:
    table = np.zeros((len(DICE), len(DICE) * BY_FACE), np.float32)
    for dice, face in itertools.product(DICE, range(1, BY_FACE)):
        for size in range(1, dice + 1):
            table[dice, size * BY_FACE + face] = 1 - _chance_within(dice, [size] * face + [size - 1] * (FACES - face))
    return table


def _beats_straight() -> NDArray[np.float32]:
    runs = np.append(0, (2**STRAIGHT_LENGTH - 1) << STRAIGHT_LOW - 1)  # a bit for each face; the first is no straight
    shown = np.zeros((len(DICE), 2**FACES))  # the chance that a throw shows just these faces
    shown[0, 0] = 1
    for dice, face in itertools.product(DICE[1:], range(FACES)):
        np.add.at(shown[dice], np.arange(2**FACES) | 1 << face, shown[dice - 1] / FACES)
    held, thrown = runs[:, None, None], np.arange(2**FACES)[:, None]
    possible = (runs & ~(thrown | held) == 0) & (runs & held == held)
    best = (possible * np.arange(len(runs))).max(axis=2) - 1
    return np.asarray(np.einsum("df,hfn->dhn", shown, best[:, :, None] > np.arange(len(STRAIGHT_LOW))), np.float32)


BEATS_GROUP = _beats_group()
"""[dice, a group's strength]: the chance that one throw holds a better group."""
BEATS_STRAIGHT = _beats_straight()
"""[dice, own straight's number + 1, another's number]: the chance that one throw makes one's own the better."""
BEATS_DIE = np.array([[1 - (1 - face / FACES) ** dice for face in range(BY_FACE)] for dice in DICE], np.float32)
"""[dice, face]: the chance that one throw holds a die that goes in left of it."""


class Throws(Record):
    """The throws that the other seats have left in this round."""

    count: int
    seats: Annotated[Array[int], MAX_PLAYERS * MAX_COUNT // DICE_A_TURN]
    dice: Annotated[Array[int], MAX_PLAYERS * MAX_COUNT // DICE_A_TURN]


@kernel
def foresee_throws(state: AleaPosition, box: Box, left: int, throws: Throws) -> None:
    """If the deciding seat ends this turn with `left` dice."""
    throws.count = 0
    closing = state.closing or left == 0
    for lap in range(MAX_COUNT // DICE_A_TURN):
        for steps in range(1, box.num_players):
            seat = seat_after(box, state.seat, steps)
            if closing and (not box.equal_turns or seat == state.starter):
                return
            dice = max(0, state.players[seat].hand - lap * DICE_A_TURN)
            throws.seats[throws.count], throws.dice[throws.count] = seat, dice
            throws.count += 1
            closing |= dice <= DICE_A_TURN
        if closing and (not box.equal_turns or state.seat == state.starter):
            return
        closing |= left <= (lap + 1) * DICE_A_TURN


@kernel
def chance_to_hold(room: int, chances: float) -> float:
    """The Poisson chance that at most `room` entries overtake one, given the sum of the throws' chances to do so."""
    if room < 0 or chances == 0:
        return 1.0 * (room >= 0)
    expected = chances / TURNS_A_TRY
    total = term = 1.0
    for count in range(1, room + 1):
        term *= expected / count
        total += term
    return total * math.exp(-expected)


@kernel
def group_holds(throws: Throws, strength: int, room: int) -> float:
    chances = 0.0
    for index in range(throws.count):
        chances += BEATS_GROUP[throws.dice[index], strength]
    return chance_to_hold(room, chances)


@kernel
def die_holds(throws: Throws, face: int, room: int) -> float:
    chances = 0.0
    for index in range(throws.count):
        chances += BEATS_DIE[throws.dice[index], face]
    return chance_to_hold(room, chances)


@kernel
def straight_holds(throws: Throws, straights: Array[int], owner: int, room: int) -> float:
    """`straights` has each seat's straight's number, or -1."""
    chances = 0.0
    for index in range(throws.count):
        seat = throws.seats[index]
        if straights[seat] < straights[owner]:
            chances += BEATS_STRAIGHT[throws.dice[index], straights[seat] + 1, straights[owner]]
    return chance_to_hold(room, chances)


@kernel
def bid_holds(state: AleaPosition, throws: Throws, owner: int, dice: int, total: int) -> float:
    """A throw's chance is read off how far the mean sum of its highest dice lies from the sum that it needs."""
    chances = 0.0
    for index in range(throws.count):
        rival, thrown = state.players[throws.seats[index]], throws.dice[index]
        needed = dice + 1 - rival.temple_dice
        if throws.seats[index] != owner and needed <= thrown:
            usual = needed * (FACES + 0.5 - FACES * (needed + 1) / (2 * thrown + 2))
            chances += min(max(0.5 + (usual + rival.temple_sum - total - 0.5) / 8, 0.0), 1.0)
    return chance_to_hold(0, chances)
