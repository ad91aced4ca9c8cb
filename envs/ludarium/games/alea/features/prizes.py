"""The features from `tokens` on: which prizes are due to whom after an action, and how likely each is to be held."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, Small, assign, kernel, lowest_bit, natural, scratch, within
from ludarium.games.alea.analysis import odds
from ludarium.games.alea.analysis.buildings import Buildings, senate_room, try_action
from ludarium.games.alea.analysis.forecast import Forecast, Outcome, forecast_round
from ludarium.games.alea.analysis.gains import Double, Fortuna
from ludarium.games.alea.analysis.odds import Throws
from ludarium.games.alea.encoding.actions import dice_spent, unmarked_after
from ludarium.games.alea.features.record import Features
from ludarium.games.alea.rules.placing import (
    MAX_PLACEMENTS,
    NO_STRAIGHT,
    STRAIGHT_LENGTH,
    forum_column,
    group_strength,
    groups_ahead,
    temple_dice_needed,
)
from ludarium.games.alea.rules.scoring import open_score
from ludarium.games.alea.rules.state import BY_FACE, MAX_PLAYERS, AleaPosition, Box

POINTS_A_CARD = 4  # about what a hidden Senate card scores

ByAction = Annotated[Array[Small], MAX_PLACEMENTS + BY_FACE]


class Prospects(Record):
    """How the round stands after one action, and what all actions share."""

    now: Buildings
    buildings: Buildings  # after the action
    forecast: Forecast
    fortuna: Fortuna
    throws: Throws
    leads: Annotated[Array[float], MAX_PLAYERS]  # each seat's over the mean of the deciding seat's rivals, / 64
    # For each action: the dice that it places, and the throws that follow it.
    spent: ByAction
    counts: ByAction
    # What the actions with one count share: the top bid's chance, and the tiles' features if they move no tile.
    bid_holds: Double
    unmoved: Features


new_prospects = scratch(Prospects)


@kernel
def estimated_score(state: AleaPosition, seat: int) -> int:
    """A seat's score as the others would guess it."""
    return open_score(state, seat) + POINTS_A_CARD * state.players[seat].card_count


@kernel
def measure_leads(state: AleaPosition, box: Box, leads: Array[float]) -> None:
    mean = 0.0
    for seat in range(box.num_players):
        leads[seat] = estimated_score(state, seat) / 64
        mean += (seat != state.seat) * leads[seat] / (box.num_players - 1)
    for seat in range(box.num_players):
        leads[seat] -= mean


@kernel
def add_rival_tile(lead: float, hold: float, points: int, out: Features) -> None:
    out.others_due_points += points / 8
    out.others_held_points += hold * points / 8
    out.rivalry += lead * hold * points


