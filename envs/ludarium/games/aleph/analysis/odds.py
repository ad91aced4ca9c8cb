"""The odds of attacks."""

from typing import Annotated

from ludarium.authoring import NOBODY, Array, Record, kernel
from ludarium.games.aleph.rules.battle import BLOCK, damage_of
from ludarium.games.aleph.rules.muster import SIDES
from ludarium.games.aleph.rules.state import MAX_FIGURES, Box, Side

UNBLOCKED = (BLOCK - 1) / SIDES

ByFigure = Annotated[Array[float], MAX_FIGURES]
ByPair = Annotated[Array[ByFigure], MAX_FIGURES]


class Odds(Record):
    """By striker and target: what one attack does on average. Damage beyond the target's life does not count."""

    damage: ByPair
    share: ByPair  # of the target's life
    kill: ByPair  # the chance that it falls


@kernel
def work_out_odds(box: Box, strikers: Side, targets: Side, out: Odds) -> None:
    """L10. A miss changes nothing here, as a roll of 1 never exceeds another."""
    for number in range(strikers.count):
        for other in range(targets.count):
            striker, target = strikers.figures[number], targets.figures[other]
            if striker.life and target.life:
                damage = kill = 0.0
                for lead in range(1, SIDES):
                    chance = UNBLOCKED * (SIDES - lead) / SIDES**2
                    dealt = min(damage_of(box.kinds[striker.kind], box.kinds[target.kind], lead), target.life)
                    damage += chance * dealt
                    kill += chance * (dealt == target.life)
                out.damage[number][other] = damage
                out.share[number][other] = damage / target.life
                out.kill[number][other] = kill


@kernel
def best_of(figures: int, values: Array[float]) -> int:
    """The first figure of a set that has the highest value, or `NOBODY`."""
    best, number = NOBODY, 0
    while figures >> number:
        if figures >> number & 1 and (best == NOBODY or values[number] > values[best]):
            best = number
        number += 1
    return best
