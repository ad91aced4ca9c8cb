"""Fills the features. Those up to `rounds_left` are here, and tell of the action itself. `prizes.py` has the rest."""

from ludarium.authoring import NOBODY, Array, kernel, within
from ludarium.games.alea.analysis.buildings import Buildings, copy_buildings, senate_room
from ludarium.games.alea.analysis.forecast import score_offers
from ludarium.games.alea.analysis.gains import Fortuna, Ranked, foresee_fortuna, gain_from_pick, rival_points
from ludarium.games.alea.encoding.actions import group_of, unmarked_after
from ludarium.games.alea.features.prizes import describe_prizes, new_prospects
from ludarium.games.alea.features.record import Features
from ludarium.games.alea.rules.awards import straight_rank
from ludarium.games.alea.rules.placing import (
    FORUM_HIGH,
    FORUM_LOW,
    NO_STRAIGHT,
    STRAIGHT_LENGTH,
    STRAIGHT_LOW,
    forum_column,
    group_strength,
    groups_ahead,
)
from ludarium.games.alea.rules.state import BY_FACE, AleaPosition, Box, Phase


@kernel
def describe_rank(out: Features, rank: int, prizes: int, had_one: bool, last_winner: int, seat: int) -> None:
    """An entry reaches this rank in a building whose last prize is now due to `last_winner`, or to `NOBODY`."""
    out.rank, out.room = rank / 4, (prizes - 1 - rank) / 4
    wins = (rank < prizes) & (not had_one) & (last_winner != seat)
    out.prizes += wins
    out.displaces += wins & (last_winner != NOBODY)


@kernel
def describe_temple(state: AleaPosition, fortuna: Fortuna, total: int, dice: int, out: Features) -> None:
    """A5. A bid of so many more dice with this sum."""
    player, on_top = state.players[state.seat], state.top_bidder == state.seat
    out.height = (player.temple_sum + total) / (player.temple_dice + dice) / 6
    out.size = (player.temple_dice + dice) / 2
    out.prizes = min(player.temple_dice + dice, 2) - min(player.temple_dice, 1 + on_top)
    out.displaces = not on_top and state.top_bidder != NOBODY and state.players[state.top_bidder].temple_dice > 1
    out.points = (fortuna.best[1] + fortuna.second[1] - fortuna.best[0] - fortuna.second[0] * on_top) / 4


@kernel
def describe_senate(state: AleaPosition, box: Box, number: int, now: Buildings, out: Features) -> None:
    """A6."""
    own, last_winner = now.straights[state.seat], NOBODY
    for seat in range(box.num_players):
        is_last = (now.straights[seat] != NO_STRAIGHT) & (senate_room(box, now, now.straights[seat]) == 0)
        last_winner = seat if is_last else last_winner
    had_one = own != NO_STRAIGHT and senate_room(box, now, own) >= 0
    describe_rank(out, straight_rank(now.placed, number), box.senate_winners, had_one, last_winner, state.seat)
    out.height = (STRAIGHT_LOW[number] + STRAIGHT_LENGTH[number] - 1) / 6
    out.size = STRAIGHT_LENGTH[number] / 2


@kernel
def describe_castrum(state: AleaPosition, face: int, size: int, tiles: Ranked, out: Features) -> None:
    """A7."""
    castrum, before = state.castrum, group_strength(face, state.players[state.seat].groups[face])
    rank = groups_ahead(castrum, group_strength(face, size))
    had_one = (before > 0) & (groups_ahead(castrum, before) < tiles.count)
    last_winner = castrum.owners[tiles.count - 1] if castrum.count >= tiles.count else NOBODY
    describe_rank(out, rank, tiles.count, had_one, last_winner, state.seat)
    out.height, out.size = face / 6, size / 2
    out.points = tiles.values[rank] / 4 if rank < tiles.count else 0.0


@kernel
def describe_forum(state: AleaPosition, box: Box, number: int, tiles: Ranked, out: Features) -> None:
    """A8. The prizes and points of a pair add up, and its higher die gives the rest."""
    forum, is_pair = state.forum, FORUM_LOW[number] > 0
    for die in range(1 + is_pair):
        face = FORUM_LOW[number] if is_pair and die == 0 else FORUM_HIGH[number]
        rank, last = forum_column(forum, face) + die, box.columns - 1 - die
        describe_rank(out, rank, box.columns, False, forum.owners[last] if last < forum.count else NOBODY, state.seat)
        out.height = face / 6
        out.points += tiles.values[rank] / 4


@kernel
def describe_marks(state: AleaPosition, box: Box, action: int, out: Features) -> None:
    """A4."""
    run = longest = most = left = 0
    for face in range(1, BY_FACE):
        kept = unmarked_after(state, box, action, face)
        run = (run + 1) * (kept > 0)
        longest = max(longest, run)
        most = max(most, kept)
        left += kept
    out.set_kept, out.run_kept, out.dice_left = most / 2, longest / 2, left / 4
    if within(box.actions.mark, action):
        out.height = (action - box.actions.mark.start + 1) / 6


@kernel
def describe_pick(state: AleaPosition, box: Box, action: int, out: Features) -> None:
    """A12 to A14."""
    points, beds, homeless = gain_from_pick(state, box, action)
    out.points, out.beds, out.homeless = points / 4, beds / 2, homeless / 4
    if state.phase != Phase.SENATE:
        out.rival_points = rival_points(state, box, action) / 4


@kernel
def describe_rivals(state: AleaPosition, box: Box, out: Features) -> None:
    out.fewest_dice = box.dice / 4
    for seat in range(box.num_players):
        if seat != state.seat:
            out.fewest_dice = min(out.fewest_dice, state.players[seat].hand / 4)
            out.rival_dice += state.players[seat].hand / 4 / (box.num_players - 1)


@kernel
def fill(state: AleaPosition, box: Box, actions: Array[int], out: Array[Features]) -> None:
    spans, prospects = box.actions, new_prospects()
    now, forecast, fortuna = prospects.now, prospects.forecast, prospects.fortuna
    copy_buildings(state, now)
    score_offers(state, box, forecast)
    if actions[0] < spans.card.start:
        foresee_fortuna(state, box, fortuna)
    describe_prizes(state, box, actions, prospects, out)
    for index in range(len(actions)):
        action, features = actions[index], out[index]
        features.rounds_left = (box.rounds - 1 - state.round) / 4
        if action >= spans.card.start:
            describe_pick(state, box, action, features)
            continue
        if index == 0:
            describe_rivals(state, box, features)
        features.fewest_dice, features.rival_dice = out[0].fewest_dice, out[0].rival_dice
        if action >= spans.mark.start:
            describe_marks(state, box, action, features)
            continue
        dice = int(prospects.spent[index])
        left = state.players[state.seat].hand - dice
        features.dice_spent, features.dice_left, features.last_die = dice / 2, left / 4, left == 0
        if within(spans.temple, action):
            describe_temple(state, fortuna, action - spans.temple.start + 1, dice, features)
        elif within(spans.senate, action):
            describe_senate(state, box, action - spans.senate.start, now, features)
        elif within(spans.castrum, action):
            face, size = group_of(box, action)
            describe_castrum(state, face, size, forecast.ranked_provinces, features)
        elif within(spans.forum, action):
            describe_forum(state, box, action - spans.forum.start, forecast.ranked_patricians, features)
