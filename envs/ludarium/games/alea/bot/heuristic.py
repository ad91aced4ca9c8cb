"""The heuristic. It plays the placement after which the round looks best, and re-rolls when that promises more.

A round's look is the worth of each entry in a building, times its chance of holding its prize against the dice still
to come, for this seat and against the others. `bot.json` holds the constants, which were tuned in self-play.
"""

import math
from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, Stream, assign, at, below, kernel, scratch, seat_after, within
from ludarium.games.alea.analysis.gains import (
    Worths,
    expected_fortuna,
    insert_worth,
    measure_pick,
    new_gain,
    rival_points,
    total_points,
)
from ludarium.games.alea.rules.awards import Ranking, group_strength, rank_groups
from ludarium.games.alea.rules.placing import (
    FORUM_HIGH,
    FORUM_LOW,
    STRAIGHT_LENGTH,
    STRAIGHT_LOW,
    dice_spent,
    group_of,
    insert_die,
    legal_placements,
    straight_number,
)
from ludarium.games.alea.rules.scoring import new_housing, open_score
from ludarium.games.alea.rules.state import (
    BY_FACE,
    FACES,
    GREY,
    KINDS,
    MAX_COUNT,
    MAX_PLAYERS,
    AleaPosition,
    Box,
    Card,
    Forum,
    Housing,
    Phase,
)

MAX_PLACEMENTS = 2 * FACES * MAX_COUNT + len(STRAIGHT_LOW) + len(FORUM_HIGH) + 1
REROLL_SAMPLES = 16


class Constants(Record):
    """Worths are in points. "Later" ones are scaled by how much of the game is left."""

    horizon: float
    province: float
    province_later: float
    same_colour_later: float
    grey_later: float
    patricians_in_sight: float
    patrician: float
    patrician_later: float
    provinces_in_sight: float
    bed_later: float
    homeless_later: float
    denial: float
    cards_later: Annotated[Array[float], KINDS]
    card: float
    card_later: float
    first_pick: float
    fortuna: float
    token: float
    token_later: float
    # The dice still to come.
    own_pace: float
    rival_pace: float
    dice_a_turn: float
    usable_die: float
    usable_squared: float
    last_die: float
    lone_die: float
    rival_die: float
    # Entries that will pass this one, for each die to come: by size, length, face, or dice in the bid.
    castrum_threat: Annotated[Array[float], 5]
    senate_threat: Annotated[Array[float], 6]
    forum_threat: Annotated[Array[float], 6]
    temple_threat: Annotated[Array[float], 5]
    temple_height: float
    doubt: float
    slip: float
    castrum_growth: float
    senate_growth: float
    temple_growth: float
    # The others' prizes count against this seat.
    rival_province: float
    rival_patrician: float
    rival_card: float
    rival_fortuna: float
    rival_lead: float
    reroll: float
    reroll_later: float
    reroll_odd: float
    reroll_plenty: float


class Outlook(Record):
    """What stays the same for every placement of one turn, and what has been worked out so far."""

    later: float
    token: float
    rivalry: Annotated[Array[float], MAX_PLAYERS]
    ranking: Ranking
    provinces: Worths
    patricians: Worths
    # By dice spent: the dice that others will still place, and the look of each part with nothing added.
    known: Annotated[Array[bool], MAX_COUNT + 1]
    to_come: Annotated[Array[float], MAX_COUNT + 1]
    hand: Annotated[Array[float], MAX_COUNT + 1]
    temple: Annotated[Array[float], MAX_COUNT + 1]
    senate: Annotated[Array[float], MAX_COUNT + 1]
    castrum: Annotated[Array[float], MAX_COUNT + 1]
    forum: Annotated[Array[float], MAX_COUNT + 1]
    valued: Annotated[Array[bool], MAX_PLACEMENTS]
    values: Annotated[Array[float], MAX_PLACEMENTS]


