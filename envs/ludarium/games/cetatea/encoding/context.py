"""The components in play, as numbers."""

import numpy as np
from numpy.typing import ArrayLike

from ludarium.games.cetatea.rules.components import CetateaComponents
from ludarium.games.cetatea.rules.state import MAX_SQUARES, Box

MEANINGS = {
    "rules": "rounds / 4; turns in a round / 60; the last square / 32; traps dealt / 4; setback / 4; duel bonus / 4",
    "points": "for a gate, all gates, an objective, a seal, a conquest, a Card Game and finishing, / 16",
    "main_cards": "each one's lead over the lowest / 8",
    "gates": "each one's square over the last square",
    "objectives": "likewise",
    "traps": "likewise",
    "index": "by square, from 1 to 100: its index / 4",
    "places": "by position: whether it is the start; the exit; a star; its treasure / 16",
    "links": "1 for each link, for the pairs of positions in the order of `numpy.triu_indices(positions, 1)`",
}


def context(components: CetateaComponents, box: Box) -> dict[str, ArrayLike]:
    track, traps, network = components.track, components.traps, components.time_map.network
    last = track.last_square
    places, links = np.zeros((network.places, 4)), np.zeros((network.places, network.places))
    places[network.start, 0] = places[network.exit, 1] = places[list(network.stars), 2] = 1
    for treasure in range(box.treasures):
        places[box.treasure_place[treasure], 3] = box.treasure_value[treasure] / 16
    for one, other in network.links:
        links[one, other] = 1
    return {
        "rules": [box.rounds / 4, box.turns / 60, last / 32, traps.hand / 4, traps.setback / 4, traps.duel_bonus / 4],
        "points": [points / 16 for _, points in components.points],
        "main_cards": (np.sort(components.main_cards) - min(components.main_cards)) / 8,
        "gates": np.sort(track.gates) / last,
        "objectives": np.array(list(track.objectives)) / last,
        "traps": np.sort(traps.squares) / last,
        "index": [track.index.get(square, 0) / 4 for square in range(1, MAX_SQUARES + 1)],
        "places": places,
        "links": links[np.triu_indices(network.places, 1)],
    }
