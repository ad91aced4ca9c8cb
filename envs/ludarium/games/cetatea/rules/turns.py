"""C1 to C3 and C9: rounds and turns, and the order in which the other chapters apply.

Each rule returns the phase that follows it, and `proceed` runs them as far as the next decision.
"""

from ludarium.authoring import NOBODY, OVER, count_bits, emit, kernel
from ludarium.games.cetatea.rules.chain import begin_turn, continue_chain
from ludarium.games.cetatea.rules.conflicts import open_window, settle
from ludarium.games.cetatea.rules.hands import any_of
from ludarium.games.cetatea.rules.state import LYING, NONE, SAVED, TRAP_STREAM, Box, CetateaPosition, EventKind, Phase
from ludarium.games.cetatea.rules.time_map import march_ends
from ludarium.games.cetatea.rules.track import advance


@kernel
def start(state: CetateaPosition, box: Box) -> None:
    """C1."""
    for square in range(box.last_square + 1):
        state.holder[square] = NOBODY
    for seat in range(box.num_players):
        state.players[seat].battle_cards = (1 << box.battle_cards) - 1
    state.unplayed = (1 << box.traps) - 1
    state.rival, state.gate, state.laid = NOBODY, NONE, NONE
    state.phase = Phase.BEGIN_ROUND
    proceed(state, box)


@kernel
def begin_round(state: CetateaPosition, box: Box) -> Phase:
    """C2."""
    deck, hand = state.unplayed, min(box.trap_hand, count_bits(state.unplayed) // box.num_players)
    emit(state, EventKind.ROUND, NOBODY, state.round + 1, hand)
    state.turn = 0
    for treasure in range(box.treasures):
        if state.carrier[treasure] != SAVED:
            state.carrier[treasure] = LYING
    for seat in range(box.num_players):
        player = state.players[seat]
        player.pawn, player.soldier, player.carried, player.traps, player.passed = 0, box.start, 0, 0, 0
        for _ in range(hand):
            trap = any_of(state.streams[TRAP_STREAM], deck)
            deck ^= 1 << trap
            player.traps |= 1 << trap
            emit(state, EventKind.TRAP_DEALT, seat, box.trap_square[trap], 0, 0, seat)
    return Phase.BEGIN_TURN


@kernel
def next_move(state: CetateaPosition, box: Box) -> Phase:
    """C3 and C9. The pawn advances (C6), the soldier marches if it can (C7), and the pawn settles (C8)."""
    if state.moves_begun == state.moves_won:
        return Phase.END_ROUND if state.turn == box.turns else Phase.BEGIN_TURN
    move = state.moves[state.moves_begun]
    state.moves_begun += 1
    state.seat = state.mover = move.seat
    if advance(state, box, move.seat, move.steps, False):
        return Phase.END_ROUND
    return Phase.MARCH if march_ends(state, box) else Phase.SETTLE


@kernel
def end_round(state: CetateaPosition, box: Box) -> Phase:
    state.moves_won = state.moves_begun = 0
    if state.round + 1 == box.rounds:
        state.seat, state.mover = OVER, NOBODY
        return Phase.ENDED
    state.round += 1
    return Phase.BEGIN_ROUND


@kernel
def proceed(state: CetateaPosition, box: Box) -> None:
    while state.phase > Phase.ENDED:
        match state.phase:
            case Phase.NEXT_MOVE:
                state.phase = next_move(state, box)
            case Phase.SETTLE:
                state.phase = settle(state, box)
            case Phase.WINDOW:
                state.phase = open_window(state, box)
            case Phase.CHAIN:
                state.phase = continue_chain(state, box)
            case Phase.BEGIN_TURN:
                state.phase = begin_turn(state, box)
            case Phase.BEGIN_ROUND:
                state.phase = begin_round(state, box)
            case Phase.END_ROUND:
                state.phase = end_round(state, box)
