"""What the time map is worth to each seat at a glance: its chance to win, plus a little for its lead in points."""

from typing import Annotated

import numpy as np

from ludarium.authoring import (
    Array,
    Record,
    inlined,
    kernel,
    lowest_bit,
    natural,
    scratch,
)
from ludarium.games.cetatea.analysis.equilibrium import new_card_game, solve
from ludarium.games.cetatea.analysis.marches import MapState
from ludarium.games.cetatea.bot.cards import weigh_cards
from ludarium.games.cetatea.bot.estimates import AT_ONCE, BySeat, Estimates, Fight, new_by_seat
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import MAX_PLAYERS, Box, CetateaPosition, Double


class Expected(Record):
    """By seat: its points, with the treasure that it may yet save."""

    of: Annotated[Array[Double], MAX_PLAYERS]


new_expected = scratch(Expected)


@kernel
def update_fight(state: CetateaPosition, box: Box, estimates: Estimates, attacker: int, defender: int) -> None:
    fight, constants = estimates.fights[attacker * MAX_PLAYERS + defender], estimates.constants
    loads = state.players[attacker].carried + state.players[defender].carried
    stake = 1 + abs(estimates.prize) + abs(constants.stake) * loads
    if stake == fight.stake and estimates.average_stake == fight.average_stake:
        return
    game, scale = new_card_game(), estimates.average_stake / stake
    weigh_cards(state, box, attacker, defender, scale, scale, game)
    solve(box, game, False)
    fight.stake, fight.average_stake = stake, estimates.average_stake
    fight.odds = min(max(0.45 + constants.odds_trust * (game.odds - 0.45), 0.0), 1.0)
    fight.gain, cards = 0, game.attacker.support
    while cards:
        card, cards, replies = lowest_bit(cards), cards & cards - 1, game.defender.support
        while replies:
            reply, replies = lowest_bit(replies), replies & replies - 1
            chance = game.attacker.mix[card] * game.defender.mix[reply]
            fight.gain += constants.hand_foresight * stake / 2 * chance * game.bonus[card][reply]


@inlined
def solve_fight(state: CetateaPosition, box: Box, estimates: Estimates, attacker: int, defender: int) -> Fight:
    pair = natural(int(attacker * MAX_PLAYERS + defender))
    if not holds(estimates.solved, pair):
        update_fight(state, box, estimates, attacker, defender)
        estimates.solved |= 1 << pair
    return estimates.fights[pair]


@inlined
def treasure_value(box: Box, estimates: Estimates, sketch: MapState, seat: int) -> float:
    """The points that a soldier may yet save, if it makes for the exit or fetches one more treasure first."""
    constants, lying = estimates.constants, sketch.lying
    place, load = natural(sketch.soldiers[seat].place), sketch.soldiers[seat].load
    detour = all_lying = 0.0
    while lying:
        treasure, lying = lowest_bit(lying), lying & lying - 1
        chance, value = estimates.fetch[treasure][place], box.treasure_value[treasure]
        detour = max(detour, chance * (load + value))
        all_lying += chance * value
    escape = estimates.escape[seat][place]
    haul = max(load * escape, detour) + constants.both * min(load * escape, detour)
    return haul + constants.all_lying * all_lying + constants.fresh_start * min(load, 1.0) * escape * estimates.moves


@inlined
def expect(state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, seat: int, out: Expected) -> None:
    """It also solves the fights that `enter` needs if that seat carries a load."""
    out.of[seat] = sketch.soldiers[seat].points + treasure_value(box, estimates, sketch, seat)
    if (sketch.soldiers[seat].load != 0) & (not holds(estimates.hunted, seat)):
        solve_hunts(state, box, estimates, seat)


@kernel
def solve_hunts(state: CetateaPosition, box: Box, estimates: Estimates, prey: int) -> None:
    estimates.hunted |= 1 << prey
    for hunter in range(box.num_players):
        if hunter != prey:
            solve_fight(state, box, estimates, hunter, prey)


@inlined
def enter_for(players: int, box: Box, estimates: Estimates, sketch: MapState, expected: Expected, column: int) -> None:
    constants, soldiers, points = estimates.constants, sketch.soldiers, new_by_seat().of
    for seat in range(players):
        points[seat] += expected.of[seat]
        place = natural(soldiers[seat].place)
        if soldiers[seat].load and place != box.start:
            chances, load = box.places[place].chance, soldiers[seat].load * estimates.escape[seat][place]
            for hunter in range(players):
                if hunter != seat:
                    loot = load * estimates.fights[hunter * MAX_PLAYERS + seat].odds
                    soon = loot * estimates.lasts[1] * chances[1][natural(soldiers[hunter].place)]
                    later = loot * estimates.lasts[2] * chances[2][natural(soldiers[hunter].place)]
                    points[hunter] += constants.hunt * soon + constants.hunt_later * later
                    points[seat] -= constants.hunted * soon + constants.hunted_later * later
    for seat in range(players):
        estimates.glances.of[seat][natural(column)] = points[seat]


@kernel
def enter(box: Box, estimates: Estimates, sketch: MapState, expected: Expected, column: int) -> None:
    """Writes the expected points into a column of the glances, with what soldiers may capture from each other.

    With the number of players spelled out, the compiler unrolls the loops over the seats.
    """
    if box.num_players == 2:
        enter_for(2, box, estimates, sketch, expected, column)
    elif box.num_players == 3:
        enter_for(3, box, estimates, sketch, expected, column)
    else:
        enter_for(box.num_players, box, estimates, sketch, expected, column)


@kernel
def enter_sketch(state: CetateaPosition, box: Box, estimates: Estimates, sketch: MapState, column: int) -> None:
    expected = new_expected()
    for seat in range(box.num_players):
        expect(state, box, estimates, sketch, seat, expected)
    enter(box, estimates, sketch, expected, column)


@inlined
def evaluate_for(players: int, estimates: Estimates, columns: int) -> None:
    table, slope, margin_weight = estimates.glances.of, 1 / (16 * estimates.temperature), estimates.margin_weight
    for column in range((columns + AT_ONCE - 1) // AT_ONCE * AT_ONCE):
        points, odds = new_by_seat().of, new_by_seat().of
        top, all_points, all_odds = np.float32(table[0][column]), 0.0, 0.0
        for seat in range(players):
            points[seat] = table[seat][column]
            top, all_points = max(top, np.float32(points[seat])), all_points + points[seat]
        for seat in range(players):
            odds[seat] = max(0.0, 1 + float(points[seat] - top) * slope) ** 16  # the exponential, nearly, and faster
            all_odds += odds[seat]
        for seat in range(players):
            table[seat][column] = odds[seat] / all_odds + margin_weight * (points[seat] - all_points / players)


@kernel
def evaluate(box: Box, estimates: Estimates, columns: int) -> None:
    """Turns the points in the first columns of the glances into values, by a softmax."""
    if box.num_players == 2:
        evaluate_for(2, estimates, columns)
    elif box.num_players == 3:
        evaluate_for(3, estimates, columns)
    else:
        evaluate_for(MAX_PLAYERS, estimates, columns)


@kernel
def read_values(estimates: Estimates, column: int, out: BySeat) -> None:
    for seat in range(MAX_PLAYERS):
        out.of[seat] = estimates.glances.of[seat][natural(column)]
