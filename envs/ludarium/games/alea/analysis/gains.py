"""What one more tile or card would add to an estate."""

from typing import Annotated

from ludarium.authoring import Array, Record, assign, kernel, scratch, within
from ludarium.games.alea.rules.awards import (
    add_patrician,
    add_province,
)
from ludarium.games.alea.rules.hidden import fortuna_unseen
from ludarium.games.alea.rules.scoring import new_estate, new_housing, points_without_tokens, token_points
from ludarium.games.alea.rules.state import MAX_COUNT, AleaPosition, Box, Estate, Housing


class Gain(Record):
    """What one more tile or card changes."""

    points: int
    beds: int
    homeless: int


class Worths(Record):
    """A number for each tile of an offer, from the highest down."""

    count: int
    values: Annotated[Array[float], MAX_COUNT]


new_gain, new_worths = scratch(Gain), scratch(Worths)


@kernel
def insert_worth(worths: Worths, value: float) -> None:
    index = worths.count
    while index and worths.values[index - 1] < value:
        worths.values[index] = worths.values[index - 1]
        index -= 1
    worths.values[index] = value
    worths.count += 1


@kernel
def total_points(estate: Estate, box: Box, housing: Housing) -> int:
    return points_without_tokens(estate, box, housing) + token_points(estate)


@kernel
def measure_pick(estate: Estate, box: Box, action: int, points: int, housing: Housing, gain: Gain) -> None:
    """What a pick does for an estate that now has these points and this housing."""
    after, rehoused = new_estate(), new_housing()
    assign(after, estate)
    if within(box.actions.card, action):
        after.cards[action - box.actions.card.start] += 1
    elif within(box.actions.province, action):
        add_province(after, box, action - box.actions.province.start)
    else:
        add_patrician(after, box, action - box.actions.patrician.start)
    gain.points = total_points(after, box, rehoused) - points
    gain.beds = 2 * (rehoused.provinces - housing.provinces) - (rehoused.housed - housing.housed)
    gain.homeless = rehoused.homeless_value - housing.homeless_value


@kernel
def rival_points(state: AleaPosition, box: Box, action: int) -> int:
    """The most that a tile would give another seat, as far as that shows."""
    most, openly, gain, unused = 0, new_estate(), new_gain(), new_housing()
    for seat in range(box.num_players):
        if seat != state.seat:
            assign(openly, state.players[seat].estate)
            openly.cards.fill(0)
            measure_pick(openly, box, action, state.players[seat].open_points + token_points(openly), unused, gain)
            most = max(most, gain.points)
    return most


@kernel
def expected_fortuna(state: AleaPosition, box: Box, draws: int) -> tuple[float, float]:
    """The deciding seat's best and second best tile after so many more draws, on average (with replacement)."""
    unseen = 0
    for kind in range(box.fortuna_kinds):
        unseen += fortuna_unseen(state, box, state.seat, kind)
    best = second = 0.0
    held = as_good = 0
    for kind in range(box.fortuna_kinds - 1, -1, -1):
        held += int(state.players[state.seat].drawn[kind])
        as_good += fortuna_unseen(state, box, state.seat, kind)
        chance, none, one = as_good / max(unseen, 1), 1.0, 0.0
        for _ in range(draws):
            none, one = none * (1 - chance), one * (1 - chance) + none * chance
        rise = box.fortuna_value[kind] - (box.fortuna_value[kind - 1] if kind else 0)
        best += rise * (1.0 if held else 1 - none)
        second += rise * (1.0 if held > 1 else 1 - none if held else 1 - none - one)
    return best, second
