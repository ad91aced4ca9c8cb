"""A5 to A9: for each building, which placements are legal and what they do."""

from typing import Annotated, Any

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, at, draw, emit, kernel, lowest_bit, natural, scratch
from ludarium.games.alea.rules.state import (
    BY_FACE,
    FACES,
    FORTUNA_STREAM,
    MAX_COUNT,
    MAX_PLAYERS,
    AleaPosition,
    Box,
    Castrum,
    EventKind,
    Forum,
    Player,
)

# The Senate's actions, from the weakest straight to the best.
STRAIGHT_LENGTH = np.array([length for length in range(1, BY_FACE) for _ in range(BY_FACE - length)])
STRAIGHT_LOW = np.array([low for length in range(1, BY_FACE) for low in range(1, BY_FACE - length + 1)])
NO_STRAIGHT = -1
STRAIGHT_NUMBER = np.full((BY_FACE, BY_FACE), NO_STRAIGHT)
STRAIGHT_NUMBER[STRAIGHT_LOW, STRAIGHT_LENGTH] = range(len(STRAIGHT_LOW))
_RUNS, _FACES = (2**STRAIGHT_LENGTH - 1) << STRAIGHT_LOW, np.arange(1 << BY_FACE)[:, None]
# By a set of faces: the straights that use only those, and the straights that use them all. A set has a bit for each.
STRAIGHTS_WITHIN = (_RUNS & ~_FACES == 0) @ (1 << np.arange(len(_RUNS)))
STRAIGHTS_AROUND = (_FACES & ~_RUNS == 0) @ (1 << np.arange(len(_RUNS)))
# The Forum's actions: the higher die, and the lower one of a pair (0 for none).
FORUM_HIGH = np.array([1, 2, 3, 4, 5, 6, 4, 3])
FORUM_LOW = np.array([0, 0, 0, 0, 0, 0, 1, 2])

MAX_PLACEMENTS = 2 * FACES * MAX_COUNT + len(STRAIGHT_LOW) + len(FORUM_HIGH) + 1
WORD = 63  # bits, as the sign is left alone
WORD_BITS = (1 << WORD) - 1
WORDS = MAX_PLACEMENTS // WORD + 1
ONE_FOR_EACH_DIE = int("1" * MAX_COUNT, 16)


class Placements(Record):
    """A set of placements, with one bit for each action number."""

    words: Annotated[Array[Annotated[int, np.int64]], WORDS + 1]


class Sums(Record):
    by_dice: Annotated[Array[np.int64], MAX_COUNT + 1]


new_placements, new_sums = scratch(Placements), scratch(Sums)


@kernel
def allow(legal: Placements, first: int, actions: int) -> bool:
    """Adds actions, given as bits of which the lowest stands for `first`. Returns whether there are any."""
    word, place = divmod(natural(int(first)), WORD)
    legal.words[word] |= actions << place & WORD_BITS
    legal.words[word + 1] |= actions >> WORD - place
    return actions != 0


@kernel
def write_mask(legal: Placements, mask: Array[bool]) -> None:
    for word in range(WORDS):
        actions = legal.words[word]
        while actions:
            mask[word * WORD + lowest_bit(actions)] = True
            actions &= actions - 1


@kernel
def faces_shown(roll: Array[int]) -> int:
    """One bit for each."""
    faces = 0
    for face in range(1, BY_FACE):
        faces |= int(roll[face] > 0) << face
    return faces


@kernel
def sums_of(roll: Array[int], needed: int) -> int:
    """The sums that exactly so many dice of a roll can make, as bits of which the lowest stands for all ones."""
    dice = pips = 0  # `pips` gets a hexadecimal digit for each die: its face less 1
    for face in range(1, BY_FACE):
        dice += int(roll[face])
        pips += ONE_FOR_EACH_DIE >> 4 * dice << 4 * dice
    reach: Array[Any] = new_sums().by_dice
    reach[0] = 1
    for die in range(dice):
        for count in range(needed, 0, -1):
            reach[natural(count)] |= reach[natural(count - 1)] << (pips >> 4 * die & 15)
    return int(reach[needed])


@kernel
def top_bid(state: AleaPosition) -> tuple[int, int]:
    """Its dice and their sum. In an empty Temple, anyone's will do."""
    bidder = state.players[max(state.top_bidder, 0)]
    return bidder.temple_dice, bidder.temple_sum


@kernel
def temple_dice_needed(state: AleaPosition, seat: int) -> int:
    return top_bid(state)[0] + 1 - state.players[seat].temple_dice


@kernel
def legal_temple(state: AleaPosition, box: Box, roll: Array[int], legal: Placements) -> bool:
    """A5. One choice for each sum that exactly the dice needed can make, and that beats the top bid."""
    player, needed = state.players[state.seat], temple_dice_needed(state, state.seat)
    if not box.has_temple or needed > player.hand:
        return False
    too_low = int(max(0, top_bid(state)[1] + 1 - player.temple_sum - needed))
    return allow(legal, at(box.actions.temple, needed - 1), sums_of(roll, needed) >> too_low << too_low)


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
            player.tiles_drawn += 1
            emit(state, EventKind.FORTUNA_DRAWN, seat, box.fortuna_value[kind], seen_by=seat)


@kernel
def faces_of(low: int, length: int) -> int:
    """A straight as one bit for each face."""
    return ((1 << length) - 1) << low


