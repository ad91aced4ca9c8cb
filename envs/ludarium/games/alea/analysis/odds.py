"""The chance that a bid, straight, group or die holds its prize until the round ends.

The other seats are taken to place two dice a turn until someone runs out, and to go for a given building in one turn
of three. The chances of their throws are exact, except the Temple's. Nothing here is tuned.
"""

import itertools
import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ludarium.authoring import Array, Record, Small, clear, kernel, natural, place_of, seat_after
from ludarium.games.alea.analysis.gains import Double
from ludarium.games.alea.rules.placing import STRAIGHT_LENGTH, STRAIGHT_LOW
from ludarium.games.alea.rules.state import BY_FACE, FACES, MAX_COUNT, MAX_PLAYERS, AleaPosition, Box

DICE_A_TURN = 2
TURNS_A_TRY = 3
DICE = range(MAX_COUNT + 1)
STRENGTHS = len(DICE) * BY_FACE
GROUPS_TRIED = MAX_PLAYERS + MAX_COUNT  # those due a province, and one for each die that could join a group


def _chance_within(dice: int, limits: list[int]) -> float:
    """That no face shows more often than its limit."""
    ways = np.ones(1)
    for limit in limits:
        ways = np.convolve(ways, [1 / math.factorial(count) for count in range(limit + 1)])
    return float(ways[dice]) * math.factorial(dice) / FACES**dice if dice < len(ways) else 0.0


def _beats_group() -> NDArray[np.float32]:
    table = np.zeros((len(DICE), STRENGTHS), np.float32)
    for dice, face in itertools.product(DICE, range(1, BY_FACE)):
        for size in range(1, dice + 1):
            table[dice, size * BY_FACE + face] = 1 - _chance_within(dice, [size] * face + [size - 1] * (FACES - face))
    return table


def _best_straight() -> NDArray[np.int8]:
    runs = np.append(0, (2**STRAIGHT_LENGTH - 1) << STRAIGHT_LOW - 1)  # a bit for each face; the first is no straight
    held, thrown = runs[:, None, None], np.arange(2**FACES)[:, None]
    possible = (runs & ~(thrown | held) == 0) & (runs & held == held)
    return np.asarray((possible * np.arange(len(runs))).max(axis=2) - 1, np.int8)


def _beats_straight() -> NDArray[np.float32]:
    shown = np.zeros((len(DICE), 2**FACES))  # the chance that a throw shows just these faces
    shown[0, 0] = 1
    for dice, face in itertools.product(DICE[1:], range(FACES)):
        np.add.at(shown[dice], np.arange(2**FACES) | 1 << face, shown[dice - 1] / FACES)
    better = BEST_STRAIGHT[:, :, None] > np.arange(len(STRAIGHT_LOW))
    return np.asarray(np.einsum("df,hfn->dhn", shown, better), np.float32)


BEST_STRAIGHT = _best_straight()
"""[own straight's number + 1, one bit for each face thrown, from 1]: the number of the best straight to be had."""
BEATS_GROUP = _beats_group()
"""[dice, a group's strength]: the chance that one throw holds a better group."""
BEATS_STRAIGHT = _beats_straight()
"""[dice, own straight's number + 1, another's number]: the chance that one throw makes one's own the better."""
BEATS_DIE = np.array([[1 - (1 - face / FACES) ** dice for face in range(BY_FACE)] for dice in DICE], np.float32)
"""[dice, face]: the chance that one throw holds a die that goes in left of it."""


class Known(Record):
    """Which rows of `Throws` have been worked out for its count."""

    group_count: int
    groups: Annotated[Array[Small], STRENGTHS]  # by strength: its row from 1, or 0
    faces: Annotated[Array[bool], BY_FACE]
    straights: Annotated[Array[bool], len(STRAIGHT_LOW)]


