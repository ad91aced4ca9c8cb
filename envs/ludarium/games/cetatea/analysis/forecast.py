"""The rest of the turn, as far as one seat can foresee it: where pawns will land, and who may hold a trap there."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, count_bits, kernel, lowest_bit, natural, scratch
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.hidden import unseen_traps
from ludarium.games.cetatea.rules.state import MAX_CARDS, MAX_PLAYERS, NONE, Box, CetateaPosition, Phase
from ludarium.games.cetatea.rules.time_map import ends_from


class Landing(Record):
    """One move, were no die duel, trap or seal to shift a pawn before it."""

    seat: int
    steps: int  # 0 if the soldier has marched already
    square: int
    meets: bool
    certainty: float  # halved by each die duel that this pawn has before
    trap: float  # the chance that the pawn gets a trap window here, with the right trap in hand


class Forecast(Record):
    """The "known moves": those that are still to be made in this turn, before the round ends."""

    count: int
    landings: Annotated[Array[Landing], MAX_CARDS]
    marches: Annotated[Array[int], MAX_PLAYERS]  # by seat: the indexes of its moves with steps, as bits
    finisher: int  # who ends the round after these moves, or NOBODY
    pawns: Annotated[Array[int], MAX_PLAYERS]  # after them
    certainty: Annotated[Array[float], MAX_PLAYERS]


new_forecast = scratch(Forecast)


@kernel
def trap_chance(state: CetateaPosition, observer: int, seat: int, trap: int) -> float:
    """The chance that a seat holds a trap. Nothing is read into its passes."""
    hand = state.players[seat].traps
    possible = hand if seat == observer else unseen_traps(state, observer)
    return count_bits(hand) / max(1, count_bits(possible)) * holds(2 * int(possible), trap + 1)  # so never `NONE`


@kernel
def pawn_ahead(box: Box, forecast: Forecast, seat: int, square: int) -> int:
    """Whose pawn, besides this seat's, will stand on a square."""
    for other in range(box.num_players):
        if forecast.pawns[other] == square and other != seat and square:
            return other
    return NOBODY


@kernel
def landing_square(box: Box, forecast: Forecast, seat: int, steps: int) -> int:
    """C6."""
    square = forecast.pawns[seat] + steps
    if square > box.last_square or pawn_ahead(box, forecast, seat, square) != NOBODY:
        return square
    return max(0, square + box.squares[square].index)


@kernel
def add_landing(
    state: CetateaPosition, box: Box, observer: int, forecast: Forecast, seat: int, steps: int, square: int
) -> None:
    """Appends a move that ends on this square."""
    landing, seat, square = forecast.landings[natural(forecast.count)], natural(seat), natural(square)
    met = pawn_ahead(box, forecast, seat, square)
    forecast.marches[seat] |= int(steps > 0) << forecast.count
    forecast.count += 1
    forecast.pawns[seat] = square
    landing.seat, landing.steps, landing.square = seat, steps, square
    landing.meets, landing.certainty = met != NOBODY, forecast.certainty[seat]
    holder = state.holder[square]
    if landing.meets:
        forecast.certainty[met] /= 2
    duels = landing.meets | box.squares[square].is_objective & (holder != NOBODY) & (holder != seat)
    forecast.certainty[seat] *= 1 - duels / 2
    if not landing.meets:
        landing.trap = forecast.certainty[seat] * trap_chance(state, observer, seat, box.squares[square].trap)


@kernel
def foresee(state: CetateaPosition, box: Box, observer: int, forecast: Forecast) -> None:
    """Fills a blank forecast. It begins with the move being made, if its pawn has yet to settle."""
    forecast.finisher = NOBODY
    for seat in range(box.num_players):
        forecast.pawns[seat], forecast.certainty[seat] = state.players[seat].pawn, 1
    if Phase.MARCH <= state.phase <= Phase.SEAL and state.gate == NONE:
        steps = state.moves[state.moves_begun - 1].steps if state.phase == Phase.MARCH else 0
        add_landing(state, box, observer, forecast, state.mover, steps, forecast.pawns[state.mover])
    for index in range(state.moves_begun, state.moves_won):
        move = state.moves[index]
        square = landing_square(box, forecast, move.seat, move.steps)
        if square > box.last_square:
            forecast.finisher = move.seat
            return
        add_landing(state, box, observer, forecast, move.seat, move.steps, square)


@kernel
def next_march(forecast: Forecast, seat: int, first: int) -> int:
    """The index of this seat's first known march from `first` on, or else the number of known moves."""
    return min(forecast.count, first + lowest_bit(forecast.marches[natural(seat)] >> first))


@kernel
def known_steps(forecast: Forecast, index: int) -> int:
    return natural(forecast.landings[natural(index)].steps if index < forecast.count else 0)


@kernel
def known_ends(box: Box, forecast: Forecast, index: int, place: int) -> int:
    """Where the march of a known move may end, from this place: nowhere, if there is no such move."""
    return ends_from(box, place, known_steps(forecast, index))


@kernel
def possible_losses(state: CetateaPosition, box: Box) -> int:
    """C5. The numbers of steps, as bits, by which a face-down main card may beat the one that is up."""
    losses, higher = 0, state.unturned >> state.card_up << state.card_up
    while higher:
        card, higher = lowest_bit(higher), higher & higher - 1
        losses |= 1 << box.main_value[card] - box.main_value[state.card_up]
    return losses


@kernel
def chance_to_be_last(state: CetateaPosition, box: Box, attacked: int, seat: int) -> float:
    """Roughly, that a seat turns up the chain's last card, which is in one duel where the others are in two."""
    left, total = count_bits(state.unturned) - 1, 0
    for other in range(box.num_players):
        cards = state.players[other].face_down - (other == attacked)
        if 2 * cards > left or (left == 2 and other == attacked and cards):
            return 1.0 * (other == seat)
        total += cards
    return (state.players[seat].face_down - (seat == attacked)) / total
