"""How pawns move on the citadel track: forward (C6, C10), back (C16) and out of a gate (C13)."""

from ludarium.authoring import NOBODY, emit, kernel
from ludarium.games.cetatea.rules.state import Box, CetateaPosition, EventKind


@kernel
def other_pawn(state: CetateaPosition, box: Box, seat: int, square: int) -> int:
    """Whose pawn, besides this seat's, stands on a square. The start counts as free (C1)."""
    if square:
        for other in range(box.num_players):
            if state.players[other].pawn == square and other != seat:
                return other
    return NOBODY


@kernel
def advance(state: CetateaPosition, box: Box, seat: int, steps: int, after_meeting: bool) -> bool:
    """C6 and C10. Whether the pawn goes beyond the last square, which ends the round (C3)."""
    player = state.players[seat]
    player.pawn = reached = player.pawn + steps
    if reached <= box.last_square and other_pawn(state, box, seat, reached) == NOBODY:
        shifted = max(0, reached + box.squares[reached].index)
        if not after_meeting or other_pawn(state, box, seat, shifted) == NOBODY:
            player.pawn = shifted
    emit(state, EventKind.ADVANCE, seat, steps, reached, player.pawn)
    if player.pawn > box.last_square:
        player.finishes += 1
        emit(state, EventKind.FINISH, seat, 0)
    return player.pawn > box.last_square


@kernel
def retreat(state: CetateaPosition, box: Box, seat: int, steps: int) -> None:
    """C16."""
    square = max(0, state.players[seat].pawn - steps)
    while other_pawn(state, box, seat, square) != NOBODY:
        square -= 1
    state.players[seat].pawn = square
    emit(state, EventKind.RETREAT, seat, square)


@kernel
def refuge(state: CetateaPosition, box: Box, seat: int) -> int:
    """C13. Where an invader is expelled to."""
    gate = state.players[seat].pawn
    for distance in range(1, box.last_square):
        for square in (gate - distance, gate + distance):
            if 1 <= square <= box.last_square and other_pawn(state, box, seat, square) == NOBODY:
                return square
    return 0
