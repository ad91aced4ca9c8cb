"""Every game, number of players and variant."""

import contextlib
import importlib
from functools import cache
from typing import NamedTuple

import pytest

import ludarium

PLAYERS = {"alea": (2, 3, 4, 5), "cetatea": (2, 3, 6), "aleph": (2,)}
VARIANTS = {"alea": ("retail",), "cetatea": (), "aleph": ("siege",)}


class Table(NamedTuple):
    name: str
    num_players: int
    variant: str | None

    @cache  # noqa: B019
    def game(self):
        return ludarium.game(self.name, num_players=self.num_players, variant=self.variant)

    def __str__(self):
        return "-".join(str(part) for part in self if part)


TABLES = [Table(name, n, variant) for name in PLAYERS for variant in (None, *VARIANTS[name]) for n in PLAYERS[name]]
every_table = pytest.mark.parametrize("table", TABLES, ids=str)
every_game = pytest.mark.parametrize("name", PLAYERS)


def random_game(name, rng):
    """The game on random components, from `tests/games/NAME/NAME_components.py`. A refused draw is made again."""
    random_components = importlib.import_module(f"games.{name}.{name}_components").random_components
    for _ in range(10):
        players = int(rng.choice(PLAYERS[name]))
        components = random_components(rng, players)
        with contextlib.suppress(ValueError):
            return ludarium.game(name, num_players=players, components=components)
    raise AssertionError(f"ten random components of {name} in a row were refused")
