"""A1 to A4 and A10: rounds and turns, and the order in which the other chapters apply."""

from ludarium.authoring import NOBODY, OVER, Array, at, below, draw, emit, kernel, seat_after
from ludarium.games.alea.rules import awards
from ludarium.games.alea.rules.placing import legal_placements, new_placements, write_mask
from ludarium.games.alea.rules.state import (
    BY_FACE,
    CARDS_DRAWN,
    DICE_STREAM,
    FACES,
    KINDS,
    MAX_COUNT,
    TILE_STREAM,
    AleaPosition,
    Box,
    EventKind,
    Phase,
)


@kernel
def start(state: AleaPosition, box: Box) -> None:
    for tile in range(box.province_kinds):
        state.province_supply[tile] = box.province_tiles[tile]
    state.patrician_supply[: box.patrician_kinds].fill(1)
    for kind in range(MAX_COUNT):
        state.fortuna_supply[kind] = box.fortuna_tiles[kind]
    for kind in range(KINDS):
        state.deck[kind] = box.senate_cards[kind]
    state.top_bidder = NOBODY
    begin_round(state, box)


@kernel
def begin_round(state: AleaPosition, box: Box) -> None:
    """A2."""
    emit(state, EventKind.ROUND, NOBODY, state.round + 1)
    stream = state.streams[TILE_STREAM]
    state.provinces.count, state.patricians.count = box.num_players, box.columns
    for index in range(box.num_players):
        state.provinces.tiles[index] = draw(stream, state.province_supply[: box.province_kinds])
        emit(state, EventKind.PROVINCE_LAID, NOBODY, state.provinces.tiles[index])
    for index in range(box.columns):
        state.patricians.tiles[index] = draw(stream, state.patrician_supply[: box.patrician_kinds])
        emit(state, EventKind.PATRICIAN_LAID, NOBODY, state.patricians.tiles[index])
    for seat in range(box.num_players):
        state.players[seat].hand = box.dice
    state.starter = state.seat = state.round % box.num_players
    roll_dice(state, box.dice)


@kernel
def roll_dice(state: AleaPosition, dice: int) -> None:
    """A3. Adds this many dice to the roll."""
    state.phase = Phase.PLACE
    stream = state.streams[DICE_STREAM + state.seat]
    for _ in range(dice):
        state.roll[1 + below(stream, FACES)] += 1
    if state.journal.recording:
        faces = 0
        for face in range(FACES, 0, -1):
            faces = faces * 16 + state.roll[face]
        emit(state, EventKind.ROLL, state.seat, faces)


@kernel
def legal(state: AleaPosition, box: Box, mask: Array[bool]) -> None:
    actions = box.actions
    match state.phase:
        case Phase.PLACE:
            placements = new_placements()
            legal_placements(state, box, state.roll, placements)
            write_mask(placements, mask)
            legal_marks(state, box, mask)
        case Phase.MARK:
            legal_marks(state, box, mask)
            mask[at(actions.reroll)] = True
        case Phase.SENATE:
            sitting = state.sittings[state.num_sittings - 1]
            for index in range(sitting.picks, CARDS_DRAWN):
                mask[at(actions.card, sitting.cards[index])] = True
        case Phase.CASTRUM:
            for index in range(state.provinces.count):
                mask[at(actions.province, state.provinces.tiles[index])] = True
        case Phase.FORUM:
            for index in range(state.patricians.count):
                mask[at(actions.patrician, state.patricians.tiles[index])] = True


@kernel
def legal_marks(state: AleaPosition, box: Box, mask: Array[bool]) -> None:
    """A4."""
    first, has_token = at(box.actions.mark), state.players[state.seat].estate.tokens > 0
    for face in range(1, BY_FACE):
        mask[first + face - 1] = has_token & (state.marked[face] < state.roll[face])


@kernel
def mark_die(state: AleaPosition, face: int) -> None:
    """A4."""
    state.phase = Phase.MARK
    state.marked[face] += 1


@kernel
def reroll(state: AleaPosition) -> None:
    """A4."""
    state.players[state.seat].estate.tokens -= 1
    dice = 0
    for face in range(1, BY_FACE):
        dice += state.marked[face]
        state.roll[face] -= state.marked[face]
        state.marked[face] = 0
    roll_dice(state, dice)


@kernel
def pass_turn(state: AleaPosition, box: Box) -> bool:
    """A10. Whether the round goes on."""
    state.roll.fill(0)
    state.closing |= state.players[state.seat].hand == 0
    following = seat_after(box, state.seat)
    if state.closing and (not box.equal_turns or following == state.starter):
        state.closing = False
        return False
    state.seat = following
    roll_dice(state, state.players[following].hand)
    return True


@kernel
def end_game(state: AleaPosition, box: Box) -> None:
    """The Senate cards are turned face up to be scored (A16). Those that left the game stay unseen (A12)."""
    state.seat = OVER
    for seat in range(box.num_players):
        for kind in range(KINDS):
            for _ in range(state.players[seat].estate.cards[kind]):
                emit(state, EventKind.CARD_REVEALED, seat, kind)


@kernel
def call_next(state: AleaPosition, box: Box) -> bool:
    """A10 to A14, after a placement or a pick. Whether this round has another decision, which it then sets up."""
    if state.phase == Phase.PLACE:
        if pass_turn(state, box):
            return True
        awards.award_temple(state, box)
        if awards.open_senate(state, box):
            return True
    elif state.phase == Phase.SENATE and awards.call_second(state):
        return True
    return (state.phase != Phase.FORUM and awards.call_castrum(state, box)) or awards.call_forum(state)


@kernel
def end_round(state: AleaPosition, box: Box) -> None:
    """A15, and A1."""
    awards.award_tokens(state, box)
    if state.round + 1 == box.rounds:
        end_game(state, box)
    else:
        state.round += 1
        begin_round(state, box)
