"""A11 to A15: who wins what when a round ends."""

from ludarium.authoring import NOBODY, clear, count_bits, draw, emit, kernel
from ludarium.games.alea.rules.placing import straight_of, straights_placed
from ludarium.games.alea.rules.scoring import add_patrician, add_province, rescore
from ludarium.games.alea.rules.state import (
    BY_FACE,
    CARD_STREAM,
    CARDS_DRAWN,
    MAX_COUNT,
    MAX_GROUPS,
    AleaPosition,
    Box,
    EventKind,
    Offer,
    Phase,
    Sitting,
)


@kernel
def award_temple(state: AleaPosition, box: Box) -> None:
    """A11. The top bidder keeps the two highest tiles, and every other bidder one."""
    for seat in range(box.num_players):
        player = state.players[seat]
        if player.temple_dice:
            keep = 2 if seat == state.top_bidder else 1
            for kind in range(box.fortuna_kinds - 1, -1, -1):
                while keep and player.drawn[kind]:
                    keep -= 1
                    player.drawn[kind] -= 1
                    player.estate.fortuna_tiles += 1
                    player.estate.fortuna_points += box.fortuna_value[kind]
                    emit(state, EventKind.FORTUNA_KEPT, seat, box.fortuna_value[kind])
                state.fortuna_supply[kind] += player.drawn[kind]
                player.drawn[kind] = 0
            player.temple_dice = player.temple_sum = player.tiles_drawn = 0
            rescore(player, box)
    state.top_bidder = NOBODY


@kernel
def straight_rank(placed: int, number: int) -> int:
    """A12. How many of the straights placed, given as bits, beat this one."""
    return count_bits(placed >> number + 1)


@kernel
def sort_unpicked(sitting: Sitting) -> None:
    """So that their order keeps no secret."""
    cards = sitting.cards
    for end in range(CARDS_DRAWN - 1, sitting.picks, -1):
        for index in range(sitting.picks, end):
            if cards[index] > cards[index + 1]:
                cards[index], cards[index + 1] = cards[index + 1], cards[index]


@kernel
def show_cards(state: AleaPosition, sitting: Sitting, seat: int) -> None:
    state.phase, state.seat = Phase.SENATE, seat
    for index in range(sitting.picks, CARDS_DRAWN):
        emit(state, EventKind.CARD_SEEN, seat, sitting.cards[index], seen_by=seat)


@kernel
def open_senate(state: AleaPosition, box: Box) -> bool:
    """A12. Whether there is a straight, whose owner then has three cards to choose from."""
    first = second = NOBODY
    for seat in range(box.num_players):
        player = state.players[seat]
        if player.straight_length:
            rank = straight_rank(straights_placed(state), straight_of(player))
            if rank == 0:
                first = seat
            elif rank < box.senate_winners:
                second = seat
    if first == NOBODY:
        return False
    for seat in range(box.num_players):
        if seat != first and seat != second:
            player = state.players[seat]
            player.latrine += player.straight_length
            player.straight_low = player.straight_length = 0
    sitting = state.sittings[state.num_sittings]
    state.num_sittings += 1
    sitting.first, sitting.second = first, second
    for index in range(CARDS_DRAWN):
        sitting.cards[index] = draw(state.streams[CARD_STREAM], state.deck)
    sort_unpicked(sitting)
    show_cards(state, sitting, first)
    return True


@kernel
def keep_card(state: AleaPosition, box: Box, kind: int) -> None:
    """A12."""
    seat = state.seat
    player, sitting = state.players[seat], state.sittings[state.num_sittings - 1]
    index = sitting.picks
    while sitting.cards[index] != kind:
        index += 1
    sitting.cards[index], sitting.cards[sitting.picks] = sitting.cards[sitting.picks], kind
    sitting.picks += 1
    sort_unpicked(sitting)
    player.estate.cards[kind] += 1
    player.card_count += 1
    player.straight_low = player.straight_length = 0
    rescore(player, box)
    emit(state, EventKind.CARD_TAKEN, seat)
    emit(state, EventKind.CARD_KEPT, seat, kind, seen_by=seat)


@kernel
def call_second(state: AleaPosition) -> bool:
    """A12. Whether the owner of the second best straight now keeps a card."""
    sitting = state.sittings[state.num_sittings - 1]
    if sitting.picks == 1 and sitting.second != NOBODY:
        show_cards(state, sitting, sitting.second)
        return True
    return False


@kernel
def call_castrum(state: AleaPosition, box: Box) -> bool:
    """A13. Whether a group's owner now takes a province. If not, the groups that are left go to the Latrine."""
    if state.castrum.count and state.provinces.count:
        state.phase, state.seat = Phase.CASTRUM, state.castrum.owners[0]
        return True
    for seat in range(box.num_players):
        player = state.players[seat]
        for face in range(1, BY_FACE):
            player.latrine += player.groups[face]
            player.groups[face] = 0
    clear(state.castrum)
    clear(state.provinces)
    return False


@kernel
def place_in_offer(offer: Offer, tile: int) -> int:
    """That of the first such tile."""
    index = 0
    while offer.tiles[index] != tile:
        index += 1
    return index


@kernel
def remove_tile(offer: Offer, tile: int) -> None:
    offer.count -= 1
    offer.tiles[place_in_offer(offer, tile)] = offer.tiles[offer.count]


@kernel
def give_province(state: AleaPosition, box: Box, seat: int, tile: int) -> None:
    add_province(state.players[seat].estate, box, tile)
    while state.province_owners[tile]:
        tile += 1
    state.province_owners[tile] = 1 + seat


@kernel
def take_province(state: AleaPosition, box: Box, tile: int) -> None:
    player, castrum = state.players[state.seat], state.castrum
    player.groups[castrum.strengths[0] % BY_FACE] = 0
    castrum.count -= 1
    for rank in range(MAX_GROUPS - 1):
        castrum.strengths[rank], castrum.owners[rank] = castrum.strengths[rank + 1], castrum.owners[rank + 1]
    remove_tile(state.provinces, tile)
    give_province(state, box, state.seat, tile)
    rescore(player, box)


@kernel
def call_forum(state: AleaPosition) -> bool:
    """A14. Whether the leftmost die's owner now takes a patrician."""
    if state.forum.count:
        state.phase, state.seat = Phase.FORUM, state.forum.owners[0]
        return True
    clear(state.patricians)
    return False


@kernel
def take_patrician(state: AleaPosition, box: Box, tile: int) -> None:
    player, forum = state.players[state.seat], state.forum
    forum.count -= 1
    for index in range(MAX_COUNT):
        forum.faces[index], forum.owners[index] = forum.faces[index + 1], forum.owners[index + 1]
    remove_tile(state.patricians, tile)
    state.patrician_owners[tile] = 1 + state.seat
    add_patrician(player.estate, box, tile)
    rescore(player, box)


@kernel
def award_tokens(state: AleaPosition, box: Box) -> None:
    """A15. One for every die in the Latrine or still in hand."""
    for seat in range(box.num_players):
        player = state.players[seat]
        if player.latrine + player.hand:
            player.estate.tokens += player.latrine + player.hand
            emit(state, EventKind.TOKENS, seat, player.latrine + player.hand)
        player.latrine = player.hand = 0
