"""The heuristic. It looks ahead through the turn's known moves, and draws its battle card from an equilibrium.

`worth.py` values a position, `search.py` looks ahead, and `battle.py` values a hand. `bot.json` holds the constants,
which are frozen. Of the secrets, all of these read only the deciding seat's own traps.
"""

import math
from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, Stream, assign, kernel, scratch, seat_after, uniform
from ludarium.games.cetatea.battle import weigh_cards
from ludarium.games.cetatea.conflicts import attacker_wins_tie, conquer, offer_retake, retake, spring_trap, trap_here
from ludarium.games.cetatea.effort import MAX_WORK, Effort, allow, new_effort, next_index
from ludarium.games.cetatea.equilibrium import Contest, Double, new_contest, solve
from ludarium.games.cetatea.forecast import Landing, chance_to_be_last, landing_square
from ludarium.games.cetatea.hands import holds, size_of
from ludarium.games.cetatea.search import DEPTH, Level, look_ahead, new_option, new_seats, shortlist, try_march
from ludarium.games.cetatea.state import MAX_PLACES, MAX_STEPS, NONE, Box, Phase, Table
from ludarium.games.cetatea.time_map import rout
from ludarium.games.cetatea.worth import Constants, Field, Outlook, Seats, credit_landing, survey

STAKE_DEPTH = 3  # the moves looked at to judge what a Card Game is for
LEAST_STAKE = 1.0  # points


class Ratings(Record):
    """The value of each legal action to the deciding seat."""

    of: Annotated[Array[Double], MAX_PLACES]


new_ratings = scratch(Ratings)
new_table, new_outlook, new_field = scratch(Table), scratch(Outlook), scratch(Field)
new_level, new_landing = scratch(Level), scratch(Landing)


@kernel
def value_of_march(state: Table, box: Box, c: Constants, outlook: Outlook, effort: Effort, action: int) -> float:
    option, values, value, place = new_option(), new_seats(), 0.0, action - box.actions.march.start
    try_march(state, box, c, outlook, outlook.field, outlook.forecast.landings[0], place, option)
    for lost in range(1 + (option.odds < 1)):
        look_ahead(state, box, c, outlook, option.lost if lost else option.won, 1, effort, values)
        value += values.of[state.seat] * (1 - option.odds if lost else option.odds)
    return value


@kernel
def appraise(state: Table, box: Box, c: Constants, observer: int, effort: Effort, gift: Seats, out: Seats) -> None:
    """Each seat's value of a position, with a gift of points."""
    outlook = new_outlook()
    survey(state, box, c, observer, outlook)
    for seat in range(box.num_players):
        outlook.field.points[seat] += gift.of[seat]
    look_ahead(state, box, c, outlook, outlook.field, 0, effort, out)


@kernel
def value_by_trial(state: Table, box: Box, c: Constants, effort: Effort, action: int) -> float:
    """A seal, a retake or a trap, tried on a copy. An opponent who may retake a gate is taken to do so."""
    seat, spans, trial, values, gift = state.seat, box.actions, new_table(), new_seats(), new_seats()
    assign(trial, state)
    if state.phase == Phase.SEAL:
        trial.players[seat].seals[action - spans.seal.start] += 1
    elif state.phase == Phase.RETAKE:
        if action == spans.retake.start or offer_retake(trial, box, seat) == Phase.RETAKE:
            retake(trial, box)
    elif action != spans.passing.start:
        trial.players[seat].traps ^= 1 << trap_here(state, box)
        trial.unplayed ^= 1 << trap_here(state, box)
        spring_trap(trial, box, seat_after(box, seat, action - spans.trap.start))
        gift.of[seat] = -c.trap_price - c.trap_price_later * (box.rounds - 1 - state.round)
    appraise(trial, box, c, seat, effort, gift, values)
    return values.of[seat]


@kernel
def rate_actions(
    state: Table, box: Box, actions: Array[int], c: Constants, observer: int, limit: int, out: Ratings
) -> int:
    """Marches, seals, retakes or traps. Returns the work that it took."""
    outlook, effort, index = new_outlook(), new_effort(), 0
    allow(effort, DEPTH if state.phase == Phase.MARCH or state.phase == Phase.TRAP else 0, limit, len(actions))
    if state.phase == Phase.MARCH:
        survey(state, box, c, observer, outlook)
    while index < len(actions):
        if state.phase == Phase.MARCH:
            out.of[index] = value_of_march(state, box, c, outlook, effort, actions[index])
        else:
            out.of[index] = value_by_trial(state, box, c, effort, actions[index])
        index = next_index(effort, index)
    return effort.work


@kernel
def best_rated(state: Table, box: Box, actions: Array[int], c: Constants, observer: int, limit: int) -> int:
    ratings, best = new_ratings(), 0
    rate_actions(state, box, actions, c, observer, limit, ratings)
    for index in range(1, len(actions)):
        if ratings.of[index] > ratings.of[best]:
            best = index
    return actions[best]


@kernel
def stake_in_points(outlook: Outlook, if_won: float, if_lost: float) -> float:
    chance = min(max((if_won + if_lost) / 2, 0.02), 0.98)
    return max(LEAST_STAKE, (if_won - if_lost) / (chance * (1 - chance) / outlook.doubt + outlook.margin))


