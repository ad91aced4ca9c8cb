"""What one seat knows, as numbers."""

import numpy as np

from ludarium.authoring import NOBODY, OVER, Array, Block, at, inlined, lowest_bit, natural, place_of, seat_after
from ludarium.games.alea.rules.awards import straight_rank
from ludarium.games.alea.rules.hidden import fortuna_unseen, is_choosing_card, unseen_cards
from ludarium.games.alea.rules.placing import NO_STRAIGHT, faces_of, straight_of, straights_placed
from ludarium.games.alea.rules.scoring import open_score, score
from ludarium.games.alea.rules.state import (
    CARDS_DRAWN,
    COLOURS,
    FACES,
    KINDS,
    MAX_COUNT,
    MAX_PLAYERS,
    AleaPosition,
    Box,
    Phase,
)

ROUNDS_SHOWN = 6
FEWEST_COLUMNS_SHOWN = 7  # so that the variant, which has fewer columns, keeps the observation's size


def blocks(box: Box) -> dict[str, Block]:
    players, columns = box.num_players, max(box.columns, FEWEST_COLUMNS_SHOWN)
    return {
        "rules": Block(4, "whether there is a Temple; equal turns; Senate winners / 2; Forum columns / 8"),
        "phase": Block(len(Phase), "one-hot: place, mark, keep a card, take a province, take a patrician"),
        "rounds_left": Block(ROUNDS_SHOWN + 1, "rounds after this one / 6; then one-hot, from 0 to 5 or more"),
        "closing": Block(1, "with equal turns: someone has placed their last die"),
        "to_move": Block(players, "one-hot: who decides"),
        "starter": Block(players, "one-hot: who started this round"),
        "roll": Block(FACES, "dice just rolled, by face, / 2"),
        "marked": Block(FACES, "dice marked for a re-roll, by face, / 2"),
        "hand": Block((players, box.dice), "1 for each die in hand"),
        "latrine": Block(players, "dice in the Latrine / 4"),
        "tokens": Block((players, 2), "tokens / 8; whether their number is odd"),
        "temple": Block((players, 4), "dice / 4; their sum / 12; whether it is the top bid; tiles drawn / 4"),
        "straights": Block((players, FACES), "1 for each face of the straight"),
        "groups": Block((players, FACES), "the size of the Castrum group of each face / 2"),
        "forum_faces": Block(columns, "from the left, each die's face / 6"),
        "forum_owners": Block((columns, players), "one-hot: each die's owner"),
        "prizes": Block((players, 3), "cards, provinces / 2 and patricians / 2 due if the round ended now"),
        "fortuna_drawn": Block(MAX_COUNT, "own tiles of this round, by rising value, / 2"),
        "fortuna_unseen": Block(MAX_COUNT, "tiles in the supply or drawn by others, by rising value, / 16"),
        "fortuna_kept": Block(players, "tiles kept / 4"),
        "provinces_offered": Block(box.province_kinds, "face-up provinces, numbered as the actions are"),
        "patricians_offered": Block(box.patrician_kinds, "face-up patricians, likewise"),
        "offer_values": Block(2, "the total value of the face-up provinces, and of the patricians, / 8"),
        "provinces_to_come": Block(box.province_kinds, "provinces not yet drawn"),
        "patricians_to_come": Block(box.patrician_kinds, "patricians not yet drawn"),
        "provinces": Block((players, COLOURS + 1), "province tiles held, by colour and then grey"),
        "patricians": Block((players, box.patrician_kinds), "patricians held"),
        "housing": Block(
            (players, 4),
            "provinces / 4; empty ones / 2; empty beds / 4; value without a home / 4; for the others, without cards",
        ),
        "cards_offered": Block(KINDS, "the Senate cards that this seat is choosing from"),
        "cards": Block(KINDS, "own Senate cards"),
        "cards_gone": Block(KINDS, "cards that this seat knows to have left the game"),
        "cards_passed": Block((players - 1, KINDS), "1/2 for each card that this seat passed to each other seat"),
        "card_counts": Block(players, "Senate cards held / 4"),
        "scores": Block(players, "own score so far / 32; then each other's lead over it, without their cards, / 16"),
    }


@inlined
def observe_prizes(state: AleaPosition, box: Box, seat: int, out: Array[float]) -> None:
    """A12 to A14. The tiles due are counted in one number for each sort, with four bits for each seat."""
    straights, provinces, patricians = straights_placed(state), 0, 0
    for rank in range(MAX_PLAYERS):
        provinces += int(rank < min(state.castrum.count, state.provinces.count)) << 4 * int(state.castrum.owners[rank])
    for column in range(box.columns):
        patricians += int(column < state.forum.count) << 4 * int(state.forum.owners[column])
    for place in range(box.num_players):
        other = natural(int(seat_after(box, seat, place)))
        number, first = straight_of(state.players[other]), at(box.layout.prizes, place)
        out[first] = (number != NO_STRAIGHT) & (straight_rank(straights, number) < box.senate_winners)
        out[first + 1] = (provinces >> 4 * other & 15) / 2
        out[first + 2] = (patricians >> 4 * other & 15) / 2


