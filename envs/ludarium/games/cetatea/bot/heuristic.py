"""The heuristic. It looks ahead through the turn's known moves, and draws its battle card from an equilibrium.

Of the secrets, it reads only the deciding seat's own traps.
"""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, Stream, assign, count_bits, kernel, scratch, uniform
from ludarium.games.cetatea.analysis.effort import MAX_WORK, Effort, allow, new_effort, next_index
from ludarium.games.cetatea.analysis.equilibrium import CardGame, new_card_game, solve
from ludarium.games.cetatea.analysis.forecast import (
    Landing,
    chance_to_be_last,
    foresee,
    landing_square,
    possible_losses,
)
from ludarium.games.cetatea.analysis.marches import new_map
from ludarium.games.cetatea.bot.cards import weigh_cards
from ludarium.games.cetatea.bot.constants import Constants
from ludarium.games.cetatea.bot.estimates import (
    BySeat,
    Estimates,
    credit_landing,
    estimate,
    estimate_round,
    new_by_seat,
    new_estimates,
)
from ludarium.games.cetatea.bot.lookahead import DEPTH, Level, look_ahead, new_level, new_option, shortlist, try_march
from ludarium.games.cetatea.encoding.actions import target_of
from ludarium.games.cetatea.rules import conflicts, time_map
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.state import MAX_PLACES, MAX_STEPS, NONE, Box, CetateaPosition, Double, Phase

STAKE_DEPTH = 3  # the moves looked at to judge what a Card Game is for
LEAST_STAKE = 1.0  # points


class Ratings(Record):
    of: Annotated[Array[Double], MAX_PLACES]  # the value of each legal action, in their order


new_ratings, new_position, new_landing = scratch(Ratings), scratch(CetateaPosition), scratch(Landing)


@kernel
def value_of_march(state: CetateaPosition, box: Box, estimates: Estimates, effort: Effort, place: int) -> float:
    option, values = new_option(), new_by_seat()
    try_march(state, box, estimates, estimates.sketch, estimates.forecast.landings[0], place, option)
    value = 0.0
    for lost in range(1 + (option.odds < 1)):
        look_ahead(state, box, estimates, option.lost if lost else option.won, 1, effort, values)
        value += values.of[state.seat] * (1 - option.odds if lost else option.odds)
    return value


@kernel
def value_of_trial(
    state: CetateaPosition, box: Box, constants: Constants, estimates: Estimates, effort: Effort, action: int
) -> float:
    """A seal, a retake or a trap, tried on a copy. An opponent who may retake a gate is taken to do so."""
    trial, values = new_position(), new_by_seat()
    assign(trial, state)
    price = np.float32(0)  # as precise as the points
    if state.phase == Phase.SEAL:
        trial.players[state.seat].seals[action - box.actions.seal.start] += 1
    elif state.phase == Phase.RETAKE:
        if action == box.actions.retake.start or conflicts.offer_retake(trial, box, state.seat) == Phase.RETAKE:
            conflicts.retake(trial, box)
    elif action != box.actions.passing.start:
        conflicts.play_trap(trial, box, target_of(state, box, action))
        price = np.float32(constants.trap_price + constants.trap_price_later * (box.rounds - 1 - state.round))
    estimate(trial, box, constants, state.seat, estimates)
    estimates.sketch.soldiers[state.seat].points -= float(price)
    look_ahead(trial, box, estimates, estimates.sketch, 0, effort, values)
    return values.of[state.seat]


@kernel
def rate_actions(
    state: CetateaPosition, box: Box, actions: Array[int], constants: Constants, observer: int, limit: int, out: Ratings
) -> int:
    """Marches, by what `observer` knows; or seals, retakes or traps. Returns the work that it took."""
    estimates, effort, index = new_estimates(), new_effort(), 0
    allow(effort, DEPTH if state.phase == Phase.MARCH or state.phase == Phase.TRAP else 0, limit, len(actions))
    if state.phase == Phase.MARCH:
        estimate(state, box, constants, observer, estimates)
    while index < len(actions):
        if state.phase == Phase.MARCH:
            out.of[index] = value_of_march(state, box, estimates, effort, actions[index] - box.actions.march.start)
        else:
            out.of[index] = value_of_trial(state, box, constants, estimates, effort, actions[index])
        index = next_index(effort, index)
    return effort.work


@kernel
def best_rated(actions: Array[int], ratings: Ratings) -> int:
    best = 0
    for index in range(1, len(actions)):
        if ratings.of[index] > ratings.of[best]:
            best = index
    return actions[best]


@kernel
def in_points(estimates: Estimates, difference: float, value: float) -> float:
    """The points that make such a difference to a seat whose value is about `value`."""
    chance = min(max(value, 0.02), 0.98)
    return difference / (chance * (1 - chance) / estimates.temperature + estimates.margin_weight)


@kernel
def values_after_card_game(
    state: CetateaPosition, box: Box, constants: Constants, estimates: Estimates, effort: Effort, winner: int,
    prize: float, out: BySeat,
) -> None:  # fmt: skip
    trial = new_position()
    assign(trial, state)
    if state.gate == NONE:
        time_map.rout(trial, box, winner, state.rival if winner == state.mover else state.mover)
    else:
        trial.phase = Phase.NEXT_MOVE
        if winner == state.mover and conflicts.conquer(trial, box) == Phase.RETAKE:
            conflicts.retake(trial, box)
    estimate(trial, box, constants, NOBODY, estimates)
    estimates.sketch.soldiers[winner].points += prize
    look_ahead(trial, box, estimates, estimates.sketch, 0, effort, out)


