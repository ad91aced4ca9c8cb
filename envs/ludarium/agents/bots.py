"""The `random` and `heuristic` agents."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from ludarium.core.copying import CopiedWhole
from ludarium.core.formats import read_stored
from ludarium.core.game import Game, View, engine_of, selection_of
from ludarium.core.positions import Positions
from ludarium.core.record import zeros
from ludarium.core.stream import derive

VERSION = 1
"""Of a file of constants. One that names no version has this one."""


class _ByPlayers(BaseModel, extra="allow"):
    """Number of players -> constant -> value. The game's record says which constants there are."""


class CompiledAgent(CopiedWhole):
    """An agent that runs in compiled code, with a new seed for each call."""

    def __init__(self, game: Game, seed: int | None) -> None:
        self._game = game
        self._seed = derive(seed, "agent")

    def _next_seed(self, positions: Positions) -> int:
        own, played = engine_of(self._game), positions.engine
        if played is not own and (played.definition.id, played.num_actions) != (own.definition.id, own.num_actions):
            raise ValueError(f"an agent made for {own} cannot play {played}")
        self._seed = (self._seed + 1) % 2**63
        return self._seed


class RandomAgent(CompiledAgent):
    """Picks uniformly among the legal actions."""

    def act(self, view: View) -> NDArray[np.int64]:
        with (selection := selection_of(view)) as positions:
            return positions.random_actions(selection.rows, self._next_seed(positions))

    def probabilities(self, view: View) -> NDArray[np.float64]:
        """[rows, actions]"""
        mask = view.action_mask
        chances: NDArray[np.float64] = mask / np.maximum(mask.sum(axis=1, keepdims=True), 1)
        return chances


def frozen_constants(game: Game) -> NDArray[Any]:
    """The heuristic's constants for this table, as an array of one record."""
    bot = engine_of(game).definition.bot
    if bot is None:
        raise ValueError(f"{game.id} has no heuristic")
    stored = read_stored(bot.constants, _ByPlayers, None, VERSION, version_optional=True).model_dump()
    constants = zeros(bot.record)
    for name in bot.record.MEANINGS:
        try:
            constants[name] = stored[str(game.num_players)][name]
            if not np.isfinite(constants[name]).all():
                raise ValueError("must be finite")
        except (ValueError, KeyError, TypeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else f"{name}: {error}"
            raise ValueError(f"{bot.constants} is not the heuristic's constants for {game}: {cause}") from None
    return constants


class HeuristicAgent(CompiledAgent):
    """The game's own bot, with its frozen constants or, for tuning, with any number of other sets."""

    def __init__(self, game: Game, seed: int | None, constants: NDArray[Any] | None = None) -> None:
        super().__init__(game, seed)
        self._constants = frozen_constants(game) if constants is None else constants

    def act(self, view: View) -> NDArray[np.int64]:
        return self.act_as(view, None)

    def act_as(self, view: View, which: NDArray[np.int64] | None) -> NDArray[np.int64]:
        """Decides each row with the set of constants whose index `which` gives."""
        with (selection := selection_of(view)) as positions:
            return positions.heuristic_actions(selection.rows, self._constants, which, self._next_seed(positions))
