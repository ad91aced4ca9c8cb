"""What one seat knows, as numbers. `spaces.py` says what each block means."""

from typing import Annotated

from ludarium.authoring import NOBODY, OVER, Array, Record, at, kernel, place_of, scratch, seat_after
from ludarium.games.alea.awards import group_strength, straight_rank
from ludarium.games.alea.knowledge import fortuna_unseen, is_choosing_card, tiles_drawn, unseen_cards
from ludarium.games.alea.scoring import open_score, score
from ludarium.games.alea.spaces import ROUNDS_SHOWN
from ludarium.games.alea.state import BY_FACE, CARDS_DRAWN, COLOURS, KINDS, MAX_PLAYERS, Box, Table


class Ranking(Record):
    """The Castrum's groups from the best down."""

    count: int
    strengths: Annotated[Array[int], MAX_PLAYERS * BY_FACE]
    owners: Annotated[Array[int], MAX_PLAYERS * BY_FACE]


new_ranking = scratch(Ranking)


@kernel
def rank_groups(state: Table, box: Box, ranking: Ranking) -> None:
    for seat in range(box.num_players):
        for face in range(1, BY_FACE):
            if state.players[seat].groups[face]:
                strength, index = group_strength(face, state.players[seat].groups[face]), ranking.count
                while index and ranking.strengths[index - 1] < strength:
                    ranking.strengths[index] = ranking.strengths[index - 1]
                    ranking.owners[index] = ranking.owners[index - 1]
                    index -= 1
                ranking.strengths[index], ranking.owners[index] = strength, seat
                ranking.count += 1


@kernel
def observe_round(state: Table, box: Box, seat: int, out: Array[float]) -> None:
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
    for face in range(1, BY_FACE):
        out[at(layout.roll, face - 1)] = state.roll[face] / 2
        out[at(layout.marked, face - 1)] = state.marked[face] / 2
    for column in range(state.forum.count):
        place = place_of(box, state.forum.owners[column], seat)
        out[at(layout.forum_faces, column)] = state.forum.faces[column] / 6
        out[at(layout.forum_owners, column, place)] = 1
        out[at(layout.prizes, place, 2)] += 1 / 2
    ranking = new_ranking()
    rank_groups(state, box, ranking)
    for index in range(min(ranking.count, state.provinces.count)):
        out[at(layout.prizes, place_of(box, ranking.owners[index], seat), 1)] += 1 / 2


@kernel
def observe_tiles(state: Table, box: Box, seat: int, out: Array[float]) -> None:
    layout = box.layout
    for kind in range(box.fortuna_kinds):
        out[at(layout.fortuna_drawn, kind)] = state.players[seat].drawn[kind] / 2
        out[at(layout.fortuna_unseen, kind)] = fortuna_unseen(state, box, seat, kind) / 16
    for index in range(state.provinces.count):
        out[at(layout.provinces_offered, state.provinces.tiles[index])] += 1
        out[at(layout.offer_values, 0)] += box.province_value[state.provinces.tiles[index]] / 8
    for index in range(state.patricians.count):
        out[at(layout.patricians_offered, state.patricians.tiles[index])] = 1
        out[at(layout.offer_values, 1)] += box.patrician_value[state.patricians.tiles[index] % box.patrician_ranks] / 8
    provinces, patricians = out[layout.provinces_to_come.start :], out[layout.patricians_to_come.start :]
    for tile in range(box.province_kinds):
        provinces[tile] = state.province_supply[tile]
    for tile in range(box.patrician_kinds):
        patricians[tile] = state.patrician_supply[tile]


@kernel
def observe_player(state: Table, box: Box, seat: int, place: int, out: Array[float]) -> None:
    """What the observer, whose own place is 0, knows of one seat."""
    layout, player = box.layout, state.players[seat]
    estate = player.estate
    hand = out[at(layout.hand, place) :]
    for die in range(box.dice):
        hand[die] = die < player.hand
    out[at(layout.latrine, place)] = player.latrine / 4
    out[at(layout.tokens, place, 0)], out[at(layout.tokens, place, 1)] = estate.tokens / 8, estate.tokens & 1
    if player.temple_dice:
        out[at(layout.temple, place, 0)] = player.temple_dice / 4
        out[at(layout.temple, place, 1)] = player.temple_sum / 12
        out[at(layout.temple, place, 2)] = seat == state.top_bidder
        out[at(layout.temple, place, 3)] = tiles_drawn(state, box, seat) / 4
    if player.straight_length:
        for face in range(player.straight_low, player.straight_low + player.straight_length):
            out[at(layout.straights, place, face - 1)] = 1
        rank = straight_rank(state, box, player.straight_low, player.straight_length)
        out[at(layout.prizes, place, 0)] = rank < box.senate_winners
    groups, provinces = out[at(layout.groups, place) :], out[at(layout.provinces, place) :]
    for face in range(1, BY_FACE):
        groups[face - 1] = player.groups[face] / 2
    for colour in range(COLOURS + 1):
        provinces[colour] = estate.provinces[colour]
    patricians = out[at(layout.patricians, place) :]
    for rank in range(box.patrician_ranks):
        for sort in range(COLOURS * 2):
            patricians[sort * box.patrician_ranks + rank] = estate.patricians[sort] >> rank & 1
    housing = player.open_housing if place else player.housing
    out[at(layout.housing, place, 0)] = housing.provinces / 4
    out[at(layout.housing, place, 1)] = (housing.provinces - housing.occupied) / 2
    out[at(layout.housing, place, 2)] = (2 * housing.provinces - housing.housed) / 4
    out[at(layout.housing, place, 3)] = housing.homeless_value / 4
    out[at(layout.fortuna_kept, place)] = estate.fortuna_tiles / 4
    out[at(layout.card_counts, place)] = player.card_count / 4


@kernel
def observe_cards(state: Table, box: Box, seat: int, out: Array[float]) -> None:
    layout = box.layout
    for kind in range(KINDS):
        out[at(layout.cards, kind)] = state.players[seat].estate.cards[kind]
    for number in range(state.num_sittings):
        sitting = state.sittings[number]
        if unseen_cards(sitting, seat) == CARDS_DRAWN:
            continue
        if is_choosing_card(sitting, seat):
            for index in range(sitting.picks, CARDS_DRAWN):
                out[at(layout.cards_offered, sitting.cards[index])] += 1
        elif seat == sitting.first and sitting.second != NOBODY:
            for index in range(1, CARDS_DRAWN):
                out[at(layout.cards_passed, place_of(box, sitting.second, seat) - 1, sitting.cards[index])] += 1 / 2
        else:
            for index in range(sitting.picks, CARDS_DRAWN):
                out[at(layout.cards_gone, sitting.cards[index])] += 1


@kernel
def observe(state: Table, box: Box, seat: int, out: Array[float]) -> None:
    observe_round(state, box, seat, out)
    observe_tiles(state, box, seat, out)
    observe_cards(state, box, seat, out)
    own_score = score(state, box, seat)
    for place in range(box.num_players):
        other = seat_after(box, seat, place)
        observe_player(state, box, other, place, out)
        out[at(box.layout.scores, place)] = (open_score(state, other) - own_score) / 16 if place else own_score / 32
