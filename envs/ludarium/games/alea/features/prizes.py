"""The action features that say how the round stands after an action: what is due to whom, and how safely."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, clear, kernel, scratch, within
from ludarium.games.alea.analysis.forecast import (
    Draft,
    Extras,
    draft_tiles,
    new_draft,
    new_extras,
    patrician_points,
    province_points,
)
from ludarium.games.alea.analysis.gains import (
    expected_fortuna,
    measure_pick,
    new_gain,
    total_points,
)
from ludarium.games.alea.analysis.odds import (
    Throws,
    bid_holds,
    die_holds,
    foresee_throws,
    group_holds,
    new_throws,
    straight_holds,
)
from ludarium.games.alea.features.record import Features
from ludarium.games.alea.rules.awards import (
    Ranking,
    group_strength,
    rank_groups,
)
from ludarium.games.alea.rules.placing import (
    FORUM_HIGH,
    FORUM_LOW,
    STRAIGHT_LENGTH,
    dice_spent,
    forum_column,
    group_of,
    insert_die,
    straight_number,
)
from ludarium.games.alea.rules.scoring import new_housing, open_score
from ludarium.games.alea.rules.state import BY_FACE, MAX_PLAYERS, AleaPosition, Box, Forum, Housing

POINTS_A_CARD = 4  # about what a hidden Senate card scores


class Standing(Record):
    """The buildings after an action, and the deciding seat's dice in the Latrine."""

    ranking: Ranking
    forum: Forum
    straights: Annotated[Array[int], MAX_PLAYERS]
    latrine: int


class Leads(Record):
    of: Annotated[Array[float], MAX_PLAYERS]


new_standing, new_leads = scratch(Standing), scratch(Leads)


@kernel
def stand(state: AleaPosition, box: Box, standing: Standing) -> None:
    rank_groups(state, box, standing.ranking)
    assign(standing.forum, state.forum)
    standing.latrine = state.players[state.seat].latrine
    for seat in range(box.num_players):
        player = state.players[seat]
        standing.straights[seat] = (
            straight_number(player.straight_low, player.straight_length) if player.straight_length else -1
        )


@kernel
def regroup(state: AleaPosition, face: int, size: int, ranking: Ranking) -> None:
    before, strength, index = (
        group_strength(face, state.players[state.seat].groups[face]),
        group_strength(face, size),
        0,
    )
    while index < ranking.count and ranking.strengths[index] != before:
        index += 1
    ranking.count += index == ranking.count
    while index and ranking.strengths[index - 1] < strength:
        ranking.strengths[index], ranking.owners[index] = ranking.strengths[index - 1], ranking.owners[index - 1]
        index -= 1
    ranking.strengths[index], ranking.owners[index] = strength, state.seat


@kernel
def push(state: AleaPosition, box: Box, face: int, standing: Standing) -> None:
    forum = standing.forum
    insert_die(forum, face, state.seat)
    if forum.count > box.columns:
        forum.count -= 1
        standing.latrine += forum.owners[forum.count] == state.seat


@kernel
def restand(state: AleaPosition, box: Box, action: int, standing: Standing) -> None:
    spans = box.actions
    if within(spans.senate, action):
        standing.straights[state.seat] = action - spans.senate.start
    elif within(spans.castrum, action):
        face, size = group_of(box, action)
        regroup(state, face, size, standing.ranking)
    elif within(spans.forum, action):
        if FORUM_LOW[action - spans.forum.start]:
            push(state, box, FORUM_LOW[action - spans.forum.start], standing)
        push(state, box, FORUM_HIGH[action - spans.forum.start], standing)
    elif within(spans.latrine, action):
        standing.latrine += 1


@kernel
def senate_room(box: Box, straights: Array[int], seat: int) -> int:
    room = box.senate_winners - 1
    for other in range(box.num_players):
        room -= straights[other] > straights[seat]
    return room


