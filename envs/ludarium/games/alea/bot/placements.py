"""What the heuristic takes the round to be worth after a placement.

Each bid, straight, group and die counts as its prize, times its chance of holding that against the dice still to come.
The deciding seat's count for it, and the others' against it.
"""

import math
from typing import Annotated

import numpy as np

from ludarium.authoring import (
    NOBODY,
    Array,
    Record,
    assign,
    at,
    kernel,
    lowest_bit,
    natural,
    scratch,
    seat_after,
    within,
)
from ludarium.games.alea.analysis.buildings import Buildings, copy_buildings, senate_room, try_action
from ludarium.games.alea.analysis.gains import Fortuna, Ranked, foresee_fortuna, insert_ranked
from ludarium.games.alea.bot.constants import Constants
from ludarium.games.alea.bot.picks import game_left, pick_value
from ludarium.games.alea.encoding.actions import dice_spent, group_of
from ludarium.games.alea.features.prizes import estimated_score
from ludarium.games.alea.rules.placing import (
    MAX_PLACEMENTS,
    NO_STRAIGHT,
    STRAIGHT_LENGTH,
    STRAIGHT_LOW,
    WORD,
    WORDS,
    Placements,
    group_strength,
    legal_placements,
    new_placements,
)
from ludarium.games.alea.rules.state import BY_FACE, FACES, MAX_COUNT, MAX_PLAYERS, AleaPosition, Box, Card

# Where a straight, by number, and a group, by strength, lie among the constants for each length and size.
STRAIGHT_HEIGHT = STRAIGHT_LENGTH - 1 + (STRAIGHT_LOW - 1) / (BY_FACE - STRAIGHT_LENGTH)
GROUP_HEIGHT = (np.arange(MAX_COUNT + 1)[:, None] - 1 + (np.arange(BY_FACE) - 1) / FACES).ravel()


class Rest(Record):
    """The rest of the round, if this turn spends a given number of dice."""

    known: bool
    spare_dice: int  # those left in hand that could add to an entry
    rival_dice: float  # those that the others will still place
    # The value of the dice left, and of each building with nothing added.
    hand: float
    temple: float
    senate: float
    castrum: float
    forum: float


class Turn(Record):
    """What stays the same for every placement of one turn, and what has been worked out so far."""

    constants: Constants
    later: float  # how much of the game is left
    token: float  # the value of one
    rivalry: Annotated[Array[float], MAX_PLAYERS]  # how much each seat's prizes count against this one
    buildings: Buildings
    trial: Buildings  # after the placement last tried
    provinces: Ranked
    patricians: Ranked
    fortuna: Fortuna
    rests: Annotated[Array[Rest], MAX_COUNT + 1]  # by dice spent
    valued: Placements
    values: Annotated[Array[float], MAX_PLACEMENTS]


new_turn = scratch(Turn)


@kernel
def begin_turn(state: AleaPosition, box: Box, constants: Constants, turn: Turn) -> int:
    """Fills a blank record, and returns the best placement for the dice just rolled."""
    assign(turn.constants, constants)
    copy_buildings(state, turn.buildings)
    foresee_fortuna(state, box, turn.fortuna)
    for tile in state.provinces.tiles[: state.provinces.count]:
        insert_ranked(turn.provinces, pick_value(state, box, constants, at(box.actions.province, tile)))
    for tile in state.patricians.tiles[: state.patricians.count]:
        insert_ranked(turn.patricians, pick_value(state, box, constants, at(box.actions.patrician, tile)))
    turn.later = game_left(state, box, constants)
    thrift = state.players[state.seat].estate.cards[Card.THRIFT]
    turn.token = constants.token + constants.token_later * turn.later + thrift / 3
    mean = 0.0
    for seat in range(box.num_players):
        mean += estimated_score(state, seat) / (box.num_players - 1) * (seat != state.seat)
    for seat in range(box.num_players):
        lead = constants.rival_lead * (estimated_score(state, seat) - mean) * (1 - turn.later)
        turn.rivalry[seat] = max(0.0, 1 + lead) / (box.num_players - 1)
    legal = new_placements()
    legal_placements(state, box, state.roll, legal)
    value_placements(state, box, turn, legal)
    return best_placement(turn, legal)


@kernel
def interpolate(values: Array[float], point: float) -> float:
    """The value at a point between two indexes, or at the nearer end. It is never negative."""
    point = min(max(point, 0.0), len(values) - 1)
    index = natural(int(point))
    return max(0.0, values[index] + (point - index) * (values[min(index + 1, len(values) - 1)] - values[index]))


