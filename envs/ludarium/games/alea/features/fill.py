"""What each legal action would do, as far as its seat can work that out."""

from ludarium.authoring import NOBODY, Array, kernel, within
from ludarium.games.alea.analysis.gains import (
    Worths,
    expected_fortuna,
    insert_worth,
    measure_pick,
    new_gain,
    new_worths,
    rival_points,
    total_points,
)
from ludarium.games.alea.features.prizes import describe_dues
from ludarium.games.alea.features.record import Features
from ludarium.games.alea.rules.awards import (
    Ranking,
    group_strength,
    new_ranking,
    rank_groups,
    straight_rank,
)
from ludarium.games.alea.rules.placing import (
    FORUM_HIGH,
    FORUM_LOW,
    STRAIGHT_LENGTH,
    STRAIGHT_LOW,
    dice_spent,
    forum_column,
    group_of,
)
from ludarium.games.alea.rules.scoring import new_housing
from ludarium.games.alea.rules.state import BY_FACE, AleaPosition, Box, Offer, Phase


@kernel
def rank_offer(state: AleaPosition, box: Box, offer: Offer, first_action: int, worths: Worths) -> None:
    estate, housing, gain = state.players[state.seat].estate, new_housing(), new_gain()
    points = total_points(estate, box, housing)
    for index in range(offer.count):
        measure_pick(estate, box, first_action + offer.tiles[index], points, housing, gain)
        insert_worth(worths, gain.points)


@kernel
def describe_rank(out: Features, rank: int, prizes: int, had_one: bool, last_winner: int, seat: int) -> None:
    """An entry reaches this rank in a building whose last prize is now due to `last_winner`, or to `NOBODY`."""
    out.rank, out.room = rank / 4, (prizes - 1 - rank) / 4
    if rank < prizes and not had_one:
        out.prizes += last_winner != seat
        out.displaces += last_winner != seat and last_winner != NOBODY


@kernel
def describe_temple(state: AleaPosition, box: Box, total: int, dice: int, out: Features) -> None:
    player, on_top = state.players[state.seat], state.top_bidder == state.seat
    out.height = (player.temple_sum + total) / (player.temple_dice + dice) / 6
    out.size = (player.temple_dice + dice) / 2
    out.prizes = min(player.temple_dice + dice, 2) - min(player.temple_dice, 1 + on_top)
    out.displaces = not on_top and state.top_bidder != NOBODY and state.players[state.top_bidder].temple_dice > 1
    best, second = expected_fortuna(state, box, dice)
    old_best, old_second = expected_fortuna(state, box, 0)
    out.points = (best + second - old_best - old_second * on_top) / 4


@kernel
def describe_senate(state: AleaPosition, box: Box, number: int, out: Features) -> None:
    low, length = STRAIGHT_LOW[number], STRAIGHT_LENGTH[number]
    had_one, last_winner = False, NOBODY
    for seat in range(box.num_players):
        other = state.players[seat]
        if other.straight_length:
            rank = straight_rank(state, box, other.straight_low, other.straight_length)
            had_one |= seat == state.seat and rank < box.senate_winners
            last_winner = seat if rank == box.senate_winners - 1 else last_winner
    out.height, out.size = (low + length - 1) / 6, length / 2
    describe_rank(out, straight_rank(state, box, low, length), box.senate_winners, had_one, last_winner, state.seat)


@kernel
def describe_castrum(
    state: AleaPosition, face: int, size: int, ranking: Ranking, worths: Worths, out: Features
) -> None:
    prizes, before = worths.count, group_strength(face, state.players[state.seat].groups[face])
    rank, had_one = 0, False
    for index in range(ranking.count):
        rank += ranking.strengths[index] > group_strength(face, size)
        had_one |= index < prizes and ranking.strengths[index] == before
    last_winner = ranking.owners[prizes - 1] if ranking.count >= prizes else NOBODY
    describe_rank(out, rank, prizes, had_one, last_winner, state.seat)
    out.size = size / 2
    out.height, out.points = face / 6, worths.values[rank] / 4 if rank < prizes else 0.0


@kernel
def describe_forum(state: AleaPosition, box: Box, number: int, worths: Worths, out: Features) -> None:
    forum, is_pair = state.forum, FORUM_LOW[number] > 0
    for die in range(1 + is_pair):
        face = FORUM_LOW[number] if is_pair and die == 0 else FORUM_HIGH[number]
        rank, last = forum_column(forum, face) + die, box.columns - 1 - die
        describe_rank(out, rank, box.columns, False, forum.owners[last] if last < forum.count else NOBODY, state.seat)
        out.height = face / 6
        out.points += worths.values[rank] / 4


@kernel
def describe_marks(state: AleaPosition, marking: int, out: Features) -> None:
    """`marking` is the face about to be marked, or 0 for the re-roll itself."""
    run = 0
    for face in range(1, BY_FACE):
        kept = state.roll[face] - state.marked[face] - (face == marking)
        run = run + 1 if kept else 0
        out.set_kept, out.run_kept = max(out.set_kept, kept / 2), max(out.run_kept, run / 2)
        out.dice_left += kept / 4
    out.height = marking / 6


@kernel
def describe_picks(state: AleaPosition, box: Box, actions: Array[int], out: Array[Features]) -> None:
    estate, housing, gain = state.players[state.seat].estate, new_housing(), new_gain()
    points = total_points(estate, box, housing)
    for index in range(len(actions)):
        measure_pick(estate, box, actions[index], points, housing, gain)
        features = out[index]
        features.points, features.beds, features.homeless = gain.points / 4, gain.beds / 2, gain.homeless / 4
        if state.phase != Phase.SENATE:
            features.rival_points = rival_points(state, box, actions[index]) / 4


@kernel
def describe_rivals(state: AleaPosition, box: Box, out: Features) -> None:
    out.fewest_dice = box.dice / 4
    for seat in range(box.num_players):
        if seat != state.seat:
            out.fewest_dice = min(out.fewest_dice, state.players[seat].hand / 4)
            out.rival_dice += state.players[seat].hand / 4 / (box.num_players - 1)


@kernel
def fill(state: AleaPosition, box: Box, actions: Array[int], out: Array[Features]) -> None:
    for index in range(len(actions)):
        out[index].rounds_left = (box.rounds - 1 - state.round) / 4
    describe_dues(state, box, actions, out)
    if state.phase != Phase.PLACE and state.phase != Phase.MARK:
        describe_picks(state, box, actions, out)
        return
    spans, ranking, provinces, patricians = box.actions, new_ranking(), new_worths(), new_worths()
    if state.phase == Phase.PLACE:
        rank_groups(state, box, ranking)
        rank_offer(state, box, state.provinces, spans.province.start, provinces)
        rank_offer(state, box, state.patricians, spans.patrician.start, patricians)
    for index in range(len(actions)):
        action, features = actions[index], out[index]
        describe_rivals(state, box, features)
        if action >= spans.mark.start:
            describe_marks(state, action - spans.mark.start + 1 if within(spans.mark, action) else 0, features)
            continue
        dice = dice_spent(state, box, action)
        left = state.players[state.seat].hand - dice
        features.dice_spent, features.dice_left, features.last_die = dice / 2, left / 4, left == 0
        if within(spans.temple, action):
            describe_temple(state, box, action - spans.temple.start + 1, dice, features)
        elif within(spans.senate, action):
            describe_senate(state, box, action - spans.senate.start, features)
        elif within(spans.castrum, action):
            face, size = group_of(box, action)
            describe_castrum(state, face, size, ranking, provinces, features)
        elif within(spans.forum, action):
            describe_forum(state, box, action - spans.forum.start, patricians, features)
