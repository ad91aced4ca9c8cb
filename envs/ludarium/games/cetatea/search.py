"""The heuristic's look ahead: each known march of this turn is chosen by its own seat, for that seat's good."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, clear, kernel, scratch
from ludarium.games.cetatea.battle import weigh_cards
from ludarium.games.cetatea.effort import Effort, exhausted
from ludarium.games.cetatea.equilibrium import new_contest, solve
from ludarium.games.cetatea.forecast import Landing
from ludarium.games.cetatea.hands import holds, lowest_of
from ludarium.games.cetatea.state import MAX_PLAYERS, NONE, Box, Table
from ludarium.games.cetatea.trips import next_landing
from ludarium.games.cetatea.worth import Constants, Field, Fight, Outlook, Seats

DEPTH = 5  # moves
BREADTH = 6  # the marches that are followed further, of a seat that moves again in this turn


class Option(Record):
    """One march: what follows it, or what follows its Card Game if that is won and if it is lost."""

    odds: float
    won: Field
    lost: Field
    values: Seats


class Level(Record):
    """One move in the search. Branch 2n is option n won, and the next one is that option lost."""

    count: int
    branch: int
    options: Annotated[Array[Option], BREADTH]


class Stack(Record):
    levels: Annotated[Array[Level], DEPTH]


new_seats, new_option, new_stack = scratch(Seats), scratch(Option), scratch(Stack)


@kernel
def foresee_fight(state: Table, box: Box, c: Constants, outlook: Outlook, attacker: int, defender: int) -> Fight:
    fight = outlook.fights[attacker * MAX_PLAYERS + defender]
    if not fight.known:
        first, second, contest = state.players[attacker], state.players[defender], new_contest()
        stake = 1 + abs(outlook.prize) + abs(c.stake) * (first.carried + second.carried)
        weigh_cards(state, box, attacker, defender, outlook.hand / stake, outlook.hand / stake, contest)
        solve(box, contest, False)
        fight.known, fight.odds = True, min(max(0.45 + c.odds_trust * (contest.odds - 0.45), 0.0), 1.0)
        for card in range(box.battle_cards):
            for reply in range(box.battle_cards):
                chance = contest.attacker.mix[card] * contest.defender.mix[reply]
                fight.gain += c.hand_foresight * stake / 2 * chance * contest.bonus[card][reply]
    return fight


@kernel
def treasure_worth(box: Box, c: Constants, outlook: Outlook, field: Field, seat: int) -> float:
    """A soldier makes for the exit, or fetches one more treasure first."""
    place, load, lying, detour, all_lying = field.soldiers[seat], field.loads[seat], field.lying, 0.0, 0.0
    while lying:
        treasure, lying = lowest_of(lying), lying & lying - 1
        chance, value = outlook.fetch[treasure].at[place], box.treasure_value[treasure]
        detour, all_lying = max(detour, chance * (load + value)), all_lying + chance * value
    escape = outlook.escape[seat].at[place]
    haul = max(load * escape, detour) + c.both * min(load * escape, detour)
    return haul + c.all_lying * all_lying + c.fresh_start * min(load, 1.0) * escape * outlook.moves


@kernel
def evaluate(state: Table, box: Box, c: Constants, outlook: Outlook, field: Field, share: float, out: Seats) -> None:
    """Adds a share of each seat's chance to win and of its margin."""
    players, worth = box.num_players, new_seats().of
    for seat in range(players):
        worth[seat] += field.points[seat] + treasure_worth(box, c, outlook, field, seat)
        place = field.soldiers[seat]
        if field.loads[seat] and place != box.start:
            chances, load = box.places[place].chance, field.loads[seat] * outlook.escape[seat].at[place]
            for hunter in range(players):
                if hunter != seat:
                    fight = outlook.fights[hunter * MAX_PLAYERS + seat]
                    if not fight.known:
                        foresee_fight(state, box, c, outlook, hunter, seat)
                    soon = load * fight.odds * outlook.lasts[1] * chances[1][field.soldiers[hunter]]
                    later = load * fight.odds * outlook.lasts[2] * chances[2][field.soldiers[hunter]]
                    worth[hunter] += c.hunt * soon + c.hunt_later * later
                    worth[seat] -= c.hunted * soon + c.hunted_later * later
    top, points, total, odds, slope = worth[0], 0.0, 0.0, new_seats().of, 1 / (16 * outlook.doubt)
    for seat in range(players):
        top, points = max(top, worth[seat]), points + worth[seat]
    for seat in range(players):
        odds[seat] = max(0.0, 1 + (worth[seat] - top) * slope) ** 16  # the exponential, nearly, and faster
        total += odds[seat]
    for seat in range(players):
        out.of[seat] += share * (odds[seat] / total + outlook.margin * (worth[seat] - points / players))


