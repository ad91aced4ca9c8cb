"""The tiles that each seat would take if the round ended now.

Each takes the tile that adds most points at once, and of those the most valuable. The deciding seat knows its own
Senate cards, and none of the others'.
"""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, Span, assign, at, inlined, kernel, lowest_bit, natural, within
from ludarium.games.alea.analysis.buildings import Buildings
from ludarium.games.alea.analysis.gains import Ranked, gain_from_estate, gain_from_pick, insert_ranked
from ludarium.games.alea.rules.awards import place_in_offer
from ludarium.games.alea.rules.scoring import (
    ABOVE_ANY_VALUE,
    add_patrician,
    add_province,
    patrician_effect,
    province_effect,
)
from ludarium.games.alea.rules.state import (
    GREY,
    MAX_COUNT,
    MAX_PLAYERS,
    AleaPosition,
    Box,
    Card,
    Castrum,
    Estate,
    Forum,
    Offer,
    Phase,
    Short,
)

ByTile = Annotated[Array[Short], MAX_COUNT]
OUTCOMES_KEPT = 13
LAST_PLACE = 15  # a place in an offer fits in four bits, as does a rank


class Outcome(Record):
    order: Annotated[int, np.int64]  # all that it depends on: the `picking_order`, or the action if that is a pick
    # The points of the tile taken, by rank in the Castrum and by column in the Forum.
    provinces: ByTile
    patricians: ByTile
    # What the deciding seat gains in all.
    points: int
    beds: int
    homeless: int


class Forecast(Record):
    # For placing: the points that each face-up tile would give the deciding seat, as its only pick.
    ranked_provinces: Ranked
    ranked_patricians: Ranked
    # By place in the offer: the part of those points that comes from its cards and grey provinces.
    province_bonus: ByTile
    patrician_bonus: ByTile
    outcomes: Annotated[Array[Outcome], OUTCOMES_KEPT]  # many actions share one
    estates: Annotated[Array[Estate], MAX_PLAYERS]  # the others' get their tiles, but not their tallies


@inlined
def province_points(estate: Estate, box: Box, tile: int) -> int:
    """What a province adds by A17, were there no cards and no other grey one. A grey one adds its value less 1."""
    colour, points = natural(box.province_colour[tile]), box.province_value[tile] - 1
    if colour == GREY:
        return points
    _, value, occupied = province_effect(estate, box, colour, estate.provinces[colour])
    return points + value + occupied


@inlined
def patrician_points(estate: Estate, box: Box, tile: int) -> int:
    """Likewise for a patrician."""
    _, value, occupied = patrician_effect(estate, box, tile)
    return value + occupied


@kernel
def score_offers(state: AleaPosition, box: Box, out: Forecast) -> None:
    """The part of a forecast that is the same for every action."""
    estate = state.players[state.seat].estate
    cards = estate.cards
    any_bonus = estate.provinces[GREY] | cards[Card.COLONY] | cards[Card.MANDATE_MEN] | cards[Card.MANDATE_WOMEN]
    province_bonus = any_bonus | cards[Card.CONQUEST] | cards[Card.EXPANSE] | cards[Card.STRONGHOLD]
    patrician_bonus = any_bonus | cards[Card.CENSUS] | cards[Card.DYNASTY] | cards[Card.MARRIAGE]
    for index in range(state.provinces.count):
        tile = natural(state.provinces.tiles[index])
        points = province_points(estate, box, tile)
        if province_bonus or box.province_colour[tile] == GREY:
            out.province_bonus[index] = gain_from_pick(state, box, at(box.actions.province, tile))[0] - points
        if state.phase == Phase.PLACE:
            insert_ranked(out.ranked_provinces, float(points + out.province_bonus[index]))
    for index in range(state.patricians.count):
        tile = natural(state.patricians.tiles[index])
        points = patrician_points(estate, box, tile)
        if patrician_bonus:
            out.patrician_bonus[index] = gain_from_pick(state, box, at(box.actions.patrician, tile))[0] - points
        if state.phase == Phase.PLACE:
            insert_ranked(out.ranked_patricians, float(points + out.patrician_bonus[index]))


