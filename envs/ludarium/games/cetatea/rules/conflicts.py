"""C8 and C10 to C15: how a pawn settles, and the conflicts that follow."""

from ludarium.authoring import NOBODY, below, discard_throw, emit, kernel, place_of, seat_after
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import DICE_STREAM, FACES, LYING, NONE, Box, CetateaPosition, EventKind, Phase
from ludarium.games.cetatea.rules.time_map import part_with_treasures, rout
from ludarium.games.cetatea.rules.track import advance, other_pawn, refuge, retreat


@kernel
def die_duel(state: CetateaPosition, opponent: int, bonus: int) -> int:
    """The newcomer's lead, which is never 0."""
    stream = state.streams[DICE_STREAM]
    while True:
        own, theirs = 1 + below(stream, FACES) + bonus, 1 + below(stream, FACES)
        emit(state, EventKind.DIE_DUEL, state.mover, opponent, own, theirs)
        if own != theirs:
            return own - theirs
        discard_throw(state, stream, 2, 1)


@kernel
def take(state: CetateaPosition, box: Box, seat: int, square: int) -> None:
    """A seat becomes the holder of an objective or a gate."""
    objective, holder = int(box.squares[square].is_objective), state.holder[square]
    if holder != NOBODY:
        state.players[holder].objectives -= objective
        state.players[holder].gates -= 1 - objective
    state.players[seat].objectives += objective
    state.players[seat].gates += 1 - objective
    state.holder[square] = seat
    emit(state, EventKind.TAKEN, seat, square)


@kernel
def trap_here(state: CetateaPosition, box: Box) -> int:
    return box.squares[state.players[state.mover].pawn].trap


@kernel
def has_window(state: CetateaPosition, box: Box) -> bool:
    """C15. It does not depend on who holds the trap."""
    trap = trap_here(state, box)
    return trap != NONE and holds(state.unplayed, trap) and state.players[state.mover].traps != 0


@kernel
def meet(state: CetateaPosition, box: Box, bonus: int) -> Phase:
    """C10. The winner is the one who settles next."""
    lead = die_duel(state, state.rival, bonus)
    state.mover, state.rival = state.mover if lead > 0 else state.rival, NOBODY
    return Phase.END_ROUND if advance(state, box, state.mover, abs(lead), True) else Phase.SETTLE


@kernel
def contest_objective(state: CetateaPosition, box: Box, seat: int, square: int) -> bool:
    """C11. Whether the pawn keeps its square."""
    holder = state.holder[square]
    if holder != NOBODY:
        lead = die_duel(state, holder, 0)
        if lead < 0:
            retreat(state, box, seat, -lead)
            return False
    take(state, box, seat, square)
    return True


@kernel
def settle(state: CetateaPosition, box: Box) -> Phase:
    """C8."""
    state.seat = seat = state.mover
    square = state.players[seat].pawn
    state.rival, holder = other_pawn(state, box, seat, square), state.holder[square]
    if state.rival != NOBODY:
        return Phase.MEETING_TRAP if has_window(state, box) else meet(state, box, 0)
    if holder != seat and box.squares[square].is_objective:
        return Phase.WINDOW if contest_objective(state, box, seat, square) else Phase.NEXT_MOVE
    if holder != seat and box.squares[square].gate != NONE:  # C12
        state.gate, state.rival = box.squares[square].gate, seat_after(box, seat, 1) if holder == NOBODY else holder
        emit(state, EventKind.CARD_GAME, seat, state.rival, square)
        return Phase.LAY
    return Phase.WINDOW


@kernel
def open_window(state: CetateaPosition, box: Box) -> Phase:
    """C8. The pawn has settled."""
    state.seat, state.rival, state.gate = state.mover, NOBODY, NONE
    return Phase.TRAP if has_window(state, box) else Phase.NEXT_MOVE


@kernel
def gain_seal(state: CetateaPosition, box: Box, seat: int, gate: int) -> None:
    state.players[seat].seals[gate] += 1
    emit(state, EventKind.SEAL, seat, box.gate_square[gate])


@kernel
def offer_retake(state: CetateaPosition, box: Box, last_asked: int) -> Phase:
    """C13. Asks the next opponent with a seal, going round from the invader. The previous holder has had its turn."""
    first = 1 if last_asked == state.rival else place_of(box, last_asked, state.mover) + 1
    for place in range(first, box.num_players):
        state.seat = seat_after(box, state.mover, place)
        if state.seat != state.rival and state.players[state.seat].seals[state.gate]:
            return Phase.RETAKE
    return Phase.WINDOW


