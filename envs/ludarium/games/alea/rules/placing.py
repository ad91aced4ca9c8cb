"""A5 to A9: for each building, which placements are legal and what they do."""

from typing import Annotated, Any

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, at, draw, emit, kernel, scratch
from ludarium.games.alea.rules.state import (
    BY_FACE,
    FACES,
    FORTUNA_STREAM,
    MAX_COUNT,
    AleaPosition,
    Box,
    EventKind,
    Forum,
    Player,
)

# The Senate's actions, from the weakest straight to the best.
STRAIGHT_LENGTH = np.array([length for length in range(1, BY_FACE) for _ in range(BY_FACE - length)])
STRAIGHT_LOW = np.array([low for length in range(1, BY_FACE) for low in range(1, BY_FACE - length + 1)])
NO_STRAIGHT = -1
# The Forum's actions: the higher die, and the lower one of a pair (0 for none).
FORUM_HIGH = np.array([1, 2, 3, 4, 5, 6, 4, 3])
FORUM_LOW = np.array([0, 0, 0, 0, 0, 0, 1, 2])


class Sums(Record):
    by_dice: Annotated[Array[np.int64], MAX_COUNT + 1]


new_sums = scratch(Sums)


@kernel
def temple_dice_needed(state: AleaPosition, seat: int) -> int:
    top = 0 if state.top_bidder == NOBODY else state.players[state.top_bidder].temple_dice
    return top + 1 - state.players[seat].temple_dice


@kernel
def legal_temple(state: AleaPosition, box: Box, roll: Array[int], mask: Array[bool]) -> bool:
    """A5. One choice for each sum that exactly the dice needed can make, and that beats the top bid."""
    player, needed = state.players[state.seat], temple_dice_needed(state, state.seat)
    if not box.has_temple or needed > player.hand:
        return False
    reach: Array[Any] = new_sums().by_dice  # bit s of reach[k]: some k dice show k + s
    reach[0] = 1
    for face in range(1, BY_FACE):
        for _ in range(min(roll[face], needed)):
            for dice in range(needed, 0, -1):
                reach[dice] |= reach[dice - 1] << (face - 1)
    to_beat = 0 if state.top_bidder == NOBODY else state.players[state.top_bidder].temple_sum - player.temple_sum
    found = False
    for total in range(max(needed, to_beat + 1), needed * FACES + 1):
        reachable = reach[needed] >> (total - needed) & 1 == 1
        mask[at(box.actions.temple, total - 1)] = reachable
        found |= reachable
    return found


@kernel
def place_in_temple(state: AleaPosition, box: Box, total: int) -> None:
    seat = state.seat
    player, needed = state.players[seat], temple_dice_needed(state, seat)
    player.hand -= needed
    player.temple_dice += needed
    player.temple_sum += total
    state.top_bidder = seat
    for _ in range(needed):
        kind = draw(state.streams[FORTUNA_STREAM], state.fortuna_supply)
        if kind >= 0:
            player.drawn[kind] += 1
            emit(state, EventKind.FORTUNA_DRAWN, seat, box.fortuna_value[kind], seen_by=seat)


@kernel
def faces_of(low: int, length: int) -> int:
    """A straight as one bit for each face."""
    return ((1 << length) - 1) << low


@kernel
def straight_number(low: int, length: int) -> int:
    """A straight's row among the Senate's actions, which is also its strength under A12."""
    return (length - 1) * BY_FACE - (length - 1) * length // 2 + low - 1


@kernel
def straight_of(player: Player) -> int:
    """The number of a player's straight, or `NO_STRAIGHT`."""
    return straight_number(player.straight_low, player.straight_length) if player.straight_length else NO_STRAIGHT