@inlined
def observe_round(state: AleaPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout = box.layout
    out[at(layout.rules, 0)], out[at(layout.rules, 1)] = box.has_temple, box.equal_turns
    out[at(layout.rules, 2)], out[at(layout.rules, 3)] = box.senate_winners / 2, box.columns / 8
    if state.seat != OVER:
        out[at(layout.phase, state.phase)] = 1
        out[at(layout.to_move, place_of(box, state.seat, seat))] = 1
    rounds_left = box.rounds - 1 - state.round
    out[at(layout.rounds_left, 0)] = rounds_left / ROUNDS_SHOWN
    out[at(layout.rounds_left, min(1 + rounds_left, ROUNDS_SHOWN))] = 1
    out[at(layout.closing)] = state.closing
    out[at(layout.starter, place_of(box, state.starter, seat))] = 1
    for face in range(1, FACES + 1):
        out[at(layout.roll) + face - 1] = state.roll[face] / 2
        out[at(layout.marked) + face - 1] = state.marked[face] / 2
    for column in range(box.columns):
        filled = column < state.forum.count
        out[at(layout.forum_faces) + column] = filled * state.forum.faces[column] / 6
        out[at(layout.forum_owners, column, place_of(box, state.forum.owners[column], seat))] = filled


@inlined
def observe_tiles(state: AleaPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout = box.layout
    for kind in range(box.fortuna_kinds):
        out[at(layout.fortuna_drawn) + kind] = state.players[seat].drawn[kind] / 2
        out[at(layout.fortuna_unseen) + kind] = fortuna_unseen(state, seat, kind) / 16
    province_value = patrician_value = 0
    for index in range(state.provinces.count):
        tile = natural(state.provinces.tiles[index])
        out[at(layout.provinces_offered) + tile] += 1
        province_value += box.province_value[tile]
    for index in range(state.patricians.count):
        tile = natural(state.patricians.tiles[index])
        out[at(layout.patricians_offered) + tile] = 1
        patrician_value += box.patrician_value[natural(box.patrician_rank[tile])]
    out[at(layout.offer_values, 0)], out[at(layout.offer_values, 1)] = province_value / 8, patrician_value / 8
    provinces, patricians = at(layout.provinces_to_come), at(layout.patricians_to_come)
    for tile in range(box.province_kinds):
        out[provinces + tile] = state.province_supply[tile]
    for tile in range(box.patrician_kinds):
        out[patricians + tile] = state.patrician_supply[tile]


@inlined
def observe_player(state: AleaPosition, box: Box, seat: int, place: int, out: Array[float]) -> None:
    """What the observer, whose own place is 0, knows of one seat."""
    layout, player = box.layout, state.players[seat]
    estate = player.estate
    hand = at(layout.hand, place)
    for die in range(box.dice):
        out[hand + die] = die < player.hand
    out[at(layout.latrine) + place] = player.latrine / 4
    tokens, temple = at(layout.tokens, place), at(layout.temple, place)
    out[tokens], out[tokens + 1] = estate.tokens / 8, estate.tokens & 1
    out[temple] = player.temple_dice / 4
    out[temple + 1] = player.temple_sum / 12
    out[temple + 2] = seat == state.top_bidder
    out[temple + 3] = player.tiles_drawn / 4
    straight = faces_of(player.straight_low, player.straight_length)
    for face in range(1, FACES + 1):
        out[at(layout.straights, place) + face - 1] = straight >> face & 1
        out[at(layout.groups, place) + face - 1] = player.groups[face] / 2
    provinces, patricians = at(layout.provinces, place), at(layout.patricians, place)
    for colour in range(COLOURS + 1):
        out[provinces + colour] = estate.provinces[colour]
    for tile in range(box.patrician_kinds):
        out[patricians + tile] = state.patrician_owners[tile] == np.int8(1 + seat)
    housing = player.open_housing if place else player.housing
    out[at(layout.housing, place)] = housing.provinces / 4
    out[at(layout.housing, place) + 1] = (housing.provinces - housing.occupied) / 2
    out[at(layout.housing, place) + 2] = (2 * housing.provinces - housing.housed) / 4
    out[at(layout.housing, place) + 3] = housing.homeless_value / 4
    out[at(layout.fortuna_kept) + place] = estate.fortuna_tiles / 4
    out[at(layout.card_counts) + place] = player.card_count / 4


@inlined
def observe_cards(state: AleaPosition, box: Box, seat: int, out: Array[float]) -> None:
    layout = box.layout
    for kind in range(KINDS):
        out[at(layout.cards) + kind] = state.players[seat].estate.cards[kind]
    attended = 0
    for number in range(box.rounds):
        attended |= int(unseen_cards(state.sittings[number], seat) < CARDS_DRAWN) << number
    attended &= (1 << int(state.num_sittings)) - 1
    while attended:
        sitting = state.sittings[lowest_bit(attended)]
        attended &= attended - 1
        if is_choosing_card(sitting, seat):
            for index in range(sitting.picks, CARDS_DRAWN):
                out[at(layout.cards_offered, sitting.cards[index])] += 1
        elif seat == sitting.first and sitting.second != NOBODY:
            for index in range(1, CARDS_DRAWN):
                out[at(layout.cards_passed, place_of(box, sitting.second, seat) - 1, sitting.cards[index])] += 1 / 2
        else:
            for index in range(sitting.picks, CARDS_DRAWN):
                out[at(layout.cards_gone, sitting.cards[index])] += 1


@inlined
def observe(state: AleaPosition, box: Box, seat: int, out: Array[float]) -> None:
    observe_round(state, box, seat, out)
    observe_prizes(state, box, seat, out)
    observe_tiles(state, box, seat, out)
    observe_cards(state, box, seat, out)
    own_score = score(state, box, seat)
    for place in range(box.num_players):
        other = natural(seat_after(box, seat, place))
        observe_player(state, box, other, place, out)
        out[at(box.layout.scores, place)] = (open_score(state, other) - own_score) / 16 if place else own_score / 32