@kernel
def conquer(state: CetateaPosition, box: Box) -> Phase:
    """C12. The attacker has won the gate, and its previous holder is the first to be asked (C13)."""
    square = box.gate_square[state.gate]
    state.rival = state.holder[square]
    take(state, box, state.mover, square)
    gain_seal(state, box, state.mover, state.gate)
    state.players[state.mover].conquests += 1
    if state.rival != NOBODY and state.players[state.rival].seals[state.gate]:
        state.seat = state.rival
        return Phase.RETAKE
    return offer_retake(state, box, state.rival)


@kernel
def retake(state: CetateaPosition, box: Box) -> Phase:
    """C13."""
    square = box.gate_square[state.gate]
    state.players[state.seat].seals[state.gate] -= 1
    emit(state, EventKind.RETAKE, state.seat, square)
    take(state, box, state.seat, square)
    state.players[state.mover].pawn = refuge(state, box, state.mover)
    emit(state, EventKind.EXPELLED, state.mover, state.players[state.mover].pawn)
    state.rival, state.gate = NOBODY, NONE
    return Phase.NEXT_MOVE


@kernel
def keep_seal(state: CetateaPosition, box: Box) -> Phase:
    """C13. The player passes."""
    emit(state, EventKind.PASS, state.seat, box.gate_square[state.gate], 1)
    return offer_retake(state, box, state.seat)


@kernel
def attacker_wins(box: Box, attack: int, defence: int, wins_tie: bool) -> bool:
    """C14."""
    extremes = abs(attack - defence) == box.battle_cards - 1  # the lowest card beats the highest
    return (attack == defence) & wins_tie | ((attack > defence) != extremes)


@kernel
def attacker_wins_tie(state: CetateaPosition, box: Box) -> bool:
    """C14. Only at a gate with no holder."""
    return state.gate != NONE and state.holder[box.gate_square[state.gate]] == NOBODY


@kernel
def hand_without(box: Box, hand: int, card: int) -> int:
    """C14. A player who has spent all its battle cards takes them back."""
    return (1 << box.battle_cards) - 1 if hand == 1 << card else hand ^ 1 << card


@kernel
def lay(state: CetateaPosition, box: Box, card: int) -> Phase:
    """C14. The card counts as in hand until it is shown."""
    emit(state, EventKind.CARD_CHOSEN, state.mover, box.battle_value[card], 0, 0, state.mover)
    emit(state, EventKind.CARD_LAID, state.mover, 0)
    state.seat, state.laid = state.rival, card
    return Phase.ANSWER


@kernel
def answer(state: CetateaPosition, box: Box, card: int) -> Phase:
    """C14."""
    attacker, defender = state.players[state.mover], state.players[state.rival]
    won = attacker_wins(box, state.laid, card, attacker_wins_tie(state, box))
    winner, loser = state.mover if won else state.rival, state.rival if won else state.mover
    emit(state, EventKind.CARDS_SHOWN, winner, box.battle_value[state.laid], box.battle_value[card])
    attacker.battle_cards = hand_without(box, attacker.battle_cards, state.laid)
    defender.battle_cards = hand_without(box, defender.battle_cards, card)
    state.players[winner].card_games += 1
    state.laid = NONE
    if state.gate == NONE:
        return rout(state, box, winner, loser)
    return conquer(state, box) if won else Phase.WINDOW


@kernel
def spring_trap(state: CetateaPosition, box: Box, victim: int) -> None:
    """C15."""
    retreat(state, box, victim, box.setback)
    emit(state, EventKind.TREASURES_LOST, victim, part_with_treasures(state, box, victim, LYING))


@kernel
def keep_trap(state: CetateaPosition, box: Box) -> Phase:
    """C15. The player passes."""
    state.players[state.mover].passed |= 1 << trap_here(state, box)
    emit(state, EventKind.PASS, state.mover, state.players[state.mover].pawn)
    return meet(state, box, 0) if state.phase == Phase.MEETING_TRAP else Phase.NEXT_MOVE


@kernel
def play_trap(state: CetateaPosition, box: Box, opponent: int) -> Phase:
    """C15. Before a meeting it helps in the die duel, and has no victim."""
    player, at_meeting = state.players[state.mover], state.phase == Phase.MEETING_TRAP
    player.traps ^= 1 << trap_here(state, box)
    state.unplayed ^= 1 << trap_here(state, box)
    emit(state, EventKind.TRAP, state.mover, player.pawn, NOBODY if at_meeting else opponent)
    if at_meeting:
        return meet(state, box, box.duel_bonus)
    spring_trap(state, box, opponent)
    return Phase.NEXT_MOVE
