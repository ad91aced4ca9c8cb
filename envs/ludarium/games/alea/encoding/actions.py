"""The action numbers, block by block, and the rule that each one calls."""

from typing import Annotated

from ludarium.authoring import Array, Block, Record, emit, kernel, natural, scratch, within
from ludarium.games.alea.rules import awards, placing, turns
from ludarium.games.alea.rules.placing import FORUM_HIGH, FORUM_LOW, STRAIGHT_LENGTH, STRAIGHT_LOW, temple_dice_needed
from ludarium.games.alea.rules.state import BY_FACE, FACES, KINDS, AleaPosition, Box, EventKind, Phase


class Dice(Record):
    by_face: Annotated[Array[int], BY_FACE]


new_dice = scratch(Dice)


def blocks(box: Box) -> dict[str, Block]:
    return {
        "temple": Block(box.dice * FACES, "A5: the sum of the dice added, from 1"),
        "senate": Block(len(STRAIGHT_LOW), "A6: the resulting straight, by length and then by lowest face"),
        "castrum": Block((FACES, box.dice), "A7: the resulting group, by face and size"),
        "forum": Block(len(FORUM_HIGH), "A8: one die by face, then the pairs 1+4 and 2+3"),
        "latrine": Block(1, "A9"),
        "mark": Block(FACES, "A4: mark a die, by face"),
        "reroll": Block(1, "A4: re-roll the marked dice"),
        "card": Block(KINDS, "A12: the kind to keep, in the order of A19"),
        "province": Block(box.province_kinds, "A13: by colour and rising value, then the grey one"),
        "patrician": Block(box.patrician_kinds, "A14: by colour, sex (man first) and rising value"),
    }


@kernel
def group_of(box: Box, action: int) -> tuple[int, int]:
    """The face and the size that a placement in the Castrum makes."""
    row, column = divmod(natural(action - box.actions.castrum.start), natural(box.dice))
    return row + 1, column + 1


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
def set_aside(state: AleaPosition, box: Box, action: int, dice: Array[int]) -> int:
    """Writes the dice that a placement needs, by face, and counts them. A bid takes the highest; the Latrine none."""
    actions, player, spent = box.actions, state.players[state.seat], dice_spent(state, box, action)
    if within(actions.temple, action):
        needed = spent
        for face in range(FACES, 0, -1):
            dice[face] = min(needed, state.roll[face])
            needed -= dice[face]
    elif within(actions.senate, action):
        low = STRAIGHT_LOW[action - actions.senate.start]
        for face in range(low, low + STRAIGHT_LENGTH[action - actions.senate.start]):
            dice[face] = not player.straight_low <= face < player.straight_low + player.straight_length
    elif within(actions.castrum, action):
        dice[group_of(box, action)[0]] = spent
    elif within(actions.forum, action):
        dice[FORUM_HIGH[action - actions.forum.start]] = 1
        dice[FORUM_LOW[action - actions.forum.start]] = spent == 2
    return 0 if within(actions.latrine, action) else spent


@kernel
def unmarked_after(state: AleaPosition, box: Box, action: int, face: int) -> int:
    """How many dice of one face stay unmarked after marking a die, or at the re-roll."""
    return state.roll[face] - state.marked[face] - (action == box.actions.mark.start + face - 1)


@kernel
def place_or_pick(state: AleaPosition, box: Box, action: int) -> None:
    actions, player = box.actions, state.players[state.seat]
    if within(actions.temple, action):
        placing.place_in_temple(state, box, action - actions.temple.start + 1)
    elif within(actions.senate, action):
        placing.place_in_senate(player, action - actions.senate.start)
    elif within(actions.castrum, action):
        face, size = group_of(box, action)
        placing.place_in_castrum(state, face, size)
    elif within(actions.forum, action):
        if FORUM_LOW[action - actions.forum.start]:
            placing.place_in_forum(state, box, FORUM_LOW[action - actions.forum.start])
        placing.place_in_forum(state, box, FORUM_HIGH[action - actions.forum.start])
    elif within(actions.latrine, action):
        placing.place_in_latrine(player)
    elif within(actions.card, action):
        awards.keep_card(state, box, action - actions.card.start)
    elif within(actions.province, action):
        awards.take_province(state, box, action - actions.province.start)
    else:
        awards.take_patrician(state, box, action - actions.patrician.start)


@kernel
def apply(state: AleaPosition, box: Box, action: int) -> None:
    if state.phase != Phase.SENATE:  # the card kept is a secret
        emit(state, EventKind.ACTION, state.seat, action)
    if within(box.actions.mark, action):
        turns.mark_die(state, action - box.actions.mark.start + 1)
    elif within(box.actions.reroll, action):
        turns.reroll(state)
    else:
        place_or_pick(state, box, action)
        if not turns.call_next(state, box):
            turns.end_round(state, box)
