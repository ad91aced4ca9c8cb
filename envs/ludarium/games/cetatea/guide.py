"""How search tries all but battle cards: each action is played out to the end of the turn."""

import math

from ludarium.authoring import NOBODY, Array, Stream, folded, kernel
from ludarium.games.cetatea.battle import weigh_cards
from ludarium.games.cetatea.bot import (
    best_attack,
    best_rated,
    draw_card,
    new_outlook,
    new_ratings,
    rate_actions,
    wants_duel_bonus,
)
from ludarium.games.cetatea.conflicts import attacker_wins_tie
from ludarium.games.cetatea.effort import MAX_WORK
from ludarium.games.cetatea.equilibrium import new_contest, solve
from ludarium.games.cetatea.state import NONE, Box, Phase, Table
from ludarium.games.cetatea.trips import lying_treasures
from ludarium.games.cetatea.worth import Constants, survey

ROUGH_GAP = 0.4  # points, where the heuristic chooses by a rule of thumb
NEAR_THE_END = 10  # squares
MANY_MARCHES = 40  # a choice among more is given less work in playouts, of which one search makes thousands


@kernel
def stage(state: Table, box: Box) -> int:
    return state.round * (box.turns + 1) + state.turn


@kernel
def rate(
    state: Table, box: Box, actions: Array[int], c: Constants, own: int, _stream: Stream, gaps: Array[float]
) -> float:
    """In points. Battle cards are left to the heuristic's mix: a best reply to a guessed card is easily read."""
    if state.phase == Phase.LAY or state.phase == Phase.ANSWER:
        return 1.0
    outlook = new_outlook()
    survey(state, box, c, state.seat, outlook)
    if state.phase == Phase.ATTACK or state.phase == Phase.MEETING_TRAP:
        for index in range(len(actions)):
            gaps[actions[index]] = ROUGH_GAP
        return outlook.doubt
    ratings = new_ratings()
    rate_actions(state, box, actions, c, state.seat, MAX_WORK, ratings)
    for index in range(len(actions)):
        gaps[actions[index]] = ratings.of[index]
    top = gaps[own]
    chance = min(max(top, 0.02), 0.98)
    for index in range(len(actions)):
        gaps[actions[index]] = (top - gaps[actions[index]]) / (chance * (1 - chance) / outlook.doubt + outlook.margin)
    return outlook.doubt


@kernel
def quick_card(state: Table, box: Box, actions: Array[int], c: Constants, stream: Stream) -> int:
    """The heuristic's equilibrium, with a stake that is guessed in place of one that is searched for."""
    contest = new_contest()
    points = box.points
    attacker = state.players[state.mover]
    defender = state.players[state.rival]
    stake = 1.0 + points.card_game + points.seal
    if state.gate == NONE:
        stake += abs(c.stake) * (attacker.carried + defender.carried)
    else:
        stake += points.gate / (box.rounds - state.round + 1)
    later = box.rounds - state.round - max(attacker.pawn, defender.pawn) / (box.last_square + 1)
    scale = c.hand * (1 - math.exp(-abs(c.hand_horizon) * later)) / stake
    weigh_cards(state, box, state.mover, state.rival, scale, scale, contest)
    solve(box, contest, attacker_wins_tie(state, box))
    return draw_card(state, box, actions, contest, stream)


@kernel
def play(state: Table, box: Box, actions: Array[int], c: Constants, stream: Stream) -> int:
    """Marches pay no heed to the own traps, so that one choice serves for all determinizations."""
    match state.phase:
        case Phase.LAY | Phase.ANSWER:
            return quick_card(state, box, actions, c, stream)
        case Phase.MEETING_TRAP:
            return box.actions.trap.start if wants_duel_bonus(state, box, c) else box.actions.passing.start
        case Phase.ATTACK:
            return best_attack(state, box, actions, c)
    return best_rated(state, box, actions, c, NOBODY, MAX_WORK if len(actions) <= MANY_MARCHES else MAX_WORK // 20)


@kernel
def situation(state: Table, box: Box) -> int:
    """The moves to come, the time map and the pawns; for a march, only those near the end. Cards are drawn anew."""
    if state.phase == Phase.LAY or state.phase == Phase.ANSWER or state.phase == Phase.MEETING_TRAP:
        return 0
    key = folded(lying_treasures(state, box), (stage(state, box) * 16 + state.phase) * 8 + state.seat)
    for index in range(max(0, state.moves_begun - 1), state.moves_won):
        key = folded(key, int(state.moves[index].seat) * 16 + int(state.moves[index].steps))
    if state.phase == Phase.ATTACK:
        key = folded(key, state.unturned * 16 + state.card_up)
        for seat in range(box.num_players):
            key = folded(key, state.players[seat].face_down)
    for seat in range(box.num_players):
        player = state.players[seat]
        pawn = player.pawn if state.phase != Phase.MARCH or player.pawn > box.last_square - NEAR_THE_END else 0
        key = folded(key, (player.carried * 128 + player.soldier) * 128 + pawn)
    return key