@kernel
def spring(box: Box, c: Constants, landing: Landing, field: Field) -> None:
    """The pawn settles, and its trap, if it has it, falls on the heaviest load."""
    if landing.trap:
        victim = 1 if landing.seat == 0 else 0
        for seat in range(box.num_players):
            if seat != landing.seat and field.loads[seat] > field.loads[victim]:
                victim = seat
        field.loads[victim] *= 1 - landing.trap * min(max(c.trap_use, 0.0), 1.0)


@kernel
def win_fight(box: Box, outlook: Outlook, field: Field, winner: int, loser: int) -> None:
    field.points[winner] += outlook.prize
    field.loads[winner] += field.loads[loser]
    field.loads[loser], field.soldiers[loser] = 0, box.start


@kernel
def try_march(
    state: Table, box: Box, c: Constants, outlook: Outlook, field: Field, landing: Landing, place: int, option: Option
) -> None:
    """C7. With `NONE` for the place, the soldier stays."""
    seat, after, rival = landing.seat, option.won, NOBODY
    assign(after, field)
    option.odds = 1
    if place != NONE:
        after.soldiers[seat], treasure = place, box.places[place].treasure
        for other in range(box.num_players):
            rival = other if field.soldiers[other] == place and other != seat and place != box.start else rival
        if rival != NOBODY:
            fight = foresee_fight(state, box, c, outlook, seat, rival)
            option.odds = fight.odds
            after.points[seat] += fight.gain
            after.points[rival] -= fight.gain
            assign(option.lost, after)
            win_fight(box, outlook, after, seat, rival)
            win_fight(box, outlook, option.lost, rival, seat)
            spring(box, c, landing, option.lost)
        elif place == box.exit:
            after.points[seat] += after.loads[seat]
            after.soldiers[seat], after.loads[seat] = box.start, 0
        elif treasure != NONE and holds(after.lying, treasure):
            after.lying ^= 1 << int(treasure)
            after.loads[seat] += box.treasure_value[treasure]
    spring(box, c, landing, after)


@kernel
def shortlist(
    state: Table, box: Box, c: Constants, outlook: Outlook, field: Field, landing: Landing, last: bool, level: Level
) -> None:
    """The marches of one move that look best to its seat at first sight: only one, with its values, for its last."""
    seat, option, breadth = landing.seat, new_option(), 1 if last else BREADTH
    ends = box.places[field.soldiers[seat]].marches[landing.steps]
    level.count = level.branch = 0
    for index in range(max(1, ends.count)):
        try_march(state, box, c, outlook, field, landing, ends.places[index] if ends.count else NONE, option)
        if last or ends.count > breadth:
            clear(option.values)
            evaluate(state, box, c, outlook, option.won, option.odds, option.values)
            if option.odds < 1:
                evaluate(state, box, c, outlook, option.lost, 1 - option.odds, option.values)
        rank = level.count
        while rank and level.options[rank - 1].values.of[seat] < option.values.of[seat]:
            if rank < breadth:
                assign(level.options[rank], level.options[rank - 1])
            rank -= 1
        if rank < breadth:
            assign(level.options[rank], option)
            level.count = min(level.count + 1, breadth)


@kernel
def look_ahead(
    state: Table, box: Box, c: Constants, outlook: Outlook, field: Field, first: int, effort: Effort, out: Seats
) -> None:
    """Writes each seat's value of a field after the known moves from `first` to the effort's depth."""
    forecast, stack, index = outlook.forecast, new_stack(), first
    stop = min(effort.depth, forecast.count)
    if first >= stop:
        clear(out)
        evaluate(state, box, c, outlook, field, 1.0, out)
        return
    while not exhausted(effort):
        level, landing, last = stack.levels[index], forecast.landings[index], index + 1 == stop
        marches = box.places[field.soldiers[landing.seat]].marches[landing.steps].count
        effort.work += max(1, marches) * box.num_players * (box.treasures + box.num_players)
        shortlist(
            state, box, c, outlook, field, landing, next_landing(forecast, landing.seat, index + 1) >= stop, level
        )
        level.branch = 2 * level.count * last
        while level.branch == 2 * level.count:  # all of its branches have their values, so its seat chooses
            seat, best = forecast.landings[index].seat, level.options[0].values
            for choice in range(1, level.count):
                if level.options[choice].values.of[seat] > best.of[seat]:
                    best = level.options[choice].values
            if index == first:
                assign(out, best)
                return
            index -= 1
            level = stack.levels[index]
            option, lost = level.options[level.branch // 2], level.branch % 2
            for seat in range(box.num_players):
                part = best.of[seat] * (1 - option.odds if lost else option.odds)
                option.values.of[seat] = option.values.of[seat] + part if lost else part
            level.branch += 2 if option.odds == 1 and not lost else 1
        option = level.options[level.branch // 2]
        field = option.lost if level.branch % 2 else option.won
        index += 1
