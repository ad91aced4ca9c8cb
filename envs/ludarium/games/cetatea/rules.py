"""C1 to C3 and C9: rounds and turns, and the order in which the other chapters apply.

Each rule returns the phase that follows it, and `proceed` runs them as far as the next decision.
"""

from ludarium.authoring import NOBODY, OVER, Array, emit, kernel, seat_after
from ludarium.games.cetatea.chain import attack, begin_turn, continue_chain, may_attack
from ludarium.games.cetatea.conflicts import (
    answer,
    close_window,
    gain_seal,
    lay,
    offer_retake,
    open_window,
    retake,
    settle,
    trap_here,
)
from ludarium.games.cetatea.hands import any_of, holds, size_of
from ludarium.games.cetatea.state import LYING, NONE, SAVED, TRAP_STREAM, Box, Phase, Table, Told
from ludarium.games.cetatea.time_map import march, march_ends
from ludarium.games.cetatea.track import advance


@kernel
def start(state: Table, box: Box) -> None:
    """C1."""
    for square in range(box.last_square + 1):
        state.holder[square] = NOBODY
    for seat in range(box.num_players):
        state.players[seat].battle_cards = (1 << box.battle_cards) - 1
    state.unplayed, state.rival, state.gate, state.laid = (1 << box.traps) - 1, NOBODY, NONE, NONE
    state.phase = Phase.BEGIN_ROUND
    proceed(state, box)


@kernel
def begin_round(state: Table, box: Box) -> Phase:
    """C2."""
    deck, hand = state.unplayed, min(box.trap_hand, size_of(state.unplayed) // box.num_players)
    emit(state, Told.ROUND, NOBODY, state.round + 1, hand)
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
            emit(state, Told.TRAP_DEALT, seat, box.trap_square[trap], 0, 0, seat)
    return Phase.BEGIN_TURN


@kernel
def next_move(state: Table, box: Box) -> Phase:
    """C3 and C9. The pawn advances (C6), the soldier marches if it can (C7), and the pawn settles (C8)."""
    if state.moves_begun == state.moves_won:
        return Phase.END_ROUND if state.turn == box.turns else Phase.BEGIN_TURN
    move = state.moves[state.moves_begun]
    state.moves_begun += 1
    state.seat = state.mover = move.seat
    if advance(state, box, move.seat, move.steps, False):
        return Phase.END_ROUND
    return Phase.MARCH if march_ends(state, box).count else Phase.SETTLE


@kernel
def end_round(state: Table, box: Box) -> Phase:
    state.moves_won = state.moves_begun = 0
    if state.round + 1 == box.rounds:
        state.seat, state.mover = OVER, NOBODY
        return Phase.ENDED
    state.round += 1
    return Phase.BEGIN_ROUND


@kernel
def proceed(state: Table, box: Box) -> None:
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


@kernel
def legal(state: Table, box: Box, mask: Array[bool]) -> None:
    actions, player = box.actions, state.players[state.seat]
    match state.phase:
        case Phase.MARCH:
            ends = march_ends(state, box)
            for index in range(ends.count):
                mask[actions.march.start + ends.places[index]] = True
        case Phase.ATTACK:
            for place in range(1, box.num_players):
                mask[actions.attack.start + place - 1] = may_attack(state, box, seat_after(box, state.seat, place))
        case Phase.LAY | Phase.ANSWER:
            for card in range(box.battle_cards):
                mask[actions.card.start + card] = holds(player.battle_cards, card)
        case Phase.SEAL:
            for gate in range(box.gates):
                mask[actions.seal.start + gate] = True
        case Phase.RETAKE:
            mask[actions.passing.start] = mask[actions.retake.start] = True
        case Phase.MEETING_TRAP:
            mask[actions.passing.start] = True
            mask[actions.trap.start] = holds(player.traps, trap_here(state, box))
        case Phase.TRAP:
            mask[actions.passing.start] = True
            for place in range(1, box.num_players):
                mask[actions.trap.start + place] = holds(player.traps, trap_here(state, box))


@kernel
def apply(state: Table, box: Box, action: int) -> None:
    actions = box.actions
    match state.phase:
        case Phase.MARCH:
            state.phase = march(state, box, action - actions.march.start)
        case Phase.ATTACK:
            state.phase = attack(state, box, seat_after(box, state.seat, action - actions.attack.start + 1))
        case Phase.LAY:
            state.phase = lay(state, box, action - actions.card.start)
        case Phase.ANSWER:
            state.phase = answer(state, box, action - actions.card.start)
        case Phase.SEAL:
            gain_seal(state, box, state.seat, action - actions.seal.start)
            state.phase = Phase.SETTLE
        case Phase.RETAKE if action == actions.retake.start:
            state.phase = retake(state, box)
        case Phase.RETAKE:
            emit(state, Told.PASS, state.seat, box.gate_square[state.gate], 1)
            state.phase = offer_retake(state, box, state.seat)
        case Phase.MEETING_TRAP | Phase.TRAP:
            state.phase = close_window(state, box, action)
    proceed(state, box)