class Trial(Record):
    roll: Annotated[Array[int], BY_FACE]
    mask: Annotated[Array[bool], MAX_PLACEMENTS]


new_outlook, new_trial, new_forum = scratch(Outlook), scratch(Trial), scratch(Forum)


@kernel
def game_left(state: AleaPosition, box: Box, c: Constants) -> float:
    rounds = box.rounds - 1 - state.round
    return rounds / (rounds + 0.1 + abs(c.horizon))


@kernel
def pick_worth(state: AleaPosition, box: Box, c: Constants, action: int, points: int, housing: Housing) -> float:
    """What a card or a tile is worth to the deciding seat, whose estate has these points and this housing."""
    estate, gain, later = state.players[state.seat].estate, new_gain(), game_left(state, box, c)
    measure_pick(estate, box, action, points, housing, gain)
    worth = gain.points + later * (c.bed_later * gain.beds + c.homeless_later * gain.homeless)
    if within(box.actions.card, action):
        return worth + later * c.cards_later[action - box.actions.card.start]
    if within(box.actions.province, action):
        colour = box.province_colour[action - box.actions.province.start]
        picks, in_sight = 0.0 if state.phase == Phase.CASTRUM else 0.5, 0
        for column in range(state.forum.count):
            picks += state.forum.owners[column] == state.seat
        for tile in state.patricians.tiles[: state.patricians.count]:
            if colour == GREY or tile // (2 * box.patrician_ranks) == colour:
                in_sight = max(in_sight, 1 + box.patrician_value[tile % box.patrician_ranks])
        worth += c.patricians_in_sight * in_sight * min(picks, 2) * (gain.beds > 0)
        bonus = c.grey_later if colour == GREY else c.same_colour_later * estate.provinces[colour]
        return worth + c.province + later * (c.province_later + bonus)
    colour = (action - box.actions.patrician.start) // (2 * box.patrician_ranks)
    for tile in state.provinces.tiles[: state.provinces.count]:
        if box.province_colour[tile] == colour:
            worth += c.provinces_in_sight * gain.homeless
            break
    return worth + c.patrician + later * c.patrician_later


@kernel
def best_pick(state: AleaPosition, box: Box, actions: Array[int], c: Constants) -> int:
    housing = new_housing()
    points = total_points(state.players[state.seat].estate, box, housing)
    best, best_worth = actions[0], -math.inf
    for action in actions:
        worth = pick_worth(state, box, c, action, points, housing)
        if state.phase != Phase.SENATE:
            worth += c.denial * rival_points(state, box, action)
        if worth > best_worth:
            best, best_worth = action, worth
    return best


@kernel
def survey(state: AleaPosition, box: Box, c: Constants, outlook: Outlook) -> None:
    estate, housing = state.players[state.seat].estate, new_housing()
    points = total_points(estate, box, housing)
    for tile in state.provinces.tiles[: state.provinces.count]:
        insert_worth(outlook.provinces, pick_worth(state, box, c, at(box.actions.province, tile), points, housing))
    for tile in state.patricians.tiles[: state.patricians.count]:
        insert_worth(outlook.patricians, pick_worth(state, box, c, at(box.actions.patrician, tile), points, housing))
    rank_groups(state, box, outlook.ranking)
    outlook.later = game_left(state, box, c)
    outlook.token = c.token + c.token_later * outlook.later + estate.cards[Card.THRIFT] / 3
    mean = 0.0
    for seat in range(box.num_players):
        outlook.rivalry[seat] = open_score(state, seat) + 4 * state.players[seat].card_count
        mean += outlook.rivalry[seat] / (box.num_players - 1) * (seat != state.seat)
    for seat in range(box.num_players):
        lead = c.rival_lead * (outlook.rivalry[seat] - mean) * (1 - outlook.later)
        outlook.rivalry[seat] = max(0.0, 1 + lead) / (box.num_players - 1)