@kernel
def describe_tiles_due(
    state: AleaPosition, box: Box, standing: Standing, draft: Draft, throws: Throws, leads: Leads, out: Features
) -> None:
    ranking, forum = standing.ranking, standing.forum
    for rank in range(ranking.count):
        owner, strength = ranking.owners[rank], ranking.strengths[rank]
        due = rank < state.provinces.count
        hold, points = (
            (group_holds(throws, strength, state.provinces.count - 1 - rank), draft.provinces[rank])
            if due
            else (0.0, 0)
        )
        if owner == state.seat:
            out.due_provinces += due
            out.held_provinces += hold
            out.held_province_points += hold * points / 4
            out.held_tokens += (1 - hold) * (strength // BY_FACE) / 4
        else:
            out.others_due_points += points / 8
            out.others_held_points += hold * points / 8
            out.others_held_provinces += hold / 2
            out.rivalry += leads.of[owner] * hold * points
    for column in range(min(forum.count, state.patricians.count)):
        owner, points = forum.owners[column], draft.patricians[column]
        hold = die_holds(throws, forum.faces[column], box.columns - 1 - column)
        if owner == state.seat:
            out.due_patricians += 1
            out.held_patricians += hold
            out.held_patrician_points += hold * points / 4
            out.held_tokens += (1 - hold) / 4
        else:
            out.others_due_points += points / 8
            out.others_held_points += hold * points / 8
            out.others_held_patricians += hold / 2
            out.rivalry += leads.of[owner] * hold * points


@kernel
def describe_cards_due(
    state: AleaPosition, box: Box, standing: Standing, throws: Throws, leads: Leads, out: Features
) -> None:
    straights = standing.straights
    for seat in range(box.num_players):
        if straights[seat] >= 0:
            room = senate_room(box, straights, seat)
            hold = straight_holds(throws, straights, seat, room)
            if seat == state.seat:
                out.due_card, out.held_card = room >= 0, hold
                out.held_tokens += (1 - hold) * STRAIGHT_LENGTH[straights[seat]] / 4
            else:
                out.others_held_cards += hold
                out.rivalry += leads.of[seat] * hold * POINTS_A_CARD


@kernel
def describe_fortuna_due(state: AleaPosition, box: Box, throws: Throws, dice: int, total: int, out: Features) -> None:
    """After a bid of so many more dice with this sum, or of none."""
    top = state.seat if dice else state.top_bidder
    if top != NOBODY:
        size = state.players[top].temple_dice + dice
        hold = bid_holds(state, throws, top, size, state.players[top].temple_sum + total)
        best, second = expected_fortuna(state, box, dice)
        second *= top == state.seat
        out.due_fortuna, out.held_fortuna = (best + second) / 4, (best + hold * second) / 4
        out.others_held_bid = hold * (top != state.seat and size > 1)


@kernel
def describe_kept(
    state: AleaPosition, box: Box, standing: Standing, throws: Throws, marking: int, out: Features
) -> None:
    """`marking` is the face about to be marked, or 0 for the re-roll itself."""
    player, ranking, straights, run, best = state.players[state.seat], standing.ranking, standing.straights, 0, -1
    for face in range(1, BY_FACE):
        kept = state.roll[face] - state.marked[face] - (face == marking)
        if kept:
            strength, room = group_strength(face, player.groups[face] + kept), state.provinces.count - 1
            for rank in range(ranking.count):
                room -= ranking.strengths[rank] >= strength
            out.group_holds = max(out.group_holds, group_holds(throws, strength, room))
            if not out.die_holds:
                out.die_holds = die_holds(throws, face, box.columns - 1 - forum_column(standing.forum, face))
        run = run + 1 if kept or player.straight_low <= face < player.straight_low + player.straight_length else 0
        if run and (not player.straight_length or face - run < player.straight_low <= face):
            best = max(best, straight_number(face - run + 1, run))
    if best > straights[state.seat]:
        straights[state.seat] = best
        out.straight_holds = straight_holds(throws, straights, state.seat, senate_room(box, straights, state.seat))


@kernel
def weigh_extras(state: AleaPosition, box: Box, points: int, housing: Housing, extras: Extras) -> None:
    estate, gain = state.players[state.seat].estate, new_gain()
    for index in range(state.provinces.count):
        tile = state.provinces.tiles[index]
        measure_pick(estate, box, box.actions.province.start + tile, points, housing, gain)
        extras.provinces[index] = gain.points - province_points(estate, box, tile)
    for index in range(state.patricians.count):
        tile = state.patricians.tiles[index]
        measure_pick(estate, box, box.actions.patrician.start + tile, points, housing, gain)
        extras.sorts[index], rank = tile // box.patrician_ranks, tile % box.patrician_ranks
        extras.patricians[index] = gain.points - patrician_points(estate, box, extras.sorts[index], rank)


@kernel
def weigh_leads(state: AleaPosition, box: Box, leads: Leads) -> None:
    mean = 0.0
    for seat in range(box.num_players):
        leads.of[seat] = (open_score(state, seat) + POINTS_A_CARD * state.players[seat].card_count) / 64
        mean += (seat != state.seat) * leads.of[seat] / (box.num_players - 1)
    for seat in range(box.num_players):
        leads.of[seat] -= mean


@kernel
def describe_dues(state: AleaPosition, box: Box, actions: Array[int], out: Array[Features]) -> None:
    spans, player, housing, rehoused = box.actions, state.players[state.seat], new_housing(), new_housing()
    points, extras, leads = total_points(player.estate, box, housing), new_extras(), new_leads()
    now, after, draft, gain, stale = new_standing(), new_standing(), new_draft(), 0, True
    weigh_extras(state, box, points, housing, extras)
    weigh_leads(state, box, leads)
    stand(state, box, now)
    for index in range(len(actions)):
        action, features, throws = actions[index], out[index], new_throws()
        assign(after, now)
        restand(state, box, action, after)
        moves_tiles = within(spans.castrum, action) or within(spans.forum, action) or action >= spans.card.start
        if stale or moves_tiles:
            province = action - spans.province.start if within(spans.province, action) else -1
            patrician = action - spans.patrician.start if within(spans.patrician, action) else -1
            draft_tiles(state, box, after.ranking, after.forum, extras, province, patrician, draft)
            if within(spans.card, action):
                draft.estate.cards[action - spans.card.start] += 1
            clear(rehoused)
            gain = total_points(draft.estate, box, rehoused) - points
        stale = moves_tiles
        features.due_points, features.due_homeless = gain / 4, (rehoused.homeless_value - housing.homeless_value) / 4
        features.due_beds = rehoused.provinces - housing.provinces - (rehoused.housed - housing.housed) / 2

        dice, bids = dice_spent(state, box, action) if action < spans.mark.start else 0, within(spans.temple, action)
        if action < spans.card.start:
            foresee_throws(state, box, player.hand - dice, throws)
        features.tokens, features.throws = player.estate.tokens / 4, throws.count / 4
        features.held_tokens = after.latrine / 4
        describe_tiles_due(state, box, after, draft, throws, leads, features)
        describe_cards_due(state, box, after, throws, leads, features)
        describe_fortuna_due(state, box, throws, dice * bids, (action - spans.temple.start + 1) * bids, features)
        if spans.mark.start <= action < spans.card.start:
            marking = action - spans.mark.start + 1 if within(spans.mark, action) else 0
            describe_kept(state, box, after, throws, marking, features)
