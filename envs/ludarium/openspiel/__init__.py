"""Importing this registers every game with OpenSpiel, as `ludarium_NAME`. It needs the extra `openspiel`."""

import os
from importlib.util import find_spec
from typing import Any

from ludarium.core.extras import how_to_install as _how_to_install

if find_spec("pyspiel") is None:
    raise ImportError(f"ludarium.openspiel needs the extra [openspiel]. {_how_to_install('openspiel')}")

import pyspiel
from open_spiel.python.policy import Policy

from ludarium.agents import lookup as _lookup
from ludarium.agents import policy as _policy
from ludarium.agents.protocol import Agent
from ludarium.core import registry as _registry
from ludarium.core.game import positions_of as _positions_of
from ludarium.core.positions import FIRST as _FIRST
from ludarium.openspiel import game as _game

__all__ = ["AgentPolicy"]


class AgentPolicy(Policy):  # type: ignore[misc]
    """An agent that has `probabilities` and no memory, as an OpenSpiel policy for every seat.

    Args:
        game: One of ours, from `pyspiel.load_game`.
        agent: A name, as `ludarium.agent` takes it, or a live agent.
    """

    def __init__(self, game: Any, agent: str | os.PathLike[str] | Agent) -> None:
        if not isinstance(game, _game.SpielGame):
            raise ValueError(f"the game must come from pyspiel.load_game('ludarium_NAME'), not {game!r}")
        super().__init__(game, list(range(game.num_players())))
        self._agent: Any = _lookup.agent(agent, game.table, 0) if isinstance(agent, str | os.PathLike) else agent
        if not hasattr(self._agent, "probabilities"):
            raise ValueError(f"a policy needs an agent with probabilities(view), and {agent} has none")
        self._known: dict[str, dict[int, float]] = {}

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        """Of the legal actions. The agent is asked once for each information set."""
        if (key := state.information_state_string()) not in self._known:
            view = _policy.LoneView(self.game.table, _positions_of(state.node.state), _FIRST)
            chances = _policy.checked_probabilities(self._agent, view)[0].tolist()
            self._known[key] = {action: chances[action] for action in state.legal_actions()}
        return dict(self._known[key])


def _register(game_id: str) -> None:
    pyspiel.register_game(_game.game_type(game_id), type(game_id, (_game.SpielGame,), {"game_id": game_id}))


for _game_id in _registry.game_ids():
    _register(_game_id)
_registry.on_register.append(_register)