class Throws(Record):
    """The throws that the other seats have left in this round: the first `count`, which depends on the action."""

    count: int
    seats: Annotated[Array[int], MAX_PLAYERS * MAX_COUNT // DICE_A_TURN]
    dice: Annotated[Array[int], MAX_PLAYERS * MAX_COUNT // DICE_A_TURN]
    # The chances to hold: by a group's row, a face or a straight's number, and then by room.
    known: Known
    groups: Annotated[Array[Annotated[Array[Double], MAX_PLAYERS]], 1 + GROUPS_TRIED]
    faces: Annotated[Array[Annotated[Array[Double], MAX_COUNT]], BY_FACE]
    straights: Annotated[Array[Annotated[Array[Double], 2]], len(STRAIGHT_LOW)]


@kernel
def foresee_throws(state: AleaPosition, box: Box, throws: Throws) -> int:
    """Lists and counts them all, as if the deciding seat never ran out of dice."""
    count, closing = 0, state.closing
    for lap in range(MAX_COUNT // DICE_A_TURN):
        for steps in range(1, box.num_players):
            seat = seat_after(box, state.seat, steps)
            if closing and (not box.equal_turns or seat == state.starter):
                return count
            dice = max(0, state.players[seat].hand - lap * DICE_A_TURN)
            throws.seats[count], throws.dice[count] = seat, dice
            count += 1
            closing |= dice <= DICE_A_TURN
        if closing and (not box.equal_turns or state.seat == state.starter):
            break
    return count


@kernel
def throws_allowed(state: AleaPosition, box: Box, left: int) -> int:
    """How many throws the deciding seat leaves time for, if it ends this turn with `left` dice."""
    owed = place_of(box, state.starter, seat_after(box, state.seat)) if box.equal_turns else 0
    return (left + DICE_A_TURN - 1) // DICE_A_TURN * (box.num_players - 1) + owed


@kernel
def limit_throws(throws: Throws, count: int) -> None:
    throws.count = count
    clear(throws.known)


@kernel
def chances_to_hold(chances: float, holds: Array[float]) -> None:
    """By room: the Poisson chance that at most so many entries overtake one, given the sum of the throws' chances."""
    expected = chances / TURNS_A_TRY
    unpassed = math.exp(-expected)
    total = term = 1.0
    for room in range(len(holds)):
        holds[room] = total * unpassed
        term *= expected / (room + 1)
        total += term


@kernel
def group_holds(throws: Throws, strength: int, room: int) -> float:
    if room < 0 or throws.count == 0:
        return 1.0 * (room >= 0)
    if not throws.known.groups[strength]:
        throws.known.group_count += 1
        throws.known.groups[strength], chances = throws.known.group_count, 0.0
        for index in range(throws.count):
            chances += BEATS_GROUP[natural(throws.dice[index]), strength]
        chances_to_hold(chances, throws.groups[natural(throws.known.group_count)])
    return throws.groups[natural(throws.known.groups[strength])][room]


@kernel
def die_holds(throws: Throws, box: Box, face: int, column: int) -> float:
    room = box.columns - 1 - column
    if room < 0 or throws.count == 0:
        return 1.0 * (room >= 0)
    if not throws.known.faces[face]:
        throws.known.faces[face], chances = True, 0.0
        for index in range(throws.count):
            chances += BEATS_DIE[natural(throws.dice[index]), face]
        chances_to_hold(chances, throws.faces[face][: box.columns])
    return throws.faces[face][room]


@kernel
def straight_holds(throws: Throws, straights: Array[int], number: int, room: int) -> float:
    """`straights` has each seat's straight's number, or -1."""
    if room < 0 or throws.count == 0:
        return 1.0 * (room >= 0)
    if not throws.known.straights[number]:
        throws.known.straights[number], chances = True, 0.0
        for index in range(throws.count):
            held = straights[natural(throws.seats[index])]
            chances += (held < number) * BEATS_STRAIGHT[natural(throws.dice[index]), natural(held + 1), number]
        chances_to_hold(chances, throws.straights[number])
    return throws.straights[number][room]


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
    return math.exp(-chances / TURNS_A_TRY)
