"""What the heuristic takes a card or a tile to be worth: its points now, and what it may bring later."""

import math

from ludarium.authoring import Array, kernel, within
from ludarium.games.alea.analysis.gains import gain_from_pick, rival_points
from ludarium.games.alea.bot.constants import Constants
from ludarium.games.alea.rules.state import GREY, AleaPosition, Box, Phase


@kernel
def game_left(state: AleaPosition, box: Box, constants: Constants) -> float:
    """Below 1, and 0 in the last round."""
    rounds = box.rounds - 1 - state.round
    return rounds / (rounds + 0.1 + abs(constants.horizon))


@kernel
def pick_value(state: AleaPosition, box: Box, constants: Constants, action: int) -> float:
    later = game_left(state, box, constants)
    points, beds, homeless = gain_from_pick(state, box, action)
    value = points + later * (constants.bed_later * beds + constants.homeless_later * homeless)
    if within(box.actions.card, action):
        return value + later * constants.cards_later[action - box.actions.card.start]
    if within(box.actions.province, action):
        colour = box.province_colour[action - box.actions.province.start]
        picks = 0.0 if state.phase == Phase.CASTRUM else 0.5  # the patricians that the seat can expect this round
        for column in range(state.forum.count):
            picks += state.forum.owners[column] == state.seat
        in_sight = 0
        for tile in state.patricians.tiles[: state.patricians.count]:
            if colour == GREY or tile // (2 * box.patrician_ranks) == colour:
                in_sight = max(in_sight, 1 + box.patrician_value[tile % box.patrician_ranks])
        value += constants.patricians_in_sight * in_sight * min(picks, 2) * (beds > 0)
        alike = state.players[state.seat].estate.provinces[colour]
        bonus = constants.grey_later if colour == GREY else constants.same_colour_later * alike
        return value + constants.province + later * (constants.province_later + bonus)
    colour = (action - box.actions.patrician.start) // (2 * box.patrician_ranks)
    for tile in state.provinces.tiles[: state.provinces.count]:
        if box.province_colour[tile] == colour:
            value += constants.provinces_in_sight * homeless
            break
    return value + constants.patrician + later * constants.patrician_later


@kernel
def best_pick(state: AleaPosition, box: Box, actions: Array[int], constants: Constants, denying: bool) -> int:
    """If `denying`, a tile is worth more for what it would have given a rival."""
    best, most = actions[0], -math.inf
    for action in actions:
        value = pick_value(state, box, constants, action)
        if denying:
            value += constants.denial * rival_points(state, box, action)
        if value > most:
            best, most = action, value
    return best