@kernel
def straight_number(low: int, length: int) -> int:
    """A straight's row among the Senate's actions, which is also its strength under A12."""
    return int(STRAIGHT_NUMBER[natural(low), natural(length)])


@kernel
def straight_of(player: Player) -> int:
    """The number of a player's straight, or `NO_STRAIGHT`."""
    return straight_number(player.straight_low, player.straight_length)


@kernel
def straights_placed(state: AleaPosition) -> int:
    """One bit for the number of each straight in the Senate."""
    straights = 0
    for seat in range(MAX_PLAYERS):
        straights |= 1 << straight_of(state.players[seat]) + 1
    return straights >> 1


@kernel
def legal_senate(state: AleaPosition, box: Box, faces: int, legal: Placements) -> bool:
    """A6. A new straight, or a longer one round the player's own, that differs from all that are there."""
    player = state.players[state.seat]
    own = faces_of(player.straight_low, player.straight_length)
    possible = STRAIGHTS_WITHIN[faces | own] & STRAIGHTS_AROUND[own]
    return allow(legal, at(box.actions.senate), possible & ~straights_placed(state))


@kernel
def place_in_senate(player: Player, number: int) -> None:
    player.hand -= STRAIGHT_LENGTH[number] - player.straight_length
    player.straight_low, player.straight_length = STRAIGHT_LOW[number], STRAIGHT_LENGTH[number]


@kernel
def legal_castrum(state: AleaPosition, box: Box, roll: Array[int], legal: Placements) -> bool:
    """A7. Any size that the roll can bring the player's group to, unless a group of that face has it."""
    found, groups = False, state.players[state.seat].groups
    for low in range(1, BY_FACE, FACES // 2):  # the actions of three faces fit in one word
        sizes = 0
        for face in range(low, low + FACES // 2):
            possible = (1 << int(roll[face])) - 1 << int(groups[face])
            sizes |= (possible & ~int(state.castrum.sizes[face])) << (face - low) * int(box.dice)
        found |= allow(legal, at(box.actions.castrum, low - 1), sizes)
    return found


@kernel
def group_strength(face: int, size: int) -> int:
    """A13. Groups rank by size, then by face."""
    return size * BY_FACE + face if size else 0


@kernel
def groups_ahead(castrum: Castrum, strength: int) -> int:
    """A13. How many groups beat one of this strength."""
    ahead = 0
    for rank in range(castrum.count):
        ahead += int(castrum.strengths[rank] > strength)
    return ahead


@kernel
def move_up(castrum: Castrum, before: int, strength: int, owner: int) -> None:
    """Replaces the group of strength `before` by a stronger one or, for 0, adds one."""
    rank = groups_ahead(castrum, before)
    castrum.count += before == 0
    while rank and castrum.strengths[rank - 1] < strength:
        castrum.strengths[rank], castrum.owners[rank] = castrum.strengths[rank - 1], castrum.owners[rank - 1]
        rank -= 1
    castrum.strengths[rank], castrum.owners[rank] = strength, owner


@kernel
def place_in_castrum(state: AleaPosition, face: int, size: int) -> None:
    player = state.players[state.seat]
    before = int(player.groups[face])
    player.hand -= size - before
    player.groups[face] = size
    state.castrum.sizes[face] ^= (1 << before | 1 << size) >> 1
    move_up(state.castrum, group_strength(face, before), group_strength(face, size), state.seat)


@kernel
def forum_column(forum: Forum, face: int) -> int:
    """Where a die would go in: left of all that are equal or higher."""
    column = 0
    for index in range(forum.count):
        column += int(forum.faces[index] < face)
    return column


@kernel
def highest_face_within(forum: Forum, columns: int) -> int:
    """The highest die that would go in within the first so many columns, or 0."""
    if columns == 0:
        return 0
    return max(int(forum.faces[columns - 1]), FACES * int(forum.count < columns))


@kernel
def legal_forum(state: AleaPosition, box: Box, faces: int, legal: Placements) -> bool:
    """A8. One die or a pair, if all of it stays in the Forum."""
    alone = faces & faces_of(1, highest_face_within(state.forum, box.columns))
    in_pair = faces & faces_of(1, highest_face_within(state.forum, box.columns - 1))
    choices = alone >> 1
    for number in range(FACES, len(FORUM_HIGH)):
        choices |= (in_pair >> FORUM_HIGH[number] & in_pair >> FORUM_LOW[number] & 1) << number
    return allow(legal, at(box.actions.forum), choices)


@kernel
def insert_die(forum: Forum, box: Box, face: int, seat: int) -> int:
    """Returns the owner of the die that it pushes past the last column, or `NOBODY`."""
    column = forum_column(forum, face)
    for index in range(box.columns, 0, -1):
        source = natural(index - (index > column))
        forum.faces[index], forum.owners[index] = forum.faces[source], forum.owners[source]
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
def legal_placements(state: AleaPosition, box: Box, roll: Array[int], legal: Placements) -> None:
    """A5 to A9, for the deciding seat with this roll, into an empty set."""
    faces = faces_shown(roll)
    found = legal_temple(state, box, roll, legal)
    found |= legal_senate(state, box, faces, legal)
    found |= legal_castrum(state, box, roll, legal)
    found |= legal_forum(state, box, faces, legal)
    if not found:
        allow(legal, at(box.actions.latrine), 1)


@kernel
def place_in_latrine(player: Player) -> None:
    player.hand -= 1
    player.latrine += 1