@kernel
def first_choices(offer: Offer, span: Span, action: int) -> int:
    """One bit for each place in the offer that the first to pick may take. If the action picks one, it is that."""
    return 1 << place_in_offer(offer, action - span.start) if within(span, action) else (1 << offer.count) - 1


@kernel
def share_provinces(
    state: AleaPosition, box: Box, action: int, castrum: Castrum, forecast: Forecast, out: ByTile
) -> None:
    """A13. Of equal tiles, each takes the first."""
    offer = state.provinces
    left, choices = (1 << offer.count) - 1, first_choices(offer, box.actions.province, action)
    for rank in range(min(castrum.count, offer.count)):
        owner = natural(castrum.owners[rank])
        estate, best = forecast.estates[owner], -ABOVE_ANY_VALUE << 4
        while choices:
            index = lowest_bit(choices)
            choices &= choices - 1
            points = province_points(estate, box, natural(offer.tiles[index]))
            points += forecast.province_bonus[index] * (owner == state.seat)
            best = max(best, int(points) << 4 | LAST_PLACE - index)
        out[rank], index = best >> 4, ~best & LAST_PLACE
        left = choices = left ^ 1 << index
        tile = natural(offer.tiles[index])
        if owner == state.seat:
            add_province(estate, box, tile)
        else:
            estate.provinces[natural(box.province_colour[tile])] += 1


@kernel
def share_patricians(state: AleaPosition, box: Box, action: int, forum: Forum, forecast: Forecast, out: ByTile) -> None:
    """A14. Likewise."""
    offer = state.patricians
    left, choices = (1 << offer.count) - 1, first_choices(offer, box.actions.patrician, action)
    for column in range(min(forum.count, offer.count)):
        owner = natural(forum.owners[column])
        estate, best = forecast.estates[owner], -ABOVE_ANY_VALUE << 8
        while choices:
            index = lowest_bit(choices)
            choices &= choices - 1
            tile = natural(offer.tiles[index])
            points = patrician_points(estate, box, tile) + forecast.patrician_bonus[index] * (owner == state.seat)
            best = max(best, int(points) << 8 | int(box.patrician_rank[tile]) << 4 | LAST_PLACE - index)
        out[column], index = best >> 8, ~best & LAST_PLACE
        left = choices = left ^ 1 << index
        tile = natural(offer.tiles[index])
        if owner == state.seat:
            add_patrician(estate, box, tile)
        else:
            estate.patricians[natural(box.patrician_sort[tile])] |= 1 << box.patrician_rank[tile]


@kernel
def picking_order(state: AleaPosition, after: Buildings) -> int:
    """The seats that will take the provinces and the patricians, as the octal digits of a number above 0."""
    order = 1
    for rank in range(min(after.castrum.count, state.provinces.count)):
        order = order << 3 | int(after.castrum.owners[rank])
    order = order << 3 | MAX_PLAYERS
    for column in range(after.forum.count):
        order = order << 3 | int(after.forum.owners[column])
    return order


@kernel
def forecast_round(state: AleaPosition, box: Box, action: int, after: Buildings, forecast: Forecast) -> int:
    """The index of the outcome of an action that leaves the buildings so. `score_offers` comes first."""
    order = action if action >= box.actions.card.start else picking_order(state, after)
    slot = natural(order) % OUTCOMES_KEPT
    outcome, own = forecast.outcomes[slot], forecast.estates[state.seat]
    if outcome.order != order:
        outcome.order = order
        for seat in range(MAX_PLAYERS):
            assign(forecast.estates[seat], state.players[seat].estate)
        share_provinces(state, box, action, after.castrum, forecast, outcome.provinces)
        share_patricians(state, box, action, after.forum, forecast, outcome.patricians)
        if within(box.actions.card, action):
            own.cards[action - box.actions.card.start] += 1
        outcome.points, outcome.beds, outcome.homeless = gain_from_estate(state, box, own)
    return slot
