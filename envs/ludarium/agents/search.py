"""The agent `search:SIMULATIONS`."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ludarium.agents.bots import _Compiled, frozen_constants
from ludarium.agents.evaluation import Weights, load_weights
from ludarium.agents.race import MOST_CANDIDATES
from ludarium.agents.simulation import Workshop, search_loop
from ludarium.core.game import Game
from ludarium.core.record import zeros
from ludarium.core.stream import derive
from ludarium.core.view import View
from ludarium.core.wording import shown

MOST_SIMULATIONS = 10**7
SIMULATIONS_A_CANDIDATE = 20  # with fewer than so many for each, fewer candidates are tried
PLAIN_SPREAD = 1.0  # without a guide, in the logarithm of the odds


def simulations_in(name: str) -> int:
    digits = re.fullmatch(r"search:([0-9]{1,8})", name)
    if not digits or not 1 <= int(digits[1]) <= MOST_SIMULATIONS:
        raise ValueError(
            f"search takes a whole number of simulations from 1 to {MOST_SIMULATIONS}, as in search:1000, "
            f"not {shown(name)}"
        )
    return int(digits[1])


class SearchAgent(_Compiled):
    """Monte Carlo search over determinizations, with at most so many playouts for each decision.

    A decision's random numbers come from the agent's seed, the row of the batch, and how many decisions the agent has
    made in that row. So no game depends on those played beside it.
    """

    def __init__(self, game: Game, seed: int | None, simulations: int) -> None:
        super().__init__(game, seed)
        definition, guide = game._definition, game._definition.guide
        if guide and not definition.bot:
            raise ValueError(f"{game.id} has a guide for search, which needs a heuristic too")
        if guide and not min(guide.horizon, guide.width, guide.spread) > 0:
            raise ValueError(f"the horizon, width and spread of {game.id}'s guide must be above 0")
        self._key, self._decisions = self._seed, Counter[int]()
        self._constants = frozen_constants(game) if definition.bot else np.zeros(1)
        self._weights = load_weights(guide) if guide else zeros(Weights)
        self._workshops = zeros(Workshop)
        shop = self._workshops[0]
        shop.simulations, shop.horizon = simulations, guide.horizon if guide else 1
        affordable = min(max(2, simulations // SIMULATIONS_A_CANDIDATE), MOST_CANDIDATES)
        shop.width = min(guide.width, affordable) if guide else affordable
        shop.spread, shop.final_spread = (guide.spread, guide.final_spread) if guide else (PLAIN_SPREAD, 0)
        self._positions = zeros(definition.rules.position, 2)
        self._traits = zeros(guide.traits, game.num_players) if guide else np.zeros(game.num_players, np.float32)
        self._mask, self._gaps = np.zeros(game.num_actions, np.bool_), np.zeros(game.num_actions)

    @property
    def playouts(self) -> int:
        """How many it has played in all. A decision that is clear early takes fewer than it may."""
        return int(self._workshops[0].playouts)

    def act(self, view: View) -> NDArray[np.int64]:
        actions, source = self._prepare(view), view._source
        definition, boxes = self._game._definition, source.game._boxes
        if source.game.num_players != self._game.num_players:
            raise ValueError(f"an agent made for {self._game} cannot play {source.game}")
        search = search_loop(definition.title, definition.rules, definition.bot, definition.guide)
        values = self._traits.view(np.float32).reshape(len(self._traits), -1)
        knowledge = self._constants, self._weights
        space = self._workshops, self._positions, self._traits, values, self._mask, self._legal, self._gaps
        for index, row in enumerate(view._rows.tolist()):  # a call for each, so that Ctrl-C is soon heard
            legal = source._masks[row].nonzero()[0]
            if len(legal) > 1:
                self._decisions[row] += 1
                seed = derive(self._key, row, self._decisions[row])
                actions[index] = search(source._records, row, boxes, legal, seed, *knowledge, *space)
            else:
                actions[index] = legal[0] if len(legal) else 0
        return actions