@kernel
def hold_estimate(turn: Turn, room: int, overtakers: float) -> float:
    """The chance that at most `room` entries overtake one, when so many are expected to."""
    lead = room + 0.5 - overtakers
    variance = abs(turn.constants.doubt) * overtakers
    return 0.0 if room < 0 else 0.5 + 0.5 * lead / math.sqrt(lead * lead + variance + 1e-9)


@kernel
def tile_value(turn: Turn, tiles: Ranked, rank: int, overtakers: float) -> float:
    """That of the tile which will be left for an entry of this rank."""
    return interpolate(tiles.values[: tiles.count], (rank + overtakers) * turn.constants.slip)


@kernel
def temple_value(state: AleaPosition, turn: Turn, rest: Rest, dice: int, total: int) -> float:
    """A11, after a bid of so many more dice with this sum, or of none."""
    top = state.seat if dice else state.top_bidder
    if top == NOBODY:
        return 0.0
    constants, player = turn.constants, state.players[state.seat]
    size = state.players[top].temple_dice + dice
    mean_face = (state.players[top].temple_sum + total) / size
    threat = interpolate(constants.temple_threat, size - 1) * max(0.0, 1 + constants.temple_height * (3.5 - mean_face))
    holds = hold_estimate(turn, 0, rest.rival_dice * threat)
    best, second = turn.fortuna.best[min(dice, 1)], turn.fortuna.second[min(dice, 1)]
    value = constants.fortuna * (best + (second * holds if top == state.seat else 0.0))
    if dice or player.temple_dice:
        value += player.estate.cards[Card.PIETY] * (1 + holds * (top == state.seat and size > 1))
        value += constants.temple_growth * rest.spare_dice
    if top != state.seat and size > 1:
        value -= constants.rival_fortuna * turn.rivalry[top] * holds
    return value


@kernel
def senate_value(state: AleaPosition, box: Box, turn: Turn, rest: Rest, buildings: Buildings) -> float:
    """A12."""
    constants, value = turn.constants, 0.0
    for seat in range(box.num_players):
        number = buildings.straights[seat]
        room = senate_room(box, buildings, number)
        if (number == NO_STRAIGHT) | (room < 0) & (seat != state.seat):
            continue
        length = STRAIGHT_LENGTH[natural(number)]
        overtakers = rest.rival_dice * interpolate(constants.senate_threat, STRAIGHT_HEIGHT[natural(number)])
        holds = hold_estimate(turn, room, overtakers)
        if seat == state.seat:
            is_first = hold_estimate(turn, room + 1 - box.senate_winners, overtakers)
            value += holds * (constants.card + constants.card_later * turn.later) + constants.first_pick * is_first
            value += (1 - holds) * (length * turn.token + constants.senate_growth * rest.spare_dice)
        else:
            value -= holds * constants.rival_card * turn.rivalry[seat]
    return value


@kernel
def group_value(state: AleaPosition, turn: Turn, rest: Rest, owner: int, strength: int, rank: int) -> float:
    """A13."""
    room = turn.provinces.count - 1 - rank
    if room < 0 and owner != state.seat:
        return 0.0
    overtakers = rest.rival_dice * interpolate(turn.constants.castrum_threat, GROUP_HEIGHT[natural(strength)])
    holds = hold_estimate(turn, room, overtakers)
    if owner != state.seat:
        return -holds * turn.constants.rival_province * turn.rivalry[owner]
    otherwise = strength // BY_FACE * turn.token + turn.constants.castrum_growth * rest.spare_dice
    return holds * tile_value(turn, turn.provinces, rank, overtakers) + (1 - holds) * otherwise


@kernel
def castrum_value(state: AleaPosition, turn: Turn, rest: Rest, face: int, size: int) -> float:
    """With the seat's group of this face at this size or, for size 0, as it is."""
    castrum, made = turn.buildings.castrum, group_strength(face, size)
    replaced = group_strength(face, state.players[state.seat].groups[face]) if size else 0
    value, rank, ahead = 0.0, 0, 0
    for index in range(castrum.count):
        strength = castrum.strengths[index]
        if strength != replaced:
            value += group_value(state, turn, rest, castrum.owners[index], strength, rank + (made > strength))
            rank += 1
            ahead += strength > made
    return value + group_value(state, turn, rest, state.seat, made, ahead) if size else value


