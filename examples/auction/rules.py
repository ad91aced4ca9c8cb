"""The auction's components, records, spaces and kernels."""

from enum import IntEnum
from typing import Annotated

from ludarium.authoring import (
    NOBODY,
    OVER,
    Array,
    Block,
    Components,
    Position,
    Record,
    Setup,
    Span,
    Stream,
    at,
    below,
    emit,
    kernel,
    place_of,
    seat_after,
    whole,
)

MAX_PLAYERS, MAX_CARDS, FACES = 4, 12, 6
PRIZE_STREAM, FAVOURITE_STREAM = range(2)


class AuctionComponents(Components):
    cards: Annotated[int, whole(1, MAX_CARDS)]
    bonus: Annotated[int, whole(0, 50)]


class Actions(Record):
    bid: Span


class Layout(Record):
    to_move: Span
    prize: Span
    favourite: Span
    own_bid: Span
    has_bid: Span
    cards: Span
    won: Span


class Box(Setup):
    cards: int
    bonus: int
    actions: Actions
    layout: Layout


class Player(Record):
    favourite: int
    bid: int  # this round's card, or 0
    spent: Annotated[Array[bool], MAX_CARDS + 1]  # by card, once it has been shown
    won: Annotated[Array[int], FACES + 1]  # prizes, by face


class AuctionPosition(Position):
    round: int
    prize: int
    players: Annotated[Array[Player], MAX_PLAYERS]


class EventKind(IntEnum):
    FAVOURITE = 0
    PRIZE = 1
    BID = 2
    LAID = 3
    SHOWN = 4
    WON = 5


def unpack(components: AuctionComponents, box: Box) -> None:
    box.cards, box.bonus = components.cards, components.bonus


def actions(box: Box) -> dict[str, Block]:
    return {"bid": Block(box.cards, "the card to lay, from 1")}


def observation(box: Box) -> dict[str, Block]:
    return {
        "to_move": Block(box.num_players, "one-hot: who decides"),
        "prize": Block(FACES, "one-hot: this round's die"),
        "favourite": Block(FACES, "the bonus / 4, at the own favourite face"),
        "own_bid": Block(box.cards, "one-hot: the own face-down card"),
        "has_bid": Block(box.num_players, "who has laid a card this round"),
        "cards": Block((box.num_players, box.cards), "cards that have not been shown"),
        "won": Block((box.num_players, FACES), "prizes won, by face"),
    }


@kernel
def start(state: AuctionPosition, box: Box) -> None:
    for seat in range(box.num_players):
        state.players[seat].favourite = 1 + below(state.streams[FAVOURITE_STREAM], FACES)
        emit(state, EventKind.FAVOURITE, seat, state.players[seat].favourite, seen_by=seat)
    begin_round(state, box)


@kernel
def begin_round(state: AuctionPosition, box: Box) -> None:
    state.prize = 1 + below(state.streams[PRIZE_STREAM], FACES)
    emit(state, EventKind.PRIZE, NOBODY, state.prize)
    state.seat = state.round % box.num_players


@kernel
def legal(state: AuctionPosition, box: Box, mask: Array[bool]) -> None:
    for card in range(1, box.cards + 1):
        mask[at(box.actions.bid, card - 1)] = not state.players[state.seat].spent[card]


@kernel
def apply(state: AuctionPosition, box: Box, action: int) -> None:
    seat, card = state.seat, action - box.actions.bid.start + 1
    state.players[seat].bid = card
    emit(state, EventKind.BID, seat, card, seen_by=seat)
    emit(state, EventKind.LAID, seat)
    state.seat = seat_after(box, seat)
    if state.players[state.seat].bid:
        settle(state, box)
        state.round += 1
        if state.round == box.cards:
            state.seat = OVER
        else:
            begin_round(state, box)


@kernel
def settle(state: AuctionPosition, box: Box) -> None:
    """The cards are shown, and the highest that nobody else laid wins."""
    winner, highest = NOBODY, 0
    for seat in range(box.num_players):
        card, copies = state.players[seat].bid, 0
        for other in range(box.num_players):
            copies += state.players[other].bid == card
        if copies == 1 and card > highest:
            winner, highest = seat, card
    for seat in range(box.num_players):
        player = state.players[seat]
        emit(state, EventKind.SHOWN, seat, player.bid)
        player.spent[player.bid], player.bid = True, 0
    if winner != NOBODY:
        state.players[winner].won[state.prize] += 1
        emit(state, EventKind.WON, winner, state.prize)


@kernel
def observe(state: AuctionPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout, own = box.layout, state.players[seat]
    if state.seat != OVER:
        out[at(layout.to_move, place_of(box, state.seat, seat))] = 1
    out[at(layout.prize, state.prize - 1)] = 1
    out[at(layout.favourite, own.favourite - 1)] = box.bonus / 4
    if own.bid:
        out[at(layout.own_bid, own.bid - 1)] = 1
    for place in range(box.num_players):
        player = state.players[seat_after(box, seat, place)]
        out[at(layout.has_bid, place)] = player.bid > 0
        for card in range(1, box.cards + 1):
            out[at(layout.cards, place, card - 1)] = not player.spent[card]
        for face in range(1, FACES + 1):
            out[at(layout.won, place, face - 1)] = player.won[face]


@kernel
def resample(state: AuctionPosition, box: Box, seat: int, stream: Stream) -> None:
    """The others' favourites are rolled again, and their face-down cards drawn uniformly from those not shown."""
    for other in range(box.num_players):
        player = state.players[other]
        if other != seat:
            player.favourite = 1 + below(stream, FACES)
            if player.bid:
                player.bid = 1 + below(stream, box.cards)
                while player.spent[player.bid]:
                    player.bid = 1 + below(stream, box.cards)


@kernel
def score(state: AuctionPosition, box: Box, seat: int) -> int:
    player = state.players[seat]
    points = box.bonus * player.won[player.favourite]
    for face in range(1, FACES + 1):
        points += face * player.won[face]
    return points
