"""The heuristic's battle cards: the equilibrium of a Card Game in which the hand that is left has a worth, too."""

import numpy as np

from ludarium.authoring import kernel
from ludarium.games.cetatea.conflicts import hand_without
from ludarium.games.cetatea.equilibrium import Side
from ludarium.games.cetatea.hands import holds, size_of
from ludarium.games.cetatea.state import Box

# fmt: off
HAND_WORTH = np.array([
    0.000, -0.446, -0.449, -0.812, -0.401, -0.710, -0.772, -1.000,
    -0.316, -0.543, -0.627, -0.779, -0.615, -0.748, -0.898, -0.956,
    -0.171, -0.259, -0.415, -0.450, -0.389, -0.388, -0.625, -0.567,
    -0.352, -0.293, -0.548, -0.423, -0.541, -0.398, -0.733, -0.536,
    -0.300, -0.397, -0.357, -0.453, -0.315, -0.367, -0.466, -0.494,
    -0.249, -0.231, -0.340, -0.306, -0.326, -0.271, -0.462, -0.377,
    -0.128, -0.036, -0.174, -0.077, -0.145, -0.011, -0.243, -0.093,
    -0.108, 0.082, -0.165, 0.040, -0.154, 0.071, -0.245, 0.000,
])
# fmt: on
"""By hand of six cards: what it wins in later Card Games over a full hand, in usual stakes.

`benchmarks/cetatea_cards.py worth` computes it, by value iteration with an equilibrium at every step.
"""
SPARE_CARD = -0.15


@kernel
def hand_worth(box: Box, hand: int) -> float:
    """In a set of another size, the lowest card and the four highest keep their roles. The others count as a 2."""
    if box.battle_cards <= 6:
        return float(HAND_WORTH[hand & 1 | hand >> 1 << 7 - box.battle_cards])
    spare = size_of(hand >> 1 & (1 << box.battle_cards - 5) - 1)
    likeness = hand & 1 | (spare > 0) << 1 | hand >> box.battle_cards - 4 << 2
    return float(HAND_WORTH[likeness]) + SPARE_CARD * max(0, spare - 1)


@kernel
def weigh_cards(box: Box, hand: int, scale: float, side: Side) -> None:
    """`scale` is the worth of a usual stake over this one's. Of two cards alike, the lower is spent first."""
    side.hand, before = hand, hand_worth(box, hand)
    for card in range(box.battle_cards):
        if holds(hand, card):
            side.bonus[card] = scale * (hand_worth(box, hand_without(box, hand, card)) - before - card / 1000)
