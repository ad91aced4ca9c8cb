"""What a seat knows of the Fortuna tiles and the Senate cards, and how the rest is drawn again."""

from ludarium.authoring import NOBODY, Stream, below, draw, kernel
from ludarium.games.alea.rules.awards import sort_unpicked
from ludarium.games.alea.rules.scoring import points_without_tokens
from ludarium.games.alea.rules.state import CARDS_DRAWN, MAX_PLAYERS, AleaPosition, Box, Sitting


@kernel
def fortuna_unseen(state: AleaPosition, seat: int, kind: int) -> int:
    """The tiles of one kind that, for all this seat knows, are in the supply or drawn by the others."""
    tiles = state.fortuna_supply[kind] - state.players[seat].drawn[kind]
    for other in range(MAX_PLAYERS):
        tiles += state.players[other].drawn[kind]
    return tiles


@kernel
def unseen_cards(sitting: Sitting, seat: int) -> int:
    """How many of a sitting's cards this seat never saw. They are the first ones."""
    is_second = (seat == sitting.second) & (sitting.picks > 0)
    return int(seat != sitting.first) * (1 if is_second else CARDS_DRAWN)


@kernel
def resample_fortuna(state: AleaPosition, box: Box, seat: int, stream: Stream) -> None:
    for kind in range(box.fortuna_kinds):
        state.fortuna_supply[kind] = fortuna_unseen(state, seat, kind)
    for other in range(box.num_players):
        if other != seat:
            drawn = state.players[other].drawn
            drawn.fill(0)
            for _ in range(state.players[other].tiles_drawn):
                drawn[draw(stream, state.fortuna_supply)] += 1


@kernel
def resample_cards(state: AleaPosition, box: Box, seat: int, stream: Stream) -> None:
    for number in range(state.num_sittings):
        sitting = state.sittings[number]
        for index in range(unseen_cards(sitting, seat)):
            state.deck[sitting.cards[index]] += 1
    for other in range(box.num_players):
        state.players[other].estate.cards.fill(0)
    holders = 0
    for number in range(state.num_sittings):
        sitting = state.sittings[number]
        cards = sitting.cards
        for index in range(unseen_cards(sitting, seat)):
            cards[index] = draw(stream, state.deck)
        if seat == sitting.first and sitting.picks == 2:  # it saw these two, but not which was kept
            low, high = min(cards[1], cards[2]), max(cards[1], cards[2])
            cards[1], cards[2] = (low, high) if below(stream, 2) else (high, low)
        sort_unpicked(sitting)
        for pick in range(sitting.picks):
            holder = sitting.second if pick else sitting.first
            state.players[holder].estate.cards[cards[pick]] += 1
            holders |= 1 << holder
    for other in range(box.num_players):
        if holders >> other & 1 and other != seat:  # no other score has changed, and no score without cards
            player = state.players[other]
            player.points = points_without_tokens(player.estate, box, player.housing)


@kernel
def resample(state: AleaPosition, box: Box, seat: int, stream: Stream) -> None:
    """Unseen tiles and cards are drawn uniformly from those not seen, as if the others had picked at random."""
    resample_fortuna(state, box, seat, stream)
    resample_cards(state, box, seat, stream)


@kernel
def is_choosing_card(sitting: Sitting, seat: int) -> bool:
    return seat == (sitting.first if sitting.picks == 0 else sitting.second if sitting.picks == 1 else NOBODY)
