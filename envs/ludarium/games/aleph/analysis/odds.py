"""The odds of attacks."""

from typing import Annotated

import numpy as np

from ludarium.authoring import NOBODY, Array, Record, inlined, kernel, lowest_bit, natural, scratch
from ludarium.games.aleph.rules.battle import BLOCK
from ludarium.games.aleph.rules.muster import SIDES
from ludarium.games.aleph.rules.state import MAX_FIGURES, Box, Side, take_figure

PAIR_CHANCE = (BLOCK - 1) / SIDES**3  # of no block, and of one pair of a striker's roll and a target's second
NUDGE = 1e-6  # keeps a whole quotient from being rounded down, and is too small to lift any other to the next
LANES = 8  # targets are taken in multiples of this

ByFigure = Annotated[Array[float], MAX_FIGURES]
ByPair = Annotated[Array[ByFigure], MAX_FIGURES]


class Odds(Record):
    """By striker and target: what one attack does on average. Damage beyond the target's life does not count."""

    damage: ByPair
    share: ByPair  # of the target's life
    kill: ByPair  # the chance that it falls


class Targets(Record):
    """Side by side, so that the processor takes several at once."""

    life: ByFigure
    defence: ByFigure


new_targets = scratch(Targets)


@inlined
def duel(attack: int, defence: float, life: float) -> tuple[float, float]:
    """L10. The mean damage and the chance to kill. A miss changes nothing, as a roll of 1 never exceeds another."""
    per_lead = attack / defence + NUDGE
    damage = kills = 0.0
    for lead in range(1, SIDES):
        dealt, pairs = np.floor(lead * per_lead), float(SIDES - lead)
        damage += pairs * min(dealt, life)
        kills += pairs * (dealt >= life)
    return PAIR_CHANCE * damage, PAIR_CHANCE * kills


@kernel
def work_out_odds(box: Box, strikers: Side, side: Side, out: Odds) -> None:
    """They stay 0 where either figure has fallen."""
    targets, left = new_targets(), int(strikers.living)
    for other in range(side.count):
        targets.life[other] = side.figures[other].life
        targets.defence[other] = box.kinds[natural(side.figures[other].kind)].defence
    while left:
        number, left = take_figure(left)
        attack = box.kinds[natural(strikers.figures[number].kind)].attack
        for other in range((side.count + LANES - 1) // LANES * LANES):
            life = np.float64(targets.life[other])
            damage, kill = duel(attack, max(targets.defence[other], 1.0), life)
            out.damage[number][other] = damage
            out.share[number][other] = damage / max(life, 1.0)
            out.kill[number][other] = kill * (life > 0)


@kernel
def best_of(figures: int, values: Array[float]) -> int:
    """The first figure of a set that has the highest value, or `NOBODY`."""
    best = lowest_bit(figures) if figures else NOBODY
    while figures & figures - 1:
        figures &= figures - 1
        if values[lowest_bit(figures)] > values[best]:
            best = lowest_bit(figures)
    return best
