"""Who lives where. The rules work out only what that scores (A17, A18), and this is a housing that scores the same."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ludarium.games.alea.rules.state import COLOURS, GREY, MAN, WOMAN, Box, Card


class Patrician(NamedTuple):
    value: int
    colour: int
    sex: int
    tile: int


@dataclass
class Home:
    tile: int | None
    """`None` for a Colony."""
    value: int
    colour: int
    residents: list[Patrician] = field(default_factory=list)

    @property
    def points(self) -> int:
        return self.value + sum(one.value for one in self.residents) - (not self.residents)


def _gain(colour: int, homes: list[Home], patricians: list[Patrician]) -> int:
    """Of one more province of a colour. The patricians come from the most valuable down."""
    count, alike = sum(home.colour == colour for home in homes), [one for one in patricians if one.colour == colour]
    next_in = [one for sex in (MAN, WOMAN) for one in [one for one in alike if one.sex == sex][count : count + 1]]
    return sum(one.value for one in next_in) + (len(alike) > count)


def housing(
    box: Box, provinces: Sequence[int], patricians: Sequence[int], cards: Sequence[Card]
) -> tuple[list[Home], list[Patrician]]:
    """The homes that these tiles and cards make, and those left without one."""
    homes = [Home(tile, int(box.province_value[tile]), int(box.province_colour[tile])) for tile in provinces]
    homes += [Home(None, 1, GREY) for card in cards if card == Card.COLONY]
    mandates = {MAN: Card.MANDATE_MEN in cards, WOMAN: Card.MANDATE_WOMEN in cards}
    waiting = [
        Patrician(int(box.patrician_value[box.patrician_rank[tile]]), *divmod(int(box.patrician_sort[tile]), 2), tile)
        for tile in patricians
    ]
    waiting.sort(key=lambda one: (mandates[one.sex], -one.value))
    for home in homes:
        if home.colour == GREY and not any(mandates.values()):
            home.colour = max(range(COLOURS), key=lambda colour: _gain(colour, homes, waiting))
    homeless = []
    for one in waiting:
        free = [home for home in homes if all(other.sex != one.sex for other in home.residents)]
        if not mandates[one.sex]:
            free = [home for home in free if home.colour == one.colour] or [h for h in free if h.colour == GREY]
        if free:
            min(free, key=lambda home: len(home.residents)).residents.append(one)
        else:
            homeless.append(one)
    return homes, homeless
