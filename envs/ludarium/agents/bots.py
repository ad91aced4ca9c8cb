"""The `random` and `heuristic` agents."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludarium.core.game import Game
from ludarium.core.generic_loops import sample_legal
from ludarium.core.record import zeros
from ludarium.core.stream import derive
from ludarium.core.view import View
from ludarium.core.wording import shown

VERSION = 1
"""Of a file of constants. One that names no version has this one."""


class _Compiled:
    """An agent that runs in compiled code, with a new seed for each call."""

    def __init__(self, game: Game, seed: int | None) -> None:
        self._game = game
        self._seed = derive(seed, "agent")
        self._legal = np.zeros(game.num_actions + 1, np.int64)

    def _prepare(self, view: View) -> NDArray[np.int64]:
        played = view._source.game
        if played is not self._game and (played.id, played.num_actions) != (self._game.id, self._game.num_actions):
            raise ValueError(f"an agent made for {self._game} cannot play {played}")
        self._seed = (self._seed + 1) % 2**63
        return np.empty(len(view), np.int64)


class RandomAgent(_Compiled):
    """Picks uniformly among the legal actions."""

    def act(self, view: View) -> NDArray[np.int64]:
        actions = self._prepare(view)
        sample_legal()(view._source._masks, view._rows, self._seed, actions)
        return actions


def frozen_constants(game: Game) -> NDArray[Any]:
    """The heuristic's constants for this table, as an array of one record."""
    bot = game._definition.bot
    if bot is None:
        raise ValueError(f"{game.id} has no heuristic")
    constants = zeros(bot.record)
    try:
        stored = json.loads(bot.constants.read_text(encoding="utf-8"))
        if stored.get("version", 1) != VERSION:
            raise ValueError(f"it has version {shown(stored['version'])}, and only {VERSION} is known")
        for name in bot.record.MEANINGS:
            constants[name] = stored[str(game.num_players)][name]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{bot.constants} is not the heuristic's constants for {game}: {cause}") from None
    return constants


class HeuristicAgent(_Compiled):
    """The game's own bot, with its frozen constants or, for tuning, with any number of other sets."""

    def __init__(self, game: Game, seed: int | None, constants: NDArray[Any] | None = None) -> None:
        super().__init__(game, seed)
        self._constants = frozen_constants(game) if constants is None else constants

    def act(self, view: View) -> NDArray[np.int64]:
        return self.act_as(view, np.zeros(len(view), np.int64))

    def act_as(self, view: View, which: NDArray[np.int64]) -> NDArray[np.int64]:
        """Decides each row with the set of constants whose index `which` gives."""
        actions, source = self._prepare(view), view._source
        game, constants = source.game, self._constants
        game._loops.choose(
            source._records, game._boxes, view._rows, source._masks, constants, which, self._seed, self._legal, actions
        )
        return actions