@kernel
def solve_card_game(state: CetateaPosition, box: Box, constants: Constants, game: CardGame) -> None:
    """Both mixes. They depend only on what every seat knows, so they are one equilibrium and give nothing away."""
    attacker, defender = state.mover, state.rival
    estimates, after, effort, won, lost = new_estimates(), new_estimates(), new_effort(), new_by_seat(), new_by_seat()
    foresee(state, box, NOBODY, estimates.forecast)
    estimate_round(state, box, constants, estimates)
    prize = estimates.prize if state.gate == NONE else box.points.card_game
    allow(effort, STAKE_DEPTH if state.gate == NONE else 0, MAX_WORK, 2)
    loses = 0
    while loses < 2:
        winner = defender if loses else attacker
        values_after_card_game(state, box, constants, after, effort, winner, prize, lost if loses else won)
        loses = next_index(effort, loses)
    attack_scale = scale_of_hands(estimates, won.of[attacker], lost.of[attacker])
    defence_scale = scale_of_hands(estimates, lost.of[defender], won.of[defender])
    weigh_cards(state, box, attacker, defender, attack_scale, defence_scale, game)
    solve(box, game, conflicts.attacker_wins_tie(state, box))


@kernel
def scale_of_hands(estimates: Estimates, if_won: float, if_lost: float) -> float:
    """The average stake of later Card Games, over the stake of one that has these values to a seat."""
    return estimates.average_stake / max(LEAST_STAKE, in_points(estimates, if_won - if_lost, (if_won + if_lost) / 2))


@kernel
def draw_card(state: CetateaPosition, box: Box, actions: Array[int], game: CardGame, stream: Stream) -> int:
    """From the deciding seat's mix."""
    ticket, action = uniform(stream), actions[0]
    mix = game.attacker.mix if state.phase == Phase.LAY else game.defender.mix
    for index in range(len(actions)):
        if ticket >= 0 and mix[actions[index] - box.actions.card.start] > 0:
            action = actions[index]
            ticket -= mix[action - box.actions.card.start]
    return action


@kernel
def value_of_move(state: CetateaPosition, box: Box, estimates: Estimates, seat: int, steps: int, level: Level) -> float:
    """To the deciding seat, if another or itself had one more move after the known ones. `level` is room to work in."""
    sketch, landing, constants = new_map(), new_landing(), estimates.constants
    assign(sketch, estimates.sketch)
    sketch.soldiers[seat].points += constants.tempo * steps
    landing.seat = seat
    square = landing_square(box, estimates.forecast, seat, steps)
    if square <= box.last_square:
        landing.steps = steps
        credit_landing(state, box, constants, seat, square, estimates.forecast.certainty[seat], sketch)
    else:
        sketch.soldiers[seat].points += constants.finish * box.points.finish / 2
    shortlist(state, box, estimates, sketch, landing, 1, level)
    return level.choices[0].values.of[state.seat]


@kernel
def rate_attacks(state: CetateaPosition, box: Box, actions: Array[int], constants: Constants, out: Ratings) -> None:
    """The opponent has its duel against this card in place of an average one; and who comes last has one duel less."""
    estimates, level = new_estimates(), new_level()
    estimate(state, box, constants, state.seat, estimates)
    for index in range(estimates.forecast.count):  # the moves won so far, each as it most likely goes
        landing, option = estimates.forecast.landings[index], level.option
        shortlist(state, box, estimates, estimates.sketch, landing, 1, level)
        try_march(state, box, estimates, estimates.sketch, landing, level.choices[0].place, option)
        assign(estimates.sketch, option.won if option.odds > 0.5 else option.lost)
    losses = possible_losses(state, box)
    before, average, against_card_up = new_by_seat(), new_by_seat().of, new_by_seat().of
    look_ahead(state, box, estimates, estimates.sketch, 0, new_effort(), before)
    for seat in range(box.num_players):
        for steps in range(1, MAX_STEPS + 1):
            if box.step_chance[steps]:
                gain = value_of_move(state, box, estimates, seat, steps, level) - before.of[state.seat]
                average[seat] += gain * box.step_chance[steps] / 2
                if holds(losses, steps):
                    against_card_up[seat] += gain / count_bits(state.unturned)
    for index in range(len(actions)):
        opponent = target_of(state, box, actions[index])
        out.of[index] = against_card_up[opponent] - average[opponent]
        for seat in range(box.num_players):
            out.of[index] -= constants.last_card * chance_to_be_last(state, box, opponent, seat) * average[seat]


@kernel
def wants_duel_bonus(state: CetateaPosition, box: Box, constants: Constants) -> bool:
    finish = box.points.finish / box.squares[state.players[state.seat].pawn].moves_left
    rounds = box.rounds - 1 - state.round
    return constants.duel_trap + constants.duel_trap_later * rounds + constants.duel_trap_finish * finish > 0


@kernel
def draws(state: CetateaPosition, box: Box, actions: Array[int], constants: Constants) -> int:
    """Only a battle card is left to chance."""
    return int(state.phase == Phase.LAY or state.phase == Phase.ANSWER)


@kernel
def choose(state: CetateaPosition, box: Box, actions: Array[int], constants: Constants, stream: Stream) -> int:
    if draws(state, box, actions, constants):
        game = new_card_game()
        solve_card_game(state, box, constants, game)
        return draw_card(state, box, actions, game, stream)
    if state.phase == Phase.MEETING_TRAP:
        return box.actions.trap.start if wants_duel_bonus(state, box, constants) else box.actions.passing.start
    ratings = new_ratings()
    if state.phase == Phase.ATTACK:
        rate_attacks(state, box, actions, constants, ratings)
    else:
        rate_actions(state, box, actions, constants, state.seat, MAX_WORK, ratings)
    return best_rated(actions, ratings)
