"""What the heuristic takes a card or a tile to be worth: its points now, and what it may bring later."""

import math

from ludarium.authoring import Array, kernel, natural, within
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
        own_dice = in_sight = 0
        for column in range(state.forum.count):
            own_dice += int(state.forum.owners[column] == state.seat)
        picks = own_dice + (0.0 if state.phase == Phase.CASTRUM else 0.5)  # the patricians to expect this round
        for index in range(state.patricians.count):
            tile = natural(state.patricians.tiles[index])
            fits = (colour == GREY) | (box.patrician_sort[tile] >> 1 == colour)
            in_sight = max(in_sight, fits * (1 + box.patrician_value[natural(box.patrician_rank[tile])]))
        value += constants.patricians_in_sight * in_sight * min(picks, 2) * (beds > 0)
        alike = float(state.players[state.seat].estate.provinces[colour])
        bonus = constants.grey_later if colour == GREY else constants.same_colour_later * alike
        return value + constants.province + later * (constants.province_later + bonus)
    colour, home_in_sight = box.patrician_sort[action - box.actions.patrician.start] >> 1, False
    for index in range(state.provinces.count):
        home_in_sight |= box.province_colour[natural(state.provinces.tiles[index])] == colour
    value += constants.provinces_in_sight * (homeless * home_in_sight)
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
