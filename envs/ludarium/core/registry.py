"""The games by name."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from ludarium.core.definition import Definition
from ludarium.core.wording import shown, unknown

_locations: dict[str, str | Definition[Any, Any, Any]] = {}
on_register: list[Callable[[str], None]] = []
"""Each is called with the id of a newly registered game."""


def register(game_id: str, definition: str | Definition[Any, Any, Any]) -> None:
    """Adds a game, also to PettingZoo and Gymnasium, as `ludarium/ID`.

    `definition` may be "module:attribute", which is imported only when the game is first made.
    """
    if not re.fullmatch(r"\w+-v\d+", game_id):
        raise ValueError(f"a game's id is a name and a version, such as 'alea-v0', not {shown(game_id)}")
    if game_id in _locations:
        if _resolved(_locations[game_id]) != _resolved(definition):
            raise ValueError(f"{game_id} is already registered as another game")
        return
    _locations[game_id] = definition
    for listener in on_register:
        listener(game_id)


@cache
def _register_installed() -> None:
    for point in entry_points(group="ludarium.games"):
        register(point.name, point.value)


def game_ids() -> list[str]:
    """The ids of all games, those of other installed packages included."""
    _register_installed()
    return list(_locations)


def imported(location: str) -> Any:
    """The object at "module:attribute"."""
    module, _, attribute = location.partition(":")
    try:
        found: Any = importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ValueError(f"cannot import {location}: {error}") from None
    for part in attribute.split("."):
        if not hasattr(found, part):
            raise ValueError(f"cannot import {location}: {module} has no {attribute!r}")
        found = getattr(found, part)
    return found


def _resolved(location: str | Definition[Any, Any, Any]) -> Definition[Any, Any, Any]:
    definition = imported(location) if isinstance(location, str) else location
    if not isinstance(definition, Definition):
        raise ValueError(f"{location} is not the Definition of a game")
    return definition


def find_definition(name: str) -> Definition[Any, Any, Any]:
    """The game with this id, or at this "module:attribute". A name without a version always means version 0."""
    if re.fullmatch(r"\w[\w.]*:[\w.]+", str(name)):
        return _resolved(name)
    bare = str(name).removeprefix("ludarium/")
    game_id = bare if re.search(r"-v\d+$", bare) else f"{bare}-v0"
    if game_id not in _locations and game_id not in game_ids():
        raise ValueError(unknown("game", name, (known.removesuffix("-v0") for known in game_ids())))
    return _resolved(_locations[game_id])