@kernel
def along(table: Array[float], position: float) -> float:
    """A table's value at a position between its entries, or at its nearer end. It is never negative."""
    position = min(max(position, 0.0), len(table) - 1)
    index = int(position)
    return max(0.0, table[index] + (position - index) * (table[min(index + 1, len(table) - 1)] - table[index]))


@kernel
def holds(c: Constants, room: int, passers: float) -> float:
    """The chance that at most `room` entries pass one, when this many are expected to."""
    lead = room + 0.5 - passers
    return 0.0 if room < 0 else 0.5 + 0.5 * lead / math.sqrt(lead * lead + abs(c.doubt) * passers + 1e-9)


@kernel
def tile_look(worths: Worths, c: Constants, rank: int, passers: float) -> float:
    return along(worths.values[: worths.count], (rank + passers) * c.slip)


@kernel
def temple_look(state: AleaPosition, box: Box, c: Constants, outlook: Outlook, spent: int, total: int) -> float:
    """With a new bid that adds this sum or, for 0, as it is."""
    top = state.seat if total else state.top_bidder
    if top == NOBODY:
        return 0.0
    player = state.players[state.seat]
    dice, height = state.players[top].temple_dice + spent * (total > 0), state.players[top].temple_sum + total
    threat = along(c.temple_threat, dice - 1) * max(0.0, 1 + c.temple_height * (3.5 - height / dice))
    stays = holds(c, 0, outlook.to_come[spent] * threat)
    best, second = expected_fortuna(state, box, spent if total else 0)
    look = c.fortuna * (best + (second * stays if top == state.seat else 0.0))
    if total or player.temple_dice:
        look += player.estate.cards[Card.PIETY] * (1 + stays * (top == state.seat and dice > 1))
        look += c.temple_growth * min(player.hand - spent, 3)
    if top != state.seat and dice > 1:
        look -= c.rival_fortuna * outlook.rivalry[top] * stays
    return look


@kernel
def senate_look(state: AleaPosition, box: Box, c: Constants, outlook: Outlook, spent: int, number: int) -> float:
    """With this straight as the seat's own or, for -1, as it is."""
    straights, look = new_trial().roll, 0.0
    for seat in range(box.num_players):
        player = state.players[seat]
        straights[seat] = straight_number(player.straight_low, player.straight_length) if player.straight_length else -1
    straights[state.seat] = max(number, straights[state.seat])
    for seat in range(box.num_players):
        if straights[seat] < 0:
            continue
        rank, length = 0, STRAIGHT_LENGTH[straights[seat]]
        for other in range(box.num_players):
            rank += straights[other] > straights[seat]
        strength = length - 1 + (STRAIGHT_LOW[straights[seat]] - 1) / (BY_FACE - length)
        passers = outlook.to_come[spent] * along(c.senate_threat, strength)
        wins = holds(c, box.senate_winners - 1 - rank, passers)
        if seat == state.seat:
            look += wins * (c.card + c.card_later * outlook.later) + c.first_pick * holds(c, -rank, passers)
            look += (1 - wins) * (length * outlook.token + c.senate_growth * min(state.players[seat].hand - spent, 3))
        else:
            look -= wins * c.rival_card * outlook.rivalry[seat]
    return look


@kernel
def group_look(
    state: AleaPosition, c: Constants, outlook: Outlook, spent: int, owner: int, strength: int, rank: int
) -> float:
    size = strength // BY_FACE
    passers = outlook.to_come[spent] * along(c.castrum_threat, size - 1 + (strength % BY_FACE - 1) / FACES)
    wins = holds(c, outlook.provinces.count - 1 - rank, passers)
    if owner != state.seat:
        return -wins * c.rival_province * outlook.rivalry[owner]
    otherwise = size * outlook.token + c.castrum_growth * min(state.players[owner].hand - spent, 3)
    return wins * tile_look(outlook.provinces, c, rank, passers) + (1 - wins) * otherwise


