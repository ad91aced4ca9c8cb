"""The tiles that each seat would take if the round ended now.

Each takes the tile that adds most points at once, and of those the most valuable. The deciding seat knows its own
Senate cards, and none of the others'.
"""

from typing import Annotated

from ludarium.authoring import Array, Record, assign, at, kernel, scratch, within
from ludarium.games.alea.analysis.buildings import Buildings, Castrum
from ludarium.games.alea.analysis.gains import Ranked, gain_from_pick, insert_ranked
from ludarium.games.alea.rules.awards import add_patrician, add_province
from ludarium.games.alea.rules.scoring import ABOVE_ANY_VALUE, best_values, count_of
from ludarium.games.alea.rules.state import GREY, MAN, MAX_COUNT, MAX_PLAYERS, WOMAN, AleaPosition, Box, Estate, Forum

ByTile = Annotated[Array[int], MAX_COUNT]


class Forecast(Record):
    # The points that each face-up tile would give the deciding seat, as its only pick.
    ranked_provinces: Ranked
    ranked_patricians: Ranked
    # By place in the offer: the part of those points that comes from its cards and grey provinces.
    province_bonus: ByTile
    patrician_bonus: ByTile
    sorts: ByTile  # of the patricians: colour x 2 + sex
    # The outcome: the points of the tile taken, by rank in the Castrum and column in the Forum; and all estates.
    provinces: ByTile
    patricians: ByTile
    estates: Annotated[Array[Estate], MAX_PLAYERS]


new_forecast = scratch(Forecast)


@kernel
def province_points(estate: Estate, box: Box, tile: int) -> int:
    """What a province adds by A17, were there no cards and no other grey one. A grey one adds its value less 1."""
    colour, points = box.province_colour[tile], box.province_value[tile] - 1
    if colour == GREY:
        return points
    homes = estate.provinces[colour]
    men, women = estate.patricians[2 * colour + MAN], estate.patricians[2 * colour + WOMAN]
    for ranks in (men, women):
        if count_of(ranks) > homes:
            points += best_values(box, ranks, homes + 1) - best_values(box, ranks, homes)
    return points + (count_of(men) + count_of(women) > homes)


@kernel
def patrician_points(estate: Estate, box: Box, sort: int, rank: int) -> int:
    """Likewise for a patrician. `sort` is colour x 2 + sex."""
    homes, held = estate.provinces[sort >> 1], estate.patricians[sort]
    if homes == 0:
        return 0
    if count_of(held) < homes:
        return box.patrician_value[rank] + (count_of(held) + count_of(estate.patricians[sort ^ 1]) < homes)
    return best_values(box, held | 1 << rank, homes) - best_values(box, held, homes)


@kernel
def score_offers(state: AleaPosition, box: Box, out: Forecast) -> None:
    """The part of a forecast that is the same for every action."""
    estate = state.players[state.seat].estate
    for index in range(state.provinces.count):
        tile = state.provinces.tiles[index]
        points = gain_from_pick(state, box, at(box.actions.province, tile))[0]
        insert_ranked(out.ranked_provinces, points)
        out.province_bonus[index] = points - province_points(estate, box, tile)
    for index in range(state.patricians.count):
        tile = state.patricians.tiles[index]
        points = gain_from_pick(state, box, at(box.actions.patrician, tile))[0]
        insert_ranked(out.ranked_patricians, points)
        out.sorts[index], rank = divmod(tile, box.patrician_ranks)
        out.patrician_bonus[index] = points - patrician_points(estate, box, out.sorts[index], rank)


@kernel
def share_provinces(state: AleaPosition, box: Box, castrum: Castrum, first: int, out: Forecast) -> None:
    """A13. The best group takes the tile `first`, unless that is -1."""
    offer, gone = state.provinces, 0
    for rank in range(min(castrum.count, offer.count)):
        owner = castrum.owners[rank]
        best, most = 0, -ABOVE_ANY_VALUE
        for index in range(offer.count):
            tile = offer.tiles[index]
            if not gone >> index & 1 and (rank > 0 or first < 0 or first == tile):
                points = province_points(out.estates[owner], box, tile)
                points += out.province_bonus[index] * (owner == state.seat)
                if points > most:
                    best, most = index, points
        gone |= 1 << best
        out.provinces[rank] = most
        add_province(out.estates[owner], box, offer.tiles[best])


@kernel
def share_patricians(state: AleaPosition, box: Box, forum: Forum, first: int, out: Forecast) -> None:
    """A14. The leftmost die takes the tile `first`, unless that is -1."""
    offer, gone = state.patricians, 0
    for column in range(min(forum.count, offer.count)):
        owner = forum.owners[column]
        best, most, highest = 0, -ABOVE_ANY_VALUE, 0
        for index in range(offer.count):
            tile = offer.tiles[index]
            if not gone >> index & 1 and (column > 0 or first < 0 or first == tile):
                rank = tile - out.sorts[index] * box.patrician_ranks
                points = patrician_points(out.estates[owner], box, out.sorts[index], rank)
                points += out.patrician_bonus[index] * (owner == state.seat)
                if points > most or (points == most and rank > highest):
                    best, most, highest = index, points, rank
        gone |= 1 << best
        out.patricians[column] = most
        add_patrician(out.estates[owner], box, offer.tiles[best])


@kernel
def forecast_round(state: AleaPosition, box: Box, action: int, after: Buildings, out: Forecast) -> None:
    """The outcome of an action that leaves the buildings so. `score_offers` comes first."""
    actions = box.actions
    for seat in range(box.num_players):
        assign(out.estates[seat], state.players[seat].estate)
    province = action - actions.province.start if within(actions.province, action) else -1
    patrician = action - actions.patrician.start if within(actions.patrician, action) else -1
    share_provinces(state, box, after.castrum, province, out)
    share_patricians(state, box, after.forum, patrician, out)
    if within(actions.card, action):
        out.estates[state.seat].cards[action - actions.card.start] += 1
