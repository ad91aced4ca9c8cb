"""The agent `search:SIMULATIONS`."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ludarium.agents.bots import CompiledAgent, frozen_constants
from ludarium.agents.evaluation import Weights, load_weights
from ludarium.agents.race import MOST_CANDIDATES
from ludarium.agents.simulation import SearchBuffers, search_loop
from ludarium.core.game import Game, View, engine_of, selection_of
from ludarium.core.record import zeros
from ludarium.core.stream import derive
from ludarium.core.threads import Lock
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


class SearchAgent(CompiledAgent):
    """Monte Carlo search over determinizations, with at most so many playouts for each decision.

    A decision's random numbers come from the agent's seed, the row of the batch, and how many decisions the agent has
    made in that row. So no game depends on those played beside it.
    """

    def __init__(self, game: Game, seed: int | None, simulations: int) -> None:
        super().__init__(game, seed)
        definition = engine_of(game).definition
        guide = definition.guide
        if guide and not definition.bot:
            raise ValueError(f"{game.id} has a guide for search, which needs a heuristic too")
        if guide and not min(guide.horizon, guide.width, guide.spread) > 0:
            raise ValueError(f"the horizon, width and spread of {game.id}'s guide must be above 0")
        self._key, self._decisions = self._seed, Counter[int]()
        self._constants = frozen_constants(game) if definition.bot else np.zeros(1)
        self._weights = load_weights(guide) if guide else zeros(Weights)
        self._buffers = zeros(SearchBuffers)
        buffers = self._buffers[0]
        buffers.simulations, buffers.horizon = simulations, guide.horizon if guide else 1
        affordable = min(max(2, simulations // SIMULATIONS_A_CANDIDATE), MOST_CANDIDATES)
        buffers.width = min(guide.width, affordable) if guide else affordable
        buffers.spread, buffers.final_spread = (guide.spread, guide.final_spread) if guide else (PLAIN_SPREAD, 0)
        self._positions = zeros(definition.rules.position, 2)
        self._traits = zeros(guide.traits, game.num_players) if guide else np.zeros(game.num_players, np.float32)
        self._mask, self._gaps = np.zeros(game.num_actions, np.bool_), np.zeros(game.num_actions)
        self._legal = np.zeros(game.num_actions + 1, np.int64)
        self._lock = Lock()  # compiled code works in the arrays above, without the GIL

    @property
    def playouts(self) -> int:
        """How many it has played in all. A decision that is clear early takes fewer than it may."""
        return int(self._buffers[0].playouts)

    def act(self, view: View) -> NDArray[np.int64]:
        definition, actions = engine_of(self._game).definition, np.zeros(len(view), np.int64)
        search = search_loop(definition.title, definition.rules, definition.bot, definition.guide)
        values = self._traits.view(np.float32).reshape(len(self._traits), -1)
        knowledge = self._constants, self._weights
        space = self._buffers, self._positions, self._traits, values, self._mask, self._legal, self._gaps
        with (selection := selection_of(view)) as positions, self._lock:
            self._next_seed(positions)
            if positions.engine.num_players != self._game.num_players:
                raise ValueError(f"an agent made for {self._game} cannot play {positions.engine}")
            for index, row in enumerate(selection.rows.tolist()):  # a call for each, so that Ctrl-C is soon heard
                legal = positions.masks[row].nonzero()[0]
                if len(legal) > 1:
                    self._decisions[row] += 1
                    seed, one = derive(self._key, row, self._decisions[row]), selection.rows[index : index + 1]
                    actions[index] = positions.run(search, one, legal, seed, *knowledge, *space)
                elif len(legal):
                    actions[index] = legal[0]
        return actions
