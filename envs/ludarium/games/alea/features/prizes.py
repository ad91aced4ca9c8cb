"""The features from `tokens` on: which prizes are due to whom after an action, and how likely each is to be held."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, kernel, scratch, within
from ludarium.games.alea.analysis import odds
from ludarium.games.alea.analysis.buildings import Buildings, senate_room, try_action
from ludarium.games.alea.analysis.forecast import Forecast, forecast_round
from ludarium.games.alea.analysis.gains import expected_fortuna, gain_from_estate
from ludarium.games.alea.analysis.odds import Throws
from ludarium.games.alea.encoding.actions import dice_spent, unmarked_after
from ludarium.games.alea.features.record import Features
from ludarium.games.alea.rules.awards import group_strength
from ludarium.games.alea.rules.placing import NO_STRAIGHT, STRAIGHT_LENGTH, forum_column, straight_number
from ludarium.games.alea.rules.scoring import open_score
from ludarium.games.alea.rules.state import BY_FACE, MAX_PLAYERS, AleaPosition, Box

POINTS_A_CARD = 4  # about what a hidden Senate card scores


class Prospects(Record):
    """How the round stands after one action."""

    buildings: Buildings
    throws: Throws
    leads: Annotated[Array[float], MAX_PLAYERS]  # each seat's over the mean of the deciding seat's rivals, / 64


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
def describe_provinces(state: AleaPosition, after: Prospects, forecast: Forecast, out: Features) -> None:
    """A13."""
    castrum = after.buildings.castrum
    for rank in range(castrum.count):
        owner, strength = castrum.owners[rank], castrum.strengths[rank]
        room = state.provinces.count - 1 - rank
        hold = odds.group_holds(after.throws, strength, room) if room >= 0 else 0.0
        points = forecast.provinces[rank] if room >= 0 else 0
        if owner == state.seat:
            out.due_provinces += room >= 0
            out.held_provinces += hold
            out.held_province_points += hold * points / 4
            out.held_tokens += (1 - hold) * (strength // BY_FACE) / 4
        else:
            out.others_held_provinces += hold / 2
            add_rival_tile(after.leads[owner], hold, points, out)


@kernel
def describe_patricians(state: AleaPosition, box: Box, after: Prospects, forecast: Forecast, out: Features) -> None:
    """A14."""
    forum = after.buildings.forum
    for column in range(min(forum.count, state.patricians.count)):
        owner, points = forum.owners[column], forecast.patricians[column]
        hold = odds.die_holds(after.throws, forum.faces[column], box.columns - 1 - column)
        if owner == state.seat:
            out.due_patricians += 1
            out.held_patricians += hold
            out.held_patrician_points += hold * points / 4
            out.held_tokens += (1 - hold) / 4
        else:
            out.others_held_patricians += hold / 2
            add_rival_tile(after.leads[owner], hold, points, out)


@kernel
def describe_cards(state: AleaPosition, box: Box, after: Prospects, out: Features) -> None:
    """A12."""
    straights = after.buildings.straights
    for seat in range(box.num_players):
        if straights[seat] != NO_STRAIGHT:
            room = senate_room(box, straights, seat)
            hold = odds.straight_holds(after.throws, straights, seat, room)
            if seat == state.seat:
                out.due_card, out.held_card = room >= 0, hold
                out.held_tokens += (1 - hold) * STRAIGHT_LENGTH[straights[seat]] / 4
            else:
                out.others_held_cards += hold
                out.rivalry += after.leads[seat] * hold * POINTS_A_CARD


@kernel
def describe_fortuna(state: AleaPosition, box: Box, throws: Throws, dice: int, total: int, out: Features) -> None:
    """A11, after a bid of so many more dice with this sum, or of none."""
    top = state.seat if dice else state.top_bidder
    if top != NOBODY:
        size = state.players[top].temple_dice + dice
        hold = odds.bid_holds(state, throws, top, size, state.players[top].temple_sum + total)
        best, second = expected_fortuna(state, box, dice)
        second *= top == state.seat
        out.due_fortuna, out.held_fortuna = (best + second) / 4, (best + hold * second) / 4
        out.others_held_bid = hold * (top != state.seat and size > 1)


@kernel
def describe_unmarked(state: AleaPosition, box: Box, after: Prospects, action: int, out: Features) -> None:
    """A4. How safe the best group, die and straight would be that the unmarked dice can make."""
    player, throws = state.players[state.seat], after.throws
    castrum, straights = after.buildings.castrum, after.buildings.straights
    run, best = 0, NO_STRAIGHT
    for face in range(1, BY_FACE):
        kept = unmarked_after(state, box, action, face)
        if kept:
            strength = group_strength(face, player.groups[face] + kept)
            room = state.provinces.count - 1
            for rank in range(castrum.count):
                room -= castrum.strengths[rank] >= strength
            out.group_holds = max(out.group_holds, odds.group_holds(throws, strength, room))
            if not out.die_holds:
                out.die_holds = odds.die_holds(throws, face, box.columns - 1 - forum_column(state.forum, face))
        run = run + 1 if kept or player.straight_low <= face < player.straight_low + player.straight_length else 0
        if run and (not player.straight_length or face - run < player.straight_low <= face):
            best = max(best, straight_number(face - run + 1, run))
    if best > straights[state.seat]:
        straights[state.seat] = best
        out.straight_holds = odds.straight_holds(throws, straights, state.seat, senate_room(box, straights, state.seat))


@kernel
def describe_prizes(
    state: AleaPosition, box: Box, actions: Array[int], now: Buildings, forecast: Forecast, out: Array[Features]
) -> None:
    spans, player, after = box.actions, state.players[state.seat], new_prospects()
    measure_leads(state, box, after.leads)
    points = beds = homeless = 0
    stale = True  # all actions that move no tile share one forecast
    for index in range(len(actions)):
        action, features = actions[index], out[index]
        is_pick = action >= spans.card.start
        try_action(state, box, action, now, after.buildings)
        moves_tiles = within(spans.castrum, action) or within(spans.forum, action) or is_pick
        if stale or moves_tiles:
            forecast_round(state, box, action, after.buildings, forecast)
            points, beds, homeless = gain_from_estate(state, box, forecast.estates[state.seat])
        stale = moves_tiles
        features.due_points, features.due_beds, features.due_homeless = points / 4, beds / 2, homeless / 4

        dice = dice_spent(state, box, action) if action < spans.latrine.stop else 0
        if not is_pick:
            odds.foresee_throws(state, box, player.hand - dice, after.throws)
        features.throws = after.throws.count / 4
        features.tokens = player.estate.tokens / 4
        features.held_tokens = (player.latrine + after.buildings.to_latrine) / 4
        describe_provinces(state, after, forecast, features)
        describe_patricians(state, box, after, forecast, features)
        describe_cards(state, box, after, features)
        bids = within(spans.temple, action)
        describe_fortuna(state, box, after.throws, dice * bids, (action - spans.temple.start + 1) * bids, features)
        if within(spans.mark, action) or within(spans.reroll, action):
            describe_unmarked(state, box, after, action, features)
