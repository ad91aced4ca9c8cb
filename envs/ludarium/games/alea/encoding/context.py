"""The components in play, as numbers."""

import numpy as np
from numpy.typing import ArrayLike

from ludarium.games.alea.rules.components import AleaComponents
from ludarium.games.alea.rules.state import Box

MEANINGS = {
    "rules": "whether there is a Temple; equal turns; Senate winners / 2; Forum columns / 8; rounds / 6",
    "province_values": "rising, / 8",
    "grey_provinces": "how many / 4",
    "patrician_values": "rising, / 8",
    "fortuna_values": "rising, / 8; then zeros",
    "fortuna_tiles": "how many there are of each / 16",
    "senate": "the deck's cards of each kind, in the order of A19, / 4",
}


def context(components: AleaComponents, box: Box) -> dict[str, ArrayLike]:
    return {
        "rules": [box.has_temple, box.equal_turns, box.senate_winners / 2, box.columns / 8, box.rounds / 6],
        "province_values": np.sort(components.province_values) / 8,
        "grey_provinces": [components.grey_provinces / 4],
        "patrician_values": np.sort(components.patrician_values) / 8,
        "fortuna_values": np.asarray(box.fortuna_value) / 8,
        "fortuna_tiles": np.asarray(box.fortuna_tiles) / 16,
        "senate": np.asarray(box.senate_cards) / 4,
    }
