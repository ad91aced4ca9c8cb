"""Board games of dice and secrets, as reinforcement-learning environments. Importing this registers their ids."""

from typing import Any

from ludarium.adapters.aec import AecEnv as _AecEnv
from ludarium.adapters.registration import register_environments as _register_environments
from ludarium.agents.lookup import agent
from ludarium.agents.protocol import Agent
from ludarium.core import registry as _registry
from ludarium.core.batch import Batch, Step
from ludarium.core.events import Event
from ludarium.core.game import Game, State, View
from ludarium.core.game import as_game as _as_game
from ludarium.core.schema import Source as _Source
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
]


def game(
    name: str,
    *,
    num_players: int | None = None,
    variant: str | None = None,
    components: _Source | None = None,
    reward: str = "win",
) -> Game:
    """A game at one table.

    Args:
        name: "alea", "cetatea" or "aleph". A name without a version always means version 0.
        num_players: By default, the game's usual number.
        variant: A named change to the components, applied on top of them.
        components: The path of a YAML file, or a dict, that replaces all of the default components.
        reward: "win", "rank" or "margin". Each comes at the end and sums to zero.
    """
    return Game(name, num_players=num_players, variant=variant, components=components, reward=reward)


def batch(
    name: str | Game, size: int, *, seed: int | None = None, threads: int = 1, record: bool = False, **options: Any
) -> Batch:
    """`size` games that are stepped together. `record=True` keeps their events, slowly. Options are `game`'s."""
    return Batch(_as_game(name, options), size, seed=seed, threads=threads, record=record)


def env(name: str | Game, *, render_mode: str | None = None, **options: Any) -> _AecEnv:
    """A PettingZoo AEC environment. Options are `game`'s, `action_features` and `max_cycles`."""
    return _AecEnv(name, render_mode=render_mode, **options)


_registry.on_register.append(_register_environments)
for _name in ("alea", "cetatea", "aleph"):
    _registry.register(f"{_name}-v0", f"ludarium.games.{_name}:DEFINITION")
