"""C4 and C5: the chain of attacks."""

from ludarium.authoring import NOBODY, count_bits, emit, kernel, lowest_bit, natural
from ludarium.games.cetatea.rules.hands import any_of
from ludarium.games.cetatea.rules.state import CARD_STREAM, LEADER_STREAM, NONE, Box, CetateaPosition, EventKind, Phase


@kernel
def turn_up(state: CetateaPosition, box: Box, seat: int) -> None:
    """A seat turns up a main card, and is the attacker."""
    state.mover, state.card_up = seat, any_of(state.streams[CARD_STREAM], state.unturned)
    state.unturned ^= 1 << state.card_up
    state.players[seat].face_down -= 1
    emit(state, EventKind.CARD_TURNED, seat, box.main_value[state.card_up])


@kernel
def begin_turn(state: CetateaPosition, box: Box) -> Phase:
    """C4."""
    state.turn += 1
    emit(state, EventKind.TURN, NOBODY, state.turn)
    state.unturned, state.moves_won, state.moves_begun = (1 << box.main_cards) - 1, 0, 0
    furthest = leaders = 0
    for seat in range(box.num_players):
        player = state.players[seat]
        player.face_down = box.main_cards // box.num_players
        leaders = leaders * (player.pawn <= furthest) | int(player.pawn >= furthest) << seat
        furthest += (player.pawn - furthest) * (player.pawn > furthest)
    turn_up(state, box, any_of(state.streams[LEADER_STREAM], leaders))
    return Phase.CHAIN


@kernel
def may_attack(state: CetateaPosition, box: Box, opponent: int) -> bool:
    """C5."""
    left = box.main_cards - state.moves_won - 2
    allowed = (opponent != state.mover) & (state.players[natural(opponent)].face_down > 0)
    for seat in range(box.num_players):
        allowed &= 2 * state.players[seat].face_down <= left + 1 + (seat == opponent)
    return allowed


@kernel
def attack(state: CetateaPosition, box: Box, opponent: int) -> Phase:
    """C5. One duel."""
    attacker, card = state.mover, state.card_up
    turn_up(state, box, opponent)
    lead, move = box.main_value[card] - box.main_value[state.card_up], state.moves[state.moves_won]
    move.seat, move.steps = attacker if lead > 0 else opponent, abs(lead)
    state.moves_won += 1
    emit(state, EventKind.MOVE_WON, move.seat, move.steps, opponent if lead > 0 else attacker)
    return Phase.CHAIN


@kernel
def continue_chain(state: CetateaPosition, box: Box) -> Phase:
    """C5. The attacker is asked only if it has a choice."""
    if not state.unturned:
        state.card_up = NONE
        return Phase.NEXT_MOVE
    opponents = 0
    for opponent in range(box.num_players):
        opponents |= int(may_attack(state, box, opponent)) << opponent
    if count_bits(opponents) > 1:
        state.seat = state.mover
        return Phase.ATTACK
    return attack(state, box, lowest_bit(opponents))
