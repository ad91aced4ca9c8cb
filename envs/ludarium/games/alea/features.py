"""What each legal action would do, as far as its seat can work that out."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, kernel, scratch, within
from ludarium.games.alea.awards import (
    Ranking,
    add_patrician,
    add_province,
    group_strength,
    new_ranking,
    rank_groups,
    straight_rank,
)
from ludarium.games.alea.knowledge import fortuna_unseen
from ludarium.games.alea.placing import (
    FORUM_HIGH,
    FORUM_LOW,
    STRAIGHT_LENGTH,
    STRAIGHT_LOW,
    dice_spent,
    forum_column,
    group_of,
)
from ludarium.games.alea.scoring import new_estate, new_housing, points_without_tokens, token_points
from ludarium.games.alea.state import BY_FACE, MAX_COUNT, Box, Estate, Housing, Offer, Phase, Table


class Features(Record):
    dice_spent: Annotated[float, "dice placed / 2"]
    dice_left: Annotated[float, "dice left in hand or, when marking, left unmarked, / 4"]
    last_die: Annotated[float, "whether it places the last die"]
    height: Annotated[float, "the highest face placed, the face marked, or the Temple's sum per die, / 6"]
    size: Annotated[float, "the dice in the resulting bid, straight or group / 2"]
    rank: Annotated[float, "how many would be ahead of it in its building / 4"]
    room: Annotated[float, "how many more could pass it before it wins nothing / 4"]
    prizes: Annotated[float, "the prizes that it adds for this seat, were the round to end"]
    displaces: Annotated[float, "the prizes that it takes from others"]
    points: Annotated[float, "the points of the pick, of the tile due to that rank, or of Fortuna on average, / 4"]
    rival_points: Annotated[float, "the most that this tile would give another seat, Senate cards aside, / 4"]
    beds: Annotated[float, "the change in empty beds / 2"]
    homeless: Annotated[float, "the change in the value of patricians without a home / 4"]
    set_kept: Annotated[float, "the largest set of one face that stays unmarked / 2"]
    run_kept: Annotated[float, "the longest straight that stays unmarked / 2"]
    fewest_dice: Annotated[float, "for placing and marking: the fewest dice in another seat's hand / 4"]
    rival_dice: Annotated[float, "for placing and marking: the mean of the other seats' dice in hand / 4"]
    rounds_left: Annotated[float, "rounds after this one / 4"]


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
def rival_points(state: Table, box: Box, action: int) -> int:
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
def expected_fortuna(state: Table, box: Box, draws: int) -> tuple[float, float]:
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


@kernel
def rank_offer(state: Table, box: Box, offer: Offer, first_action: int, worths: Worths) -> None:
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
def describe_temple(state: Table, box: Box, total: int, dice: int, out: Features) -> None:
    player, on_top = state.players[state.seat], state.top_bidder == state.seat
    out.height = (player.temple_sum + total) / (player.temple_dice + dice) / 6
    out.size = (player.temple_dice + dice) / 2
    out.prizes = min(player.temple_dice + dice, 2) - min(player.temple_dice, 1 + on_top)
    out.displaces = not on_top and state.top_bidder != NOBODY and state.players[state.top_bidder].temple_dice > 1
    best, second = expected_fortuna(state, box, dice)
    old_best, old_second = expected_fortuna(state, box, 0)
    out.points = (best + second - old_best - old_second * on_top) / 4


@kernel
def describe_senate(state: Table, box: Box, number: int, out: Features) -> None:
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
def describe_castrum(state: Table, face: int, size: int, ranking: Ranking, worths: Worths, out: Features) -> None:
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
def describe_forum(state: Table, box: Box, number: int, worths: Worths, out: Features) -> None:
    forum, is_pair = state.forum, FORUM_LOW[number] > 0
    for die in range(1 + is_pair):
        face = FORUM_LOW[number] if is_pair and die == 0 else FORUM_HIGH[number]
        rank, last = forum_column(forum, face) + die, box.columns - 1 - die
        describe_rank(out, rank, box.columns, False, forum.owners[last] if last < forum.count else NOBODY, state.seat)
        out.height = face / 6
        out.points += worths.values[rank] / 4


@kernel
def describe_marks(state: Table, marking: int, out: Features) -> None:
    """`marking` is the face about to be marked, or 0 for the re-roll itself."""
    run = 0
    for face in range(1, BY_FACE):
        kept = state.roll[face] - state.marked[face] - (face == marking)
        run = run + 1 if kept else 0
        out.set_kept, out.run_kept = max(out.set_kept, kept / 2), max(out.run_kept, run / 2)
        out.dice_left += kept / 4
    out.height = marking / 6


@kernel
def describe_picks(state: Table, box: Box, actions: Array[int], out: Array[Features]) -> None:
    estate, housing, gain = state.players[state.seat].estate, new_housing(), new_gain()
    points = total_points(estate, box, housing)
    for index in range(len(actions)):
        measure_pick(estate, box, actions[index], points, housing, gain)
        features = out[index]
        features.points, features.beds, features.homeless = gain.points / 4, gain.beds / 2, gain.homeless / 4
        if state.phase != Phase.SENATE:
            features.rival_points = rival_points(state, box, actions[index]) / 4


@kernel
def describe_rivals(state: Table, box: Box, out: Features) -> None:
    out.fewest_dice = box.dice / 4
    for seat in range(box.num_players):
        if seat != state.seat:
            out.fewest_dice = min(out.fewest_dice, state.players[seat].hand / 4)
            out.rival_dice += state.players[seat].hand / 4 / (box.num_players - 1)


@kernel
def fill(state: Table, box: Box, actions: Array[int], out: Array[Features]) -> None:
    for index in range(len(actions)):
        out[index].rounds_left = (box.rounds - 1 - state.round) / 4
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
