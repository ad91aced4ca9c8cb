"""C7: soldiers and treasures on the time map."""

from ludarium.authoring import NOBODY, emit, kernel, natural
from ludarium.games.cetatea.rules.state import LYING, NONE, SAVED, Box, CetateaPosition, EventKind, Phase


@kernel
def ends_from(box: Box, place: int, steps: int) -> int:
    """The places, as bits, on which a march may end."""
    return int(box.places[natural(place)].marches[natural(steps)])


@kernel
def march_ends(state: CetateaPosition, box: Box) -> int:
    """Where the soldier may end the move that is being made."""
    return ends_from(box, state.players[state.mover].soldier, state.moves[state.moves_begun - 1].steps)


@kernel
def other_soldier(state: CetateaPosition, box: Box, seat: int, place: int) -> int:
    """Whose soldier, besides this seat's, stands on a place. The start portal counts as free (C1)."""
    if place != box.start:
        for other in range(box.num_players):
            if state.players[other].soldier == place and other != seat:
                return other
    return NOBODY


@kernel
def part_with_treasures(state: CetateaPosition, box: Box, seat: int, fate: int) -> int:
    """All that a seat carries is now `LYING` on its position, `SAVED`, or another seat's. Returns its value."""
    for treasure in range(box.treasures):
        if state.carrier[treasure] == seat:
            state.carrier[treasure] = fate
    value, state.players[seat].carried = state.players[seat].carried, 0
    return value


@kernel
def march(state: CetateaPosition, box: Box, place: int) -> Phase:
    seat, treasure = state.mover, box.places[place].treasure
    player = state.players[seat]
    emit(state, EventKind.MARCH, seat, box.places[player.soldier].label, box.places[place].label)
    player.soldier, state.rival = place, other_soldier(state, box, seat, place)
    if state.rival != NOBODY:
        emit(state, EventKind.CARD_GAME, seat, state.rival, 0)
        return Phase.LAY
    if place == box.exit:
        emit(state, EventKind.TREASURES_SAVED, seat, player.carried)
        player.saved += part_with_treasures(state, box, seat, SAVED)
        player.soldier = box.start
    elif treasure != NONE and state.carrier[treasure] == LYING:
        state.carrier[treasure] = seat
        player.carried += box.treasure_value[treasure]
        emit(state, EventKind.TREASURE_FOUND, seat, box.treasure_value[treasure])
    return Phase.SETTLE


@kernel
def rout(state: CetateaPosition, box: Box, winner: int, loser: int) -> Phase:
    """What follows the Card Game between two soldiers."""
    emit(state, EventKind.TREASURES_WON, winner, state.players[loser].carried, loser)
    state.players[winner].carried += part_with_treasures(state, box, loser, winner)
    state.players[loser].soldier = box.start
    state.seat, state.rival = winner, NOBODY
    return Phase.SEAL
