"""What one more tile or card would add to a seat's score. To take one is a "pick"."""

from typing import Annotated

import numpy as np

from ludarium.authoring import Array, Record, assign, kernel, natural, within
from ludarium.games.alea.rules.hidden import fortuna_unseen
from ludarium.games.alea.rules.placing import temple_dice_needed
from ludarium.games.alea.rules.scoring import (
    add_patrician,
    add_province,
    new_estate,
    new_housing,
    points_without_cards,
    points_without_tokens,
    token_points,
)
from ludarium.games.alea.rules.state import MAX_COUNT, AleaPosition, Box, Estate

Double = Annotated[float, np.float64]


class Ranked(Record):
    """A number for each face-up tile of one sort, from the highest down."""

    count: int
    values: Annotated[Array[float], MAX_COUNT]


class Fortuna(Record):
    """The deciding seat's best and second best tile on average: as things are, and after a bid."""

    best: Annotated[Array[Double], 2]
    second: Annotated[Array[Double], 2]


@kernel
def insert_ranked(ranked: Ranked, value: float) -> None:
    for index in range(ranked.count):
        ranked.values[index], value = max(ranked.values[index], value), min(ranked.values[index], value)
    ranked.values[ranked.count] = value
    ranked.count += 1


@kernel
def add_pick(estate: Estate, box: Box, action: int, out: Estate) -> None:
    assign(out, estate)
    if within(box.actions.card, action):
        out.cards[action - box.actions.card.start] += 1
    elif within(box.actions.province, action):
        add_province(out, box, action - box.actions.province.start)
    else:
        add_patrician(out, box, action - box.actions.patrician.start)


@kernel
def gain_from_estate(state: AleaPosition, box: Box, estate: Estate) -> tuple[int, int, int]:
    """The change in the deciding seat's points, empty beds and value without a home, were this its estate."""
    player = state.players[natural(state.seat)]
    now, after = player.housing, new_housing()
    points = points_without_tokens(estate, box, after) - player.points
    points += token_points(estate) - token_points(player.estate)
    beds = 2 * (after.provinces - now.provinces) - (after.housed - now.housed)
    return points, beds, after.homeless_value - now.homeless_value


@kernel
def gain_from_pick(state: AleaPosition, box: Box, action: int) -> tuple[int, int, int]:
    estate = new_estate()
    add_pick(state.players[state.seat].estate, box, action, estate)
    return gain_from_estate(state, box, estate)


@kernel
def rival_points(state: AleaPosition, box: Box, action: int) -> int:
    """The most that a tile would give another seat, leaving out their Senate cards, which are secret."""
    most, estate = 0, new_estate()
    for seat in range(box.num_players):
        if seat != state.seat:
            add_pick(state.players[seat].estate, box, action, estate)
            most = max(most, points_without_cards(estate, box, new_housing()) - state.players[seat].open_points)
    return most


@kernel
def foresee_fortuna(state: AleaPosition, box: Box, out: Fortuna) -> None:
    """A11, into a blank record. A bid's draws are taken to be with replacement.

    Each step up in value counts by the chance to hold one tile, or two, that are at least so high.
    """
    seat, draws = natural(state.seat), temple_dice_needed(state, state.seat)
    unseen = held = as_good = 0
    for kind in range(box.fortuna_kinds):
        unseen += state.fortuna_supply[kind]
    for other in range(box.num_players):
        unseen += state.players[other].tiles_drawn * (other != seat)
    for kind in range(box.fortuna_kinds - 1, -1, -1):
        held += int(state.players[seat].drawn[kind])
        as_good += fortuna_unseen(state, seat, kind)
        chance = as_good / max(unseen, 1)
        none, one = 1.0, 0.0  # the chances to draw no such tile, and exactly one
        for _ in range(draws):
            none, one = none * (1 - chance), one * (1 - chance) + none * chance
        rise = box.fortuna_value[kind] - (box.fortuna_value[kind - 1] if kind else 0)
        out.best[0] += rise * (held > 0)
        out.second[0] += rise * (held > 1)
        out.best[1] += rise * (1.0 if held else 1 - none)
        out.second[1] += rise * (1.0 if held > 1 else 1 - none if held else 1 - none - one)
