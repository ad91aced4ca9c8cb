"""Which components make a game of Alea, and how they go into the box."""

from typing import Annotated

import numpy as np

from ludarium.authoring import Components, ComponentsError, Flag, keyed, listed, one_of, whole
from ludarium.games.alea.rules.state import (
    CARDS_DRAWN,
    COLOURS,
    GREY,
    HALF,
    MAX_COUNT,
    MAX_GREY,
    MAX_PLAYERS,
    Box,
    Card,
)

MAX_VALUE = 50
MAX_COPIES = 100
CARD_NAMES = tuple(card.name.lower() for card in Card)

_HELD = np.arange(1 << HALF)[:, None] >> np.arange(HALF) & 1
IS_NTH = _HELD * (_HELD[:, ::-1].cumsum(axis=1)[:, ::-1] == np.arange(HALF + 2)[:, None, None])
"""[n, one bit for each rank held, rank]: whether that rank is the nth highest of those held."""

Players = Annotated[int, whole(2, MAX_PLAYERS)]
Count = Annotated[int, whole(1, MAX_COUNT)]
Value = Annotated[int, whole(0, MAX_VALUE)]
Copies = Annotated[int, whole(0, MAX_COPIES)]
BY_PLAYERS = keyed(1, MAX_PLAYERS - 1)


class AleaComponents(Components):
    dice: Count
    rounds: Annotated[dict[Players, Count], BY_PLAYERS]
    forum_columns: Annotated[dict[Players, Count], BY_PLAYERS]
    temple: Annotated[dict[Players, Flag], BY_PLAYERS]
    senate_winners: Annotated[dict[Players, Annotated[int, whole(1, 2)]], BY_PLAYERS]
    equal_turns: Flag
    province_values: Annotated[list[Value], listed(0, MAX_COUNT)]
    grey_provinces: Annotated[int, whole(0, MAX_GREY)]
    patrician_values: Annotated[list[Value], listed(1, MAX_COUNT, distinct=True)]
    fortuna: Annotated[dict[Value, Copies], keyed(0, MAX_COUNT)]
    senate: Annotated[dict[Annotated[str, one_of(*CARD_NAMES)], Copies], keyed(1, 100)]

    def deck(self, num_players: int) -> list[int]:
        """The Senate cards in play, by kind."""
        unused = "" if self.temple[num_players] else "piety"
        return [0 if name == unused else self.senate.get(name, 0) for name in CARD_NAMES]

    def check(self, num_players: int) -> None:
        for key in ("rounds", "forum_columns", "temple", "senate_winners"):
            if num_players not in getattr(self, key):
                raise ComponentsError(key, f"has no entry for {num_players} players; one is needed")
        if (grey := self.grey_provinces + self.senate.get("colony", 0)) > MAX_GREY:
            raise ComponentsError("grey_provinces", f"with senate.colony makes {grey}; at most {MAX_GREY} are allowed")
        rounds = self.rounds[num_players]
        for key, sort, have, each_round in (
            ("province_values", "provinces", COLOURS * len(self.province_values) + self.grey_provinces, num_players),
            (
                "patrician_values",
                "patricians",
                COLOURS * 2 * len(self.patrician_values),
                self.forum_columns[num_players],
            ),
            ("senate", "cards in play", sum(self.deck(num_players)), CARDS_DRAWN),
        ):
            if have < each_round * rounds:
                need = f"{num_players} players draw {each_round} in each of {rounds} rounds"
                raise ComponentsError(
                    key, f"gives {have} {sort}, but {need}; at least {each_round * rounds} are needed"
                )


def unpack(components: AleaComponents, box: Box) -> None:
    players = int(box.num_players)
    box.dice, box.rounds, box.columns = components.dice, components.rounds[players], components.forum_columns[players]
    box.has_temple, box.equal_turns = components.temple[players], components.equal_turns
    box.senate_winners = components.senate_winners[players]

    values = sorted(components.province_values)
    box.province_ranks, box.province_kinds = len(values), COLOURS * len(values) + 1
    for colour in range(COLOURS):
        for rank, value in enumerate(values):
            tile = colour * len(values) + rank
            box.province_colour[tile], box.province_value[tile] = colour, value
            box.province_tiles[tile - rank + values.index(value)] += 1  # identical tiles share their first number
    box.province_colour[box.province_kinds - 1 :].fill(GREY)
    box.province_tiles[box.province_kinds - 1] = components.grey_provinces

    box.patrician_ranks = len(components.patrician_values)
    box.patrician_kinds = COLOURS * 2 * box.patrician_ranks
    for rank, value in enumerate(sorted(components.patrician_values)):
        box.patrician_value[rank] = value
    for tile in range(box.patrician_kinds):
        box.patrician_sort[tile], box.patrician_rank[tile] = divmod(tile, len(components.patrician_values))
    nth_values = np.asarray(box.nth_values)
    nth_values[:] = np.einsum("nsr,hr->hns", IS_NTH, np.asarray(box.patrician_value).reshape(2, HALF))
    nth_values[:, 0] = MAX_VALUE

    box.fortuna_kinds = len(components.fortuna)
    for kind, (value, tiles) in enumerate(components.fortuna.items()):
        box.fortuna_value[kind], box.fortuna_tiles[kind] = value, tiles
    for kind, cards in enumerate(components.deck(players)):
        box.senate_cards[kind] = cards