@kernel
def castrum_look(state: AleaPosition, c: Constants, outlook: Outlook, spent: int, face: int, size: int) -> float:
    """With the seat's group of this face at this size or, for size 0, as it is."""
    ranking, made = outlook.ranking, group_strength(face, size)
    replaced = group_strength(face, state.players[state.seat].groups[face]) if size else 0
    look, rank, ahead = 0.0, 0, 0
    for index in range(ranking.count):
        strength = ranking.strengths[index]
        if strength != replaced:
            look += group_look(state, c, outlook, spent, ranking.owners[index], strength, rank + (made > strength))
            rank += 1
            ahead += strength > made
    return look + group_look(state, c, outlook, spent, state.seat, made, ahead) if size else look


@kernel
def forum_look(state: AleaPosition, box: Box, c: Constants, outlook: Outlook, spent: int, number: int) -> float:
    """With this placement made or, for -1, as it is."""
    forum, look = new_forum(), 0.0
    assign(forum, state.forum)
    if number >= 0:
        for face in (FORUM_LOW[number], FORUM_HIGH[number]):
            if face:
                insert_die(forum, face, state.seat)
                if forum.count > box.columns:
                    forum.count -= 1
                    look += outlook.token * (forum.owners[forum.count] == state.seat)
    for column in range(forum.count):
        passers = outlook.to_come[spent] * max(0.0, c.forum_threat[forum.faces[column] - 1])
        wins = holds(c, box.columns - 1 - column, passers)
        if forum.owners[column] == state.seat:
            look += wins * tile_look(outlook.patricians, c, column, passers) + (1 - wins) * outlook.token
        else:
            look -= wins * c.rival_patrician * outlook.rivalry[forum.owners[column]]
    return look


@kernel
def foresee(state: AleaPosition, box: Box, c: Constants, outlook: Outlook, spent: int) -> None:
    """How the rest of the round will go, if this turn spends so many dice."""
    left, fewest = state.players[state.seat].hand - spent, box.dice
    for seat in range(box.num_players):
        if seat != state.seat:
            fewest = min(fewest, state.players[seat].hand)
    closing = state.closing or left == 0
    own_turns = 0.0 if closing else min(1 + (left - 1) * abs(c.own_pace), fewest * abs(c.rival_pace))
    to_come, waiting = 0.0, box.equal_turns
    for steps in range(1, box.num_players):
        seat = seat_after(box, state.seat, steps)
        waiting &= seat != state.starter
        turns = 1.0 * waiting if closing else max(own_turns, 1.0)
        to_come += min(state.players[seat].hand, turns * abs(c.dice_a_turn))
    usable = min(left, own_turns * abs(c.dice_a_turn))
    look = left * outlook.token + usable * (c.usable_die + c.usable_squared * usable)
    look += c.last_die * (left == 0) + c.lone_die * (left == 1) - c.rival_die * to_come / (box.num_players - 1)
    outlook.known[spent], outlook.to_come[spent], outlook.hand[spent] = True, to_come, look
    outlook.temple[spent] = temple_look(state, box, c, outlook, spent, 0)
    outlook.senate[spent] = senate_look(state, box, c, outlook, spent, -1)
    outlook.castrum[spent] = castrum_look(state, c, outlook, spent, 0, 0)
    outlook.forum[spent] = forum_look(state, box, c, outlook, spent, -1)


@kernel
def value_placement(state: AleaPosition, box: Box, c: Constants, outlook: Outlook, action: int) -> float:
    """The round's look after a placement. It does not depend on the roll."""
    spans, spent = box.actions, dice_spent(state, box, action)
    if not outlook.known[spent]:
        foresee(state, box, c, outlook, spent)
    temple, senate, castrum, forum = (
        outlook.temple[spent],
        outlook.senate[spent],
        outlook.castrum[spent],
        outlook.forum[spent],
    )
    if within(spans.temple, action):
        temple = temple_look(state, box, c, outlook, spent, action - spans.temple.start + 1)
    elif within(spans.senate, action):
        senate = senate_look(state, box, c, outlook, spent, action - spans.senate.start)
    elif within(spans.castrum, action):
        face, size = group_of(box, action)
        castrum = castrum_look(state, c, outlook, spent, face, size)
    elif within(spans.forum, action):
        forum = forum_look(state, box, c, outlook, spent, action - spans.forum.start)
    else:
        forum += outlook.token
    return outlook.hand[spent] + temple + senate + castrum + forum