@kernel
def weigh_contest(state: Table, box: Box, c: Constants, contest: Contest) -> None:
    """Both mixes. They depend only on what every seat knows, so they are one equilibrium and give nothing away."""
    outlook, trial, won, lost = new_outlook(), new_table(), new_seats(), new_seats()
    survey(state, box, c, NOBODY, outlook)
    effort, outcome = new_effort(), 0
    allow(effort, STAKE_DEPTH if state.gate == NONE else 0, MAX_WORK, 2)
    while outcome < 2:
        winner, loser = state.rival if outcome else state.mover, state.mover if outcome else state.rival
        gift = new_seats()
        gift.of[winner] = outlook.prize if state.gate == NONE else box.points.card_game
        assign(trial, state)
        if state.gate == NONE:
            rout(trial, box, winner, loser)
        else:
            trial.phase = Phase.NEXT_MOVE
            if winner == state.mover and conquer(trial, box) == Phase.RETAKE:
                retake(trial, box)
        appraise(trial, box, c, NOBODY, effort, gift, lost if outcome else won)
        outcome = next_index(effort, outcome)
    attack_scale = outlook.hand / stake_in_points(outlook, won.of[state.mover], lost.of[state.mover])
    defence_scale = outlook.hand / stake_in_points(outlook, lost.of[state.rival], won.of[state.rival])
    weigh_cards(state, box, state.mover, state.rival, attack_scale, defence_scale, contest)
    solve(box, contest, attacker_wins_tie(state, box))


@kernel
def draw_card(state: Table, box: Box, actions: Array[int], contest: Contest, stream: Stream) -> int:
    ticket, action = uniform(stream), actions[0]
    mix = contest.attacker.mix if state.phase == Phase.LAY else contest.defender.mix
    for index in range(len(actions)):
        if ticket >= 0 and mix[actions[index] - box.actions.card.start] > 0:
            action = actions[index]
            ticket -= mix[action - box.actions.card.start]
    return action


@kernel
def value_of_move(state: Table, box: Box, c: Constants, outlook: Outlook, seat: int, steps: int, level: Level) -> float:
    """To the deciding seat, if another or itself had one more move after the known ones."""
    field, landing, square = new_field(), new_landing(), landing_square(box, outlook.forecast, seat, steps)
    assign(field, outlook.field)
    landing.seat, landing.steps = seat, steps
    field.points[seat] += c.tempo * steps
    if square <= box.last_square:
        credit_landing(state, box, c, seat, square, outlook.forecast.certainty[seat], field)
    else:
        landing.steps = 0
        field.points[seat] += c.finish * box.points.finish / 2
    shortlist(state, box, c, outlook, field, landing, True, level)
    return level.options[0].values.of[state.seat]


@kernel
def best_attack(state: Table, box: Box, actions: Array[int], c: Constants) -> int:
    """The opponent has its duel against this card in place of an average one; and who comes last has one duel less."""
    outlook, level, values, usual, now = new_outlook(), new_level(), new_seats(), new_seats(), new_seats()
    survey(state, box, c, state.seat, outlook)
    for index in range(outlook.forecast.count):
        shortlist(state, box, c, outlook, outlook.field, outlook.forecast.landings[index], True, level)
        assign(outlook.field, level.options[0].won if level.options[0].odds > 0.5 else level.options[0].lost)
    look_ahead(state, box, c, outlook, outlook.field, 0, new_effort(), values)
    for seat in range(box.num_players):
        for steps in range(1, MAX_STEPS + 1):
            if box.step_chance[steps]:
                gain = value_of_move(state, box, c, outlook, seat, steps, level) - values.of[state.seat]
                usual.of[seat] += gain * box.step_chance[steps] / 2
                for card in range(state.card_up, box.main_cards):
                    if holds(state.unturned, card) and box.main_value[card] - box.main_value[state.card_up] == steps:
                        now.of[seat] += gain / size_of(state.unturned)
    best, most = actions[0], -math.inf
    for index in range(len(actions)):
        opponent = seat_after(box, state.seat, actions[index] - box.actions.attack.start + 1)
        value = now.of[opponent] - usual.of[opponent]
        for seat in range(box.num_players):
            value -= c.last_card * chance_to_be_last(state, box, opponent, seat) * usual.of[seat]
        if value > most:
            best, most = actions[index], value
    return best


@kernel
def wants_duel_bonus(state: Table, box: Box, c: Constants) -> bool:
    finish = box.points.finish / box.squares[state.players[state.seat].pawn].moves_left
    return c.duel_trap + c.duel_trap_later * (box.rounds - 1 - state.round) + c.duel_trap_finish * finish > 0


@kernel
def choose(state: Table, box: Box, actions: Array[int], c: Constants, stream: Stream) -> int:
    match state.phase:
        case Phase.ATTACK:
            return best_attack(state, box, actions, c)
        case Phase.LAY | Phase.ANSWER:
            contest = new_contest()
            weigh_contest(state, box, c, contest)
            return draw_card(state, box, actions, contest, stream)
        case Phase.MEETING_TRAP:
            return box.actions.trap.start if wants_duel_bonus(state, box, c) else box.actions.passing.start
    return best_rated(state, box, actions, c, state.seat, MAX_WORK)
