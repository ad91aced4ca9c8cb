"""The components in play, as numbers."""

import numpy as np
from numpy.typing import ArrayLike

from ludarium.games.aleph.encoding.actions import FEWEST_ARMIES, FEWEST_RECRUITS
from ludarium.games.aleph.rules.components import AlephComponents
from ludarium.games.aleph.rules.geometry import MAX_DISTANCE
from ludarium.games.aleph.rules.state import MAX_KINDS, Box

MEANINGS = {
    "rules": "whether the holder wins at the turn limit; camp rows / 4; obstacles / 4; army points / 64; turns / 40",
    "values": "by army and kind, commander first: cost / 16; life / 16; attack / 16; defence / 4; move / 4",
    "patterns": "likewise; straight, then diagonal: whether it reaches each distance that the board has, from 1",
}


def context(components: AlephComponents, box: Box) -> dict[str, ArrayLike]:
    shape = max(box.armies, FEWEST_ARMIES), 1 + max(box.most_recruits, FEWEST_RECRUITS)
    kinds = np.asarray(box.kinds).reshape(-1, MAX_KINDS)[: shape[0], : shape[1]]
    scales = {"cost": 16, "life": 16, "attack": 16, "defence": 4, "move": 4}
    distances = np.arange(1, max(box.width, 2 * box.depth))
    return {
        "rules": [
            box.holder_wins,
            components.camp_rows / 4,
            box.obstacles / 4,
            box.army_points / 64,
            box.turn_limit / 40,
        ],
        "values": np.stack([kinds[name] / scale for name, scale in scales.items()], axis=2),
        "patterns": kinds["pattern"][..., None] >> np.concatenate([distances, MAX_DISTANCE + distances]) & 1,
    }
