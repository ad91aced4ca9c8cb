"""The heuristic's look ahead through the turn's known moves, in which each seat marches for its own good.

The value of a position to a seat is its chance to win, plus a little for its lead in points.
"""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, assign, clear, inlined, kernel, scratch
from ludarium.games.cetatea.analysis.effort import Effort, exhausted
from ludarium.games.cetatea.analysis.equilibrium import new_card_game, solve
from ludarium.games.cetatea.analysis.forecast import Landing, known_ends, next_march
from ludarium.games.cetatea.analysis.marches import MapState, make_move, rival_on
from ludarium.games.cetatea.bot.cards import weigh_cards
from ludarium.games.cetatea.bot.estimates import BySeat, Estimates, Fight, new_by_seat
from ludarium.games.cetatea.rules.hands import lowest_of
from ludarium.games.cetatea.rules.state import MAX_PLAYERS, NONE, Box, CetateaPosition

DEPTH = 5  # moves
BREADTH = 6  # the marches that are followed further, of a seat that moves again in this turn


class Option(Record):
    """One march, and what follows if its Card Game is won and if it is lost. Without one, the odds are 1."""

    odds: float
    won: MapState
    lost: MapState
    values: BySeat


class Level(Record):
    """One move's options. Branch 2n is option n won, and the next one is that option lost."""

    count: int
    branch: int  # the one being followed
    options: Annotated[Array[Option], BREADTH]


class Stack(Record):
    levels: Annotated[Array[Level], DEPTH]


new_option, new_level, new_stack = scratch(Option), scratch(Level), scratch(Stack)


@kernel
def solve_fight(state: CetateaPosition, box: Box, estimates: Estimates, attacker: int, defender: int) -> Fight:
    fight, constants = estimates.fights[attacker * MAX_PLAYERS + defender], estimates.constants
    if not fight.solved:
        loads = state.players[attacker].carried + state.players[defender].carried
        stake = 1 + abs(estimates.prize) + abs(constants.stake) * loads
        game, scale = new_card_game(), estimates.average_stake / stake
        weigh_cards(state, box, attacker, defender, scale, scale, game)
        solve(box, game, False)
        fight.solved = True
        fight.odds = min(max(0.45 + constants.odds_trust * (game.odds - 0.45), 0.0), 1.0)
        for card in range(box.battle_cards):
            for reply in range(box.battle_cards):
                chance = game.attacker.mix[card] * game.defender.mix[reply]
                fight.gain += constants.hand_foresight * stake / 2 * chance * game.bonus[card][reply]
    return fight


@kernel
def treasure_value(box: Box, estimates: Estimates, sketch: MapState, seat: int) -> float:
    """The points that a soldier may yet save, if it makes for the exit or fetches one more treasure first."""
    constants, lying = estimates.constants, sketch.lying
    place, load = sketch.soldiers[seat].place, sketch.soldiers[seat].load
    detour = all_lying = 0.0
    while lying:
        treasure, lying = lowest_of(lying), lying & lying - 1
        chance, value = estimates.fetch[treasure][place], box.treasure_value[treasure]
        detour = max(detour, chance * (load + value))
        all_lying += chance * value
    escape = estimates.escape[seat][place]
    haul = max(load * escape, detour) + constants.both * min(load * escape, detour)
    return haul + constants.all_lying * all_lying + constants.fresh_start * min(load, 1.0) * escape * estimates.moves