@kernel
def best_placement(state: AleaPosition, box: Box, c: Constants, outlook: Outlook, roll: Array[int]) -> int:
    mask, best = new_trial().mask, -1
    legal_placements(state, box, roll, mask)
    for action in range(box.actions.latrine.stop):
        if mask[action]:
            if not outlook.valued[action]:
                outlook.valued[action], outlook.values[action] = True, value_placement(state, box, c, outlook, action)
            if best < 0 or outlook.values[action] > outlook.values[best]:
                best = action
    return best


@kernel
def dice_to_keep(state: AleaPosition, box: Box, action: int, keep: Array[int]) -> int:
    """Sets aside the dice that a placement needs (for the Temple, the highest), and counts the others."""
    spans, player, spent = box.actions, state.players[state.seat], dice_spent(state, box, action)
    if within(spans.temple, action):
        needed = spent
        for face in range(FACES, 0, -1):
            keep[face] = min(needed, state.roll[face])
            needed -= keep[face]
    elif within(spans.senate, action):
        low = STRAIGHT_LOW[action - spans.senate.start]
        for face in range(low, low + STRAIGHT_LENGTH[action - spans.senate.start]):
            keep[face] = not player.straight_low <= face < player.straight_low + player.straight_length
    elif within(spans.castrum, action):
        keep[group_of(box, action)[0]] = spent
    elif within(spans.forum, action):
        keep[FORUM_LOW[action - spans.forum.start]] = keep[FORUM_HIGH[action - spans.forum.start]] = 1
    else:
        spent = 0
    return player.hand - spent


@kernel
def reroll_gain(state: AleaPosition, box: Box, c: Constants, outlook: Outlook, best: int, stream: Stream) -> float:
    """What re-rolling all dice but those of the best placement gains on average, less the token's worth."""
    keep, trial = new_trial(), new_trial()
    dice, gain = dice_to_keep(state, box, best, keep.roll), 0.0
    if dice == 0:
        return -math.inf
    for _ in range(REROLL_SAMPLES):
        assign(trial, keep)
        for _ in range(dice):
            trial.roll[1 + below(stream, FACES)] += 1
        gain += outlook.values[best_placement(state, box, c, outlook, trial.roll)] - outlook.values[best]
    estate = state.players[state.seat].estate
    cost = c.reroll + c.reroll_later * outlook.later + c.reroll_plenty * min(estate.tokens, 6)
    cost += c.reroll_odd * (estate.tokens & 1) + estate.cards[Card.THRIFT] / 3
    return gain / REROLL_SAMPLES - cost


@kernel
def next_mark(state: AleaPosition, box: Box, placement: int) -> int:
    """The next action in re-rolling all dice but those of a placement."""
    keep = new_trial().roll
    dice_to_keep(state, box, placement, keep)
    for face in range(1, BY_FACE):
        if state.roll[face] - state.marked[face] > keep[face]:
            return at(box.actions.mark, face - 1)
    return at(box.actions.reroll)


@kernel
def choose(state: AleaPosition, box: Box, actions: Array[int], c: Constants, stream: Stream) -> int:
    if state.phase != Phase.PLACE and state.phase != Phase.MARK:
        return best_pick(state, box, actions, c)
    outlook = new_outlook()
    survey(state, box, c, outlook)
    best = best_placement(state, box, c, outlook, state.roll)
    if state.phase == Phase.PLACE:
        has_token = state.players[state.seat].estate.tokens > 0
        if not has_token or not reroll_gain(state, box, c, outlook, best, stream) > 0:
            return best
    return next_mark(state, box, best)
