"""The tiles that each seat would take if the round ended now, for the action features.

Each takes the tile that adds most points at once, and of those the most valuable. The deciding seat knows its own
Senate cards, and none of the others'.
"""

from typing import Annotated

from ludarium.authoring import Array, Record, assign, kernel, scratch
from ludarium.games.alea.rules.awards import Ranking, add_patrician, add_province
from ludarium.games.alea.rules.scoring import ABOVE_ANY_VALUE, best_values, count_of
from ludarium.games.alea.rules.state import GREY, MAN, MAX_COUNT, MAX_PLAYERS, WOMAN, AleaPosition, Box, Estate, Forum


class Extras(Record):
    """By a tile's place in its offer: what it gives the deciding seat beyond the points of its own colour."""

    provinces: Annotated[Array[int], MAX_COUNT]
    patricians: Annotated[Array[int], MAX_COUNT]
    sorts: Annotated[Array[int], MAX_COUNT]  # of the patricians: colour x 2 + sex


class Draft(Record):
    """The points of the tiles taken, by rank in the Castrum and column in the Forum; the deciding seat's estate."""

    provinces: Annotated[Array[int], MAX_COUNT]
    patricians: Annotated[Array[int], MAX_COUNT]
    estate: Estate


class Estates(Record):
    of: Annotated[Array[Estate], MAX_PLAYERS]


new_extras, new_draft, new_estates = scratch(Extras), scratch(Draft), scratch(Estates)


@kernel
def province_points(estate: Estate, box: Box, tile: int) -> int:
    """What a province adds by A17, were there no cards and no other grey one. A grey one adds its value less 1."""
    colour, points = box.province_colour[tile], box.province_value[tile] - 1
    if colour == GREY:
        return points
    homes, men, women = (
        estate.provinces[colour],
        estate.patricians[2 * colour + MAN],
        estate.patricians[2 * colour + WOMAN],
    )
    if count_of(men) > homes:
        points += best_values(box, men, homes + 1) - best_values(box, men, homes)
    if count_of(women) > homes:
        points += best_values(box, women, homes + 1) - best_values(box, women, homes)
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
def draft_provinces(
    state: AleaPosition, box: Box, ranking: Ranking, extras: Extras, first: int, estates: Estates, out: Draft
) -> None:
    offer, gone = state.provinces, 0
    for rank in range(min(ranking.count, offer.count)):
        owner, best, most = ranking.owners[rank], 0, -ABOVE_ANY_VALUE
        for index in range(offer.count):
            tile = offer.tiles[index]
            if not gone >> index & 1 and (rank > 0 or first < 0 or first == tile):
                points = province_points(estates.of[owner], box, tile) + extras.provinces[index] * (owner == state.seat)
                if points > most:
                    best, most = index, points
        gone |= 1 << best
        out.provinces[rank] = most
        add_province(estates.of[owner], box, offer.tiles[best])


@kernel
def draft_patricians(
    state: AleaPosition, box: Box, forum: Forum, extras: Extras, first: int, estates: Estates, out: Draft
) -> None:
    offer, gone = state.patricians, 0
    for column in range(min(forum.count, offer.count)):
        owner, best, most, highest = forum.owners[column], 0, -ABOVE_ANY_VALUE, 0
        for index in range(offer.count):
            tile = offer.tiles[index]
            if not gone >> index & 1 and (column > 0 or first < 0 or first == tile):
                sort, rank = extras.sorts[index], tile - extras.sorts[index] * box.patrician_ranks
                points = patrician_points(estates.of[owner], box, sort, rank)
                points += extras.patricians[index] * (owner == state.seat)
                if points > most or (points == most and rank > highest):
                    best, most, highest = index, points, rank
        gone |= 1 << best
        out.patricians[column] = most
        add_patrician(estates.of[owner], box, offer.tiles[best])


@kernel
def draft_tiles(
    state: AleaPosition,
    box: Box,
    ranking: Ranking,
    forum: Forum,
    extras: Extras,
    province: int,
    patrician: int,
    out: Draft,
) -> None:
    """The first to pick in each building takes the tile that is given for it, unless that is -1."""
    estates = new_estates()
    for seat in range(box.num_players):
        assign(estates.of[seat], state.players[seat].estate)
    draft_provinces(state, box, ranking, extras, province, estates, out)
    draft_patricians(state, box, forum, extras, patrician, estates, out)
    assign(out.estate, estates.of[state.seat])