@kernel
def legal_senate(state: AleaPosition, box: Box, roll: Array[int], mask: Array[bool]) -> bool:
    """A6. A new straight, or a longer one round the player's own, that differs from all that are there."""
    player = state.players[state.seat]
    own = faces_of(player.straight_low, player.straight_length)
    available, taken = own, 0
    for face in range(1, BY_FACE):
        available |= (1 << face) if roll[face] else 0
    for seat in range(box.num_players):
        if state.players[seat].straight_length:
            taken |= 1 << straight_of(state.players[seat])
    found = False
    for number in range(len(STRAIGHT_LOW)):
        faces = faces_of(STRAIGHT_LOW[number], STRAIGHT_LENGTH[number])
        allowed = (faces & ~available | own & ~faces | taken >> number & 1) == 0
        mask[at(box.actions.senate, number)] = allowed
        found |= allowed
    return found


@kernel
def place_in_senate(player: Player, number: int) -> None:
    player.hand -= STRAIGHT_LENGTH[number] - player.straight_length
    player.straight_low, player.straight_length = STRAIGHT_LOW[number], STRAIGHT_LENGTH[number]


@kernel
def legal_castrum(state: AleaPosition, box: Box, roll: Array[int], mask: Array[bool]) -> bool:
    """A7. Any size that the roll can bring the player's group to, unless a group of that face has it."""
    found = False
    for face in range(1, BY_FACE):
        own, taken = state.players[state.seat].groups[face], 0
        for seat in range(box.num_players):
            taken |= 1 << state.players[seat].groups[face]
        for size in range(own + 1, own + roll[face] + 1):
            allowed = taken >> size & 1 == 0
            mask[at(box.actions.castrum, face - 1, size - 1)] = allowed
            found |= allowed
    return found


@kernel
def place_in_castrum(player: Player, face: int, size: int) -> None:
    player.hand -= size - player.groups[face]
    player.groups[face] = size


@kernel
def forum_column(forum: Forum, face: int) -> int:
    """Where a die would go in: left of all that are equal or higher."""
    column = 0
    for index in range(forum.count):
        column += forum.faces[index] < face
    return column


@kernel
def highest_face_within(forum: Forum, columns: int) -> int:
    """The highest die that would go in within the first so many columns, or 0."""
    if columns == 0:
        return 0
    return FACES if forum.count < columns else forum.faces[columns - 1]


@kernel
def legal_forum(state: AleaPosition, box: Box, roll: Array[int], mask: Array[bool]) -> bool:
    """A8. One die or a pair, if all of it stays in the Forum."""
    alone, in_pair = highest_face_within(state.forum, box.columns), highest_face_within(state.forum, box.columns - 1)
    found = False
    for number in range(len(FORUM_HIGH)):
        high, low = FORUM_HIGH[number], FORUM_LOW[number]
        allowed = (roll[high] > 0) & ((roll[low] > 0) & (high <= in_pair) if low else high <= alone)
        mask[at(box.actions.forum, number)] = allowed
        found |= allowed
    return found


@kernel
def insert_die(forum: Forum, box: Box, face: int, seat: int) -> int:
    """Returns the owner of the die that it pushes past the last column, or `NOBODY`."""
    column = forum_column(forum, face)
    for index in range(forum.count, column, -1):
        forum.faces[index], forum.owners[index] = forum.faces[index - 1], forum.owners[index - 1]
    forum.faces[column], forum.owners[column] = face, seat
    if forum.count == box.columns:
        return forum.owners[box.columns]
    forum.count += 1
    return NOBODY


@kernel
def place_in_forum(state: AleaPosition, box: Box, face: int) -> None:
    state.players[state.seat].hand -= 1
    loser = insert_die(state.forum, box, face, state.seat)
    if loser != NOBODY:
        state.players[loser].latrine += 1
        emit(state, EventKind.PUSHED_OUT, loser, state.forum.faces[box.columns])


@kernel
def legal_placements(state: AleaPosition, box: Box, roll: Array[int], mask: Array[bool]) -> None:
    """A5 to A9, for the deciding seat with this roll."""
    found = legal_temple(state, box, roll, mask)
    found |= legal_senate(state, box, roll, mask)
    found |= legal_castrum(state, box, roll, mask)
    found |= legal_forum(state, box, roll, mask)
    mask[at(box.actions.latrine)] = not found


@kernel
def place_in_latrine(player: Player) -> None:
    player.hand -= 1
    player.latrine += 1