@kernel
def forum_value(state: AleaPosition, box: Box, turn: Turn, rest: Rest, buildings: Buildings) -> float:
    """A14, and a token for each own die that was pushed out."""
    forum, value = buildings.forum, turn.token * buildings.to_latrine
    for column in range(forum.count):
        overtakers = rest.rival_dice * max(0.0, turn.constants.forum_threat[forum.faces[column] - 1])
        holds = hold_estimate(turn, box.columns - 1 - column, overtakers)
        if forum.owners[column] == state.seat:
            value += holds * tile_value(turn, turn.patricians, column, overtakers) + (1 - holds) * turn.token
        else:
            value -= holds * turn.constants.rival_patrician * turn.rivalry[forum.owners[column]]
    return value


@kernel
def foresee_rest(state: AleaPosition, box: Box, turn: Turn, left: int, rest: Rest) -> None:
    """A10. How the round will go on, if this turn leaves so many dice in hand."""
    constants, fewest = turn.constants, box.dice
    for seat in range(box.num_players):
        if seat != state.seat:
            fewest = min(fewest, state.players[seat].hand)
    closing = state.closing or left == 0
    own_turns = 0.0 if closing else min(1 + (left - 1) * abs(constants.own_pace), fewest * abs(constants.rival_pace))
    rival_dice = 0.0
    owed_a_turn = box.equal_turns
    for steps in range(1, box.num_players):
        seat = seat_after(box, state.seat, steps)
        owed_a_turn &= seat != state.starter
        turns = 1.0 * owed_a_turn if closing else max(own_turns, 1.0)
        rival_dice += min(state.players[seat].hand, turns * abs(constants.dice_a_turn))
    usable = min(left, own_turns * abs(constants.dice_a_turn))
    hand = left * turn.token + usable * (constants.usable_die + constants.usable_squared * usable)
    ending = constants.last_die * (left == 0) + constants.lone_die * (left == 1)
    rest.hand = hand + (ending - constants.rival_die * rival_dice / (box.num_players - 1))
    rest.spare_dice, rest.rival_dice = min(left, 3), rival_dice
    rest.temple = temple_value(state, turn, rest, 0, 0)
    rest.senate = senate_value(state, box, turn, rest, turn.buildings)
    rest.castrum = castrum_value(state, turn, rest, 0, 0)
    rest.forum = forum_value(state, box, turn, rest, turn.buildings)
    rest.known = True


@kernel
def placement_value(state: AleaPosition, box: Box, turn: Turn, action: int) -> float:
    """The round's value after a placement. It does not depend on the roll."""
    spans, spent = box.actions, dice_spent(state, box, action)
    rest = turn.rests[spent]
    if not rest.known:
        foresee_rest(state, box, turn, state.players[state.seat].hand - spent, rest)
    temple, senate, castrum, forum = rest.temple, rest.senate, rest.castrum, rest.forum
    if within(spans.temple, action):
        temple = temple_value(state, turn, rest, spent, action - spans.temple.start + 1)
    elif within(spans.castrum, action):
        face, size = group_of(box, action)
        castrum = castrum_value(state, turn, rest, face, size)
    elif within(spans.latrine, action):
        forum += turn.token
    else:
        try_action(state, box, action, turn.buildings, turn.trial)
        if within(spans.senate, action):
            senate = senate_value(state, box, turn, rest, turn.trial)
        else:
            forum = forum_value(state, box, turn, rest, turn.trial)
    return rest.hand + temple + senate + castrum + forum


@kernel
def value_placements(state: AleaPosition, box: Box, turn: Turn, placements: Placements) -> None:
    for word in range(WORDS):
        actions = placements.words[word] & ~turn.valued.words[word]
        turn.valued.words[word] |= actions
        while actions:
            action = word * WORD + lowest_bit(actions)
            actions &= actions - 1
            turn.values[action] = placement_value(state, box, turn, action)


@kernel
def best_placement(turn: Turn, placements: Placements) -> int:
    """The first of the most valuable. All must have been valued."""
    best, most = -1, -math.inf
    for word in range(WORDS):
        actions = placements.words[word]
        while actions:
            action = word * WORD + lowest_bit(actions)
            actions &= actions - 1
            is_better = (turn.values[action] > most) | (best < 0)
            best += is_better * (action - best)
            most = max(most, turn.values[action])
    return best
