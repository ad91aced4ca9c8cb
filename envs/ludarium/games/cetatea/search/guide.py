"""How search tries all but battle cards: each action is played out to the end of the turn."""

import math

from ludarium.authoring import NOBODY, Array, Stream, folded, kernel
from ludarium.games.cetatea.analysis.effort import MAX_WORK
from ludarium.games.cetatea.analysis.equilibrium import new_card_game, solve
from ludarium.games.cetatea.analysis.marches import lying_treasures
from ludarium.games.cetatea.bot.cards import weigh_cards
from ludarium.games.cetatea.bot.constants import Constants
from ludarium.games.cetatea.bot.estimates import estimate, new_estimates
from ludarium.games.cetatea.bot.heuristic import best_rated, choose, draw_card, in_points, new_ratings, rate_actions
from ludarium.games.cetatea.rules.conflicts import attacker_wins_tie
from ludarium.games.cetatea.rules.state import NONE, Box, CetateaPosition, Phase

ROUGH_GAP = 0.4  # points, where the heuristic chooses by a rule of thumb
NEAR_THE_END = 10  # squares
MANY_MARCHES = 40  # a choice among more is given less work in playouts, of which one search makes thousands


@kernel
def stage(state: CetateaPosition, box: Box) -> int:
    return state.round * (box.turns + 1) + state.turn


@kernel
def rate(
    state: CetateaPosition, box: Box, actions: Array[int], constants: Constants, own: int, _: Stream, gaps: Array[float]
) -> float:
    """In points. Battle cards are left to the heuristic's mix: a best reply to a guessed card is easily read."""
    if state.phase == Phase.LAY or state.phase == Phase.ANSWER:
        return 1.0
    estimates, ratings = new_estimates(), new_ratings()
    estimate(state, box, constants, state.seat, estimates)
    rough = state.phase == Phase.ATTACK or state.phase == Phase.MEETING_TRAP
    if not rough:
        rate_actions(state, box, actions, constants, state.seat, MAX_WORK, ratings)
    for index in range(len(actions)):
        gaps[actions[index]] = ratings.of[index]
    top = gaps[own]
    for index in range(len(actions)):
        gaps[actions[index]] = ROUGH_GAP if rough else in_points(estimates, top - ratings.of[index], top)
    return estimates.temperature


@kernel
def quick_card(state: CetateaPosition, box: Box, actions: Array[int], constants: Constants, stream: Stream) -> int:
    """The heuristic's equilibrium, with a stake that is guessed in place of one that is looked ahead for."""
    attacker, defender = state.players[state.mover], state.players[state.rival]
    stake = 1.0 + box.points.card_game + box.points.seal
    if state.gate == NONE:
        stake += abs(constants.stake) * (attacker.carried + defender.carried)
    else:
        stake += box.points.gate / (box.rounds - state.round + 1)
    rounds_left = box.rounds - state.round - max(attacker.pawn, defender.pawn) / (box.last_square + 1)
    scale = constants.hand * (1 - math.exp(-abs(constants.hand_horizon) * rounds_left)) / stake
    game = new_card_game()
    weigh_cards(state, box, state.mover, state.rival, scale, scale, game)
    solve(box, game, attacker_wins_tie(state, box))
    return draw_card(state, box, actions, game, stream)


@kernel
def play(state: CetateaPosition, box: Box, actions: Array[int], constants: Constants, stream: Stream) -> int:
    """The heuristic, but marches pay no heed to the own traps, so that one choice serves for all determinizations."""
    if state.phase == Phase.LAY or state.phase == Phase.ANSWER:
        return quick_card(state, box, actions, constants, stream)
    if state.phase != Phase.MARCH:
        return choose(state, box, actions, constants, stream)
    ratings, limit = new_ratings(), MAX_WORK if len(actions) <= MANY_MARCHES else MAX_WORK // 20
    rate_actions(state, box, actions, constants, NOBODY, limit, ratings)
    return best_rated(actions, ratings)


@kernel
def situation(state: CetateaPosition, box: Box) -> int:
    """A hash of the moves to come, the time map and the pawns (for a march, those near the end). Cards have none."""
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
