"""A5 to A9: for each building, which placements are legal and what they do."""

from typing import Annotated, Any

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, at, column_of, draw, emit, kernel, row_of, scratch, within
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
def legal_senate(state: AleaPosition, box: Box, roll: Array[int], mask: Array[bool]) -> bool:
    """A6. A new straight, or a longer one round the player's own, that differs from all that are there."""
    player = state.players[state.seat]
    own = faces_of(player.straight_low, player.straight_length)
    available, taken = own, 0
    for face in range(1, BY_FACE):
        available |= (1 << face) if roll[face] else 0
    for seat in range(box.num_players):
        other = state.players[seat]
        if other.straight_length:
            taken |= 1 << straight_number(other.straight_low, other.straight_length)
    found = False
    for number in range(len(STRAIGHT_LOW)):
        faces = faces_of(STRAIGHT_LOW[number], STRAIGHT_LENGTH[number])
        allowed = (faces & ~available | own & ~faces | taken >> number & 1) == 0
        mask[at(box.actions.senate, number)] = allowed
        found |= allowed
    return found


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
def insert_die(forum: Forum, face: int, seat: int) -> None:
    """This may leave one die past the last column."""
    column = forum_column(forum, face)
    for index in range(forum.count, column, -1):
        forum.faces[index], forum.owners[index] = forum.faces[index - 1], forum.owners[index - 1]
    forum.faces[column], forum.owners[column] = face, seat
    forum.count += 1


@kernel
def place_in_forum(state: AleaPosition, box: Box, face: int) -> None:
    forum = state.forum
    insert_die(forum, face, state.seat)
    if forum.count > box.columns:
        forum.count -= 1
        state.players[forum.owners[forum.count]].latrine += 1
        emit(state, EventKind.PUSHED_OUT, forum.owners[forum.count], forum.faces[forum.count])


@kernel
def legal_placements(state: AleaPosition, box: Box, roll: Array[int], mask: Array[bool]) -> None:
    """A5 to A9, for the deciding seat with this roll."""
    found = legal_temple(state, box, roll, mask)
    found |= legal_senate(state, box, roll, mask)
    found |= legal_castrum(state, box, roll, mask)
    found |= legal_forum(state, box, roll, mask)
    mask[at(box.actions.latrine)] = not found


@kernel
def group_of(box: Box, action: int) -> tuple[int, int]:
    """The face and the size that a placement in the Castrum makes."""
    return row_of(box.actions.castrum, action) + 1, column_of(box.actions.castrum, action) + 1


@kernel
def dice_spent(state: AleaPosition, box: Box, action: int) -> int:
    """How many dice a legal placement takes from the hand."""
    actions, player = box.actions, state.players[state.seat]
    if within(actions.temple, action):
        return temple_dice_needed(state, state.seat)
    if within(actions.senate, action):
        return int(STRAIGHT_LENGTH[action - actions.senate.start]) - player.straight_length
    if within(actions.castrum, action):
        face, size = group_of(box, action)
        return size - player.groups[face]
    if within(actions.forum, action) and FORUM_LOW[action - actions.forum.start]:
        return 2
    return 1


@kernel
def place(state: AleaPosition, box: Box, player: Player, action: int) -> None:
    actions = box.actions
    player.hand -= dice_spent(state, box, action)
    if within(actions.temple, action):
        place_in_temple(state, box, action - actions.temple.start + 1)
    elif within(actions.senate, action):
        number = action - actions.senate.start
        player.straight_low, player.straight_length = STRAIGHT_LOW[number], STRAIGHT_LENGTH[number]
    elif within(actions.castrum, action):
        face, size = group_of(box, action)
        player.groups[face] = size
    elif within(actions.forum, action):
        number = action - actions.forum.start
        if FORUM_LOW[number]:
            place_in_forum(state, box, FORUM_LOW[number])
        place_in_forum(state, box, FORUM_HIGH[number])
    else:
        player.latrine += 1