@kernel
def add_values(
    state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, share: float, out: BySeat
) -> None:
    """Adds a share of each seat's value, with no look ahead: a softmax of the points that each expects."""
    constants, soldiers = estimates.constants, sketch.soldiers
    points, odds = new_by_seat().of, new_by_seat().of
    for seat in range(box.num_players):
        points[seat] += soldiers[seat].points + treasure_value(box, estimates, sketch, seat)
        place = soldiers[seat].place
        if soldiers[seat].load and place != box.start:
            chances, load = box.places[place].chance, soldiers[seat].load * estimates.escape[seat][place]
            for hunter in range(box.num_players):
                if hunter != seat:
                    fight = estimates.fights[hunter * MAX_PLAYERS + seat]
                    if not fight.solved:
                        solve_fight(state, box, estimates, hunter, seat)
                    soon = load * fight.odds * estimates.lasts[1] * chances[1][soldiers[hunter].place]
                    later = load * fight.odds * estimates.lasts[2] * chances[2][soldiers[hunter].place]
                    points[hunter] += constants.hunt * soon + constants.hunt_later * later
                    points[seat] -= constants.hunted * soon + constants.hunted_later * later
    top, all_points, all_odds = points[0], 0.0, 0.0
    for seat in range(box.num_players):
        top, all_points = max(top, points[seat]), all_points + points[seat]
    slope = 1 / (16 * estimates.temperature)
    for seat in range(box.num_players):
        odds[seat] = max(0.0, 1 + (points[seat] - top) * slope) ** 16  # the exponential, nearly, and faster
        all_odds += odds[seat]
    for seat in range(box.num_players):
        lead = points[seat] - all_points / box.num_players
        out.of[seat] += share * (odds[seat] / all_odds + estimates.margin_weight * lead)


@inlined
def try_march(
    state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, landing: Landing, place: int, out: Option
) -> None:
    """With `NONE` for the place, the soldier stays."""
    assign(out.won, sketch)
    out.odds = 1
    rival = rival_on(box, sketch, landing.seat, place)
    if rival != NOBODY:
        fight = solve_fight(state, box, estimates, landing.seat, rival)
        out.odds = fight.odds
        out.won.soldiers[landing.seat].points += fight.gain
        out.won.soldiers[rival].points -= fight.gain
    trap = landing.trap * min(max(estimates.constants.trap_use, 0.0), 1.0)
    make_move(box, landing.seat, place, rival, estimates.prize, trap, out.won, out.lost)


@kernel
def shortlist(
    state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, landing: Landing, breadth: int, out: Level
) -> None:
    """So many marches of one move as look best to its seat at first sight. With a breadth of 1, it has its values."""
    seat, option = landing.seat, new_option()
    ends = box.places[sketch.soldiers[seat].place].marches[landing.steps]
    out.count = out.branch = 0
    for index in range(max(1, ends.count)):
        try_march(state, box, estimates, sketch, landing, ends.places[index] if ends.count else NONE, option)
        if breadth == 1 or ends.count > breadth:
            clear(option.values)
            add_values(state, box, estimates, option.won, option.odds, option.values)
            if option.odds < 1:
                add_values(state, box, estimates, option.lost, 1 - option.odds, option.values)
        rank = out.count
        while rank and out.options[rank - 1].values.of[seat] < option.values.of[seat]:
            if rank < breadth:
                assign(out.options[rank], out.options[rank - 1])
            rank -= 1
        if rank < breadth:
            assign(out.options[rank], option)
            out.count = min(out.count + 1, breadth)


@kernel
def look_ahead(
    state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, first: int, effort: Effort, out: BySeat
) -> None:
    """Writes each seat's value after the known moves from the index `first` to the effort's depth, at most `DEPTH`.

    It goes depth first, with a stack of its own, since a kernel cannot call itself.
    """
    forecast, stop = estimates.forecast, min(effort.depth, estimates.forecast.count)
    if first >= stop:
        clear(out)
        add_values(state, box, estimates, sketch, 1.0, out)
        return
    stack, index = new_stack(), first
    while not exhausted(effort):
        level, landing = stack.levels[index], forecast.landings[index]
        moves_again = next_march(forecast, landing.seat, index + 1) < stop
        shortlist(state, box, estimates, sketch, landing, BREADTH if moves_again else 1, level)
        marches = known_ends(box, forecast, index, sketch.soldiers[landing.seat].place).count
        effort.work += max(1, marches) * box.num_players * (box.treasures + box.num_players)
        level.branch = 2 * level.count if index + 1 == stop else 0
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
        sketch = option.lost if level.branch % 2 else option.won
        index += 1