@kernel
def describe_provinces(state: AleaPosition, after: Prospects, outcome: Outcome, out: Features) -> None:
    """A13."""
    castrum = after.buildings.castrum
    for rank in range(castrum.count):
        owner, strength = castrum.owners[rank], castrum.strengths[rank]
        room = state.provinces.count - 1 - rank
        hold = odds.group_holds(after.throws, natural(strength), room)
        points = int(outcome.provinces[rank]) if room >= 0 else 0
        if owner == state.seat:
            out.due_provinces += room >= 0
            out.held_provinces += hold
            out.held_province_points += hold * points / 4
            out.held_tokens += (1 - hold) * (strength // BY_FACE) / 4
        else:
            out.others_held_provinces += hold / 2
            add_rival_tile(after.leads[owner], hold, points, out)


@kernel
def describe_patricians(state: AleaPosition, box: Box, after: Prospects, outcome: Outcome, out: Features) -> None:
    """A14."""
    forum = after.buildings.forum
    for column in range(min(forum.count, state.patricians.count)):
        owner, points = forum.owners[column], outcome.patricians[column]
        hold = odds.die_holds(after.throws, box, natural(forum.faces[column]), column)
        if owner == state.seat:
            out.due_patricians += 1
            out.held_patricians += hold
            out.held_patrician_points += hold * points / 4
            out.held_tokens += (1 - hold) / 4
        else:
            out.others_held_patricians += hold / 2
            add_rival_tile(after.leads[owner], hold, points, out)


@kernel
def describe_tiles(state: AleaPosition, box: Box, after: Prospects, outcome: Outcome, out: Features) -> None:
    player = state.players[state.seat]
    out.due_points, out.due_beds, out.due_homeless = outcome.points / 4, outcome.beds / 2, outcome.homeless / 4
    out.throws = after.throws.count / 4
    out.tokens = player.estate.tokens / 4
    out.held_tokens = (player.latrine + after.buildings.to_latrine) / 4
    describe_provinces(state, after, outcome, out)
    describe_patricians(state, box, after, outcome, out)


@kernel
def describe_cards(state: AleaPosition, box: Box, after: Prospects, out: Features) -> None:
    """A12."""
    straights = after.buildings.straights
    for seat in range(box.num_players):
        if straights[seat] != NO_STRAIGHT:
            room = senate_room(box, after.buildings, straights[seat])
            hold = odds.straight_holds(after.throws, straights, straights[seat], room)
            if seat == state.seat:
                out.due_card, out.held_card = room >= 0, hold
                out.held_tokens += (1 - hold) * STRAIGHT_LENGTH[straights[seat]] / 4
            else:
                out.others_held_cards += hold
                out.rivalry += after.leads[seat] * hold * POINTS_A_CARD


@kernel
def bid_holds(state: AleaPosition, throws: Throws, top: int, dice: int, total: int) -> float:
    """A11. The top bidder's chance, after so many more dice with this sum."""
    if top == NOBODY:
        return 0.0
    bidder = state.players[top]
    return odds.bid_holds(state, throws, top, bidder.temple_dice + dice, bidder.temple_sum + total)


@kernel
def describe_fortuna(state: AleaPosition, box: Box, after: Prospects, action: int, out: Features) -> None:
    """A11."""
    top, hold, bids = state.top_bidder, after.bid_holds, int(within(box.actions.temple, action))
    if bids:
        top, total = state.seat, action - box.actions.temple.start + 1
        hold = bid_holds(state, after.throws, top, temple_dice_needed(state, top), total)
    if top != NOBODY:
        best, second = after.fortuna.best[bids], after.fortuna.second[bids] * (top == state.seat)
        out.due_fortuna, out.held_fortuna = (best + second) / 4, (best + hold * second) / 4
        out.others_held_bid = hold * (top != state.seat and state.players[top].temple_dice > 1)


@kernel
def describe_unmarked(state: AleaPosition, box: Box, after: Prospects, action: int, out: Features) -> None:
    """A4. How safe the best group, die and straight would be that the unmarked dice can make."""
    throws, straights = after.throws, after.buildings.straights
    faces = strength = 0
    for face in range(1, BY_FACE):
        kept = unmarked_after(state, box, action, face)
        faces |= int(kept > 0) << face
        strength = max(strength, group_strength(face, state.players[state.seat].groups[face] + kept) * (kept > 0))
    if faces:
        room = state.provinces.count - 1 - groups_ahead(state.castrum, strength - 1)
        out.group_holds = odds.group_holds(throws, strength, room)
        out.die_holds = odds.die_holds(throws, box, lowest_bit(faces), forum_column(state.forum, lowest_bit(faces)))
    best = odds.BEST_STRAIGHT[straights[state.seat] + 1, faces >> 1]
    if best > straights[state.seat]:
        out.straight_holds = odds.straight_holds(throws, straights, best, senate_room(box, after.now, best))


@kernel
def count_throws(state: AleaPosition, box: Box, actions: Array[int], after: Prospects) -> int:
    """Writes how many throws follow each action, and returns one bit for each count that occurs."""
    if actions[0] >= box.actions.card.start:
        return 1
    occurring, most = 0, odds.foresee_throws(state, box, after.throws)
    for index in range(len(actions)):
        dice = dice_spent(state, box, actions[index]) if actions[index] < box.actions.latrine.stop else 0
        after.spent[index] = dice
        after.counts[index] = min(most, odds.throws_allowed(state, box, state.players[state.seat].hand - dice))
        occurring |= 1 << int(after.counts[index])
    return occurring


@kernel
def describe_alike(state: AleaPosition, box: Box, actions: Array[int], after: Prospects, out: Array[Features]) -> None:
    """Describes the actions that `after.throws` follow."""
    spans, forecast = box.actions, after.forecast
    after.bid_holds = bid_holds(state, after.throws, state.top_bidder, 0, 0)
    has_unmoved = False
    for index in range(len(actions)):
        if after.counts[index] != after.throws.count:
            continue
        action, features = actions[index], out[index]
        try_action(state, box, action, after.now, after.buildings)
        is_marking = spans.mark.start <= action < spans.reroll.stop
        moves_tiles = action >= spans.castrum.start and not is_marking
        if has_unmoved and not moves_tiles:
            assign(features, after.unmoved)
        else:
            outcome = forecast.outcomes[forecast_round(state, box, action, after.buildings, forecast)]
            describe_tiles(state, box, after, outcome, features)
            if not moves_tiles:
                assign(after.unmoved, features)
                has_unmoved = True
        describe_cards(state, box, after, features)
        describe_fortuna(state, box, after, action, features)
        if is_marking:  # so are all later actions, and they differ only in the dice that they leave
            for later in range(len(actions) - 1, index - 1, -1):
                assign(out[later], features)
                describe_unmarked(state, box, after, actions[later], out[later])
            return


@kernel
def describe_prizes(state: AleaPosition, box: Box, actions: Array[int], after: Prospects, out: Array[Features]) -> None:
    """The actions with the same count of throws are taken together, as they share their chances."""
    measure_leads(state, box, after.leads)
    counts = count_throws(state, box, actions, after)
    while counts:
        odds.limit_throws(after.throws, lowest_bit(counts))
        counts &= counts - 1
        describe_alike(state, box, actions, after, out)
