"""Board games of dice and secrets, as reinforcement-learning environments. Importing this registers their ids."""

from typing import Any

from ludarium.adapters.aec import AecEnv as _AecEnv
from ludarium.adapters.registration import register_environments as _register_environments
from ludarium.agents.lookup import agent
from ludarium.agents.protocol import Agent
from ludarium.core import registry as _registry
from ludarium.core.batch import Batch, Step
from ludarium.core.engine import checked_players as _checked_players
from ludarium.core.events import Event
from ludarium.core.game import Game, State, View
from ludarium.core.game import as_game as _as_game
from ludarium.core.sets import Sources as _Sources
from ludarium.core.sets import generated as _generated
from ludarium.core.stream import checked_seed as _checked_seed
from ludarium.text.agent import TextAgent
from ludarium.text.env import TextEnv

__version__ = "0.2.0"
__all__ = [
    "Agent",
    "Batch",
    "Event",
    "Game",
    "State",
    "Step",
    "TextAgent",
    "TextEnv",
    "View",
    "agent",
    "batch",
    "env",
    "game",
    "generate",
]


def game(
    name: str,
    *,
    num_players: int | None = None,
    variant: str | None = None,
    components: _Sources | None = None,
    reward: str = "win",
) -> Game:
    """A game at one table.

    Args:
        name: "alea", "cetatea" or "aleph". A name without a version always means version 0.
        num_players: By default, the game's usual number.
        variant: A named change to the components, applied on top of them.
        components: What replaces all of the default components: the path of a YAML file, a dict, or "mini". Or many
            sets, of which each deal's seed picks one: "train", "test", or a list of paths and dicts.
        reward: "win", "rank" or "margin". Each comes at the end and sums to zero.
    """
    return Game(name, num_players=num_players, variant=variant, components=components, reward=reward)


def generate(name: str, seed: int, num_players: int | None = None) -> dict[str, Any]:
    """Other components for a game, with the layout of its default ones. A seed gives the same in every release.

    The sets "train" are those of the seeds 0 to 199, and "test" those of 1,000,000 to 1,000,099.
    """
    definition = _registry.find_definition(name)
    checked = _generated(definition, _checked_seed(seed), {}, _checked_players(definition, num_players))
    components: dict[str, Any] = checked.model_dump()
    return components


def batch(
    name: str | Game, size: int, *, seed: int | None = None, threads: int = 1, record: bool = False, **options: Any
) -> Batch:
    """`size` games that are stepped together. `record=True` keeps their events. Options are `game`'s."""
    return Batch(_as_game(name, options), size, seed=seed, threads=threads, record=record)


def env(name: str | Game, *, render_mode: str | None = None, **options: Any) -> _AecEnv:
    """A PettingZoo AEC environment. Options are `game`'s, `action_features`, `context`, `events` and `max_cycles`."""
    return _AecEnv(name, render_mode=render_mode, **options)


_registry.on_register.append(_register_environments)
for _name in ("alea", "cetatea", "aleph"):
    _registry.register(f"{_name}-v0", f"ludarium.games.{_name}:DEFINITION")
