"""The agent `search:SIMULATIONS`."""

import re
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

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


def _each_on_threads(work: Callable[[int, int], None], count: int, threads: int) -> None:
    """Calls `work(thread, number)` once for each number below `count`. The caller is thread 0."""
    waiting = deque(range(count))

    def take_turns(thread: int) -> None:
        while waiting:
            try:
                number = waiting.popleft()
            except IndexError:  # another thread has just taken the last
                return
            work(thread, number)

    with ThreadPoolExecutor(threads) as pool:
        try:
            helpers = [pool.submit(take_turns, thread) for thread in range(1, threads)]
            take_turns(0)
        finally:
            waiting.clear()
    for helper in helpers:
        helper.result()


class SearchAgent(CompiledAgent):
    """Monte Carlo search over determinizations, with at most so many playouts for each decision.

    A decision's random numbers come from the agent's seed, the row of the batch, and how many decisions the agent has
    made in that row. So no game depends on those played beside it, nor on the number of threads.
    """

    threads = 1
    """How many share the rows of a call."""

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
        self._spaces = [self._space(self._buffers)]
        self._lock = Lock()  # compiled code works in those arrays, without the GIL

    def _space(self, buffers: NDArray[Any]) -> tuple[NDArray[Any], ...]:
        """The arrays that one thread's search works in."""
        game, definition = self._game, engine_of(self._game).definition
        guide = definition.guide
        positions = zeros(definition.rules.position, 2)
        traits = zeros(guide.traits, game.num_players) if guide else np.zeros(game.num_players, np.float32)
        mask = np.zeros(game.num_actions, np.bool_)
        legal = np.zeros(game.num_actions + 1, np.int64)
        gaps = np.zeros(game.num_actions)
        return buffers, positions, traits, mask, legal, gaps

    @property
    def playouts(self) -> int:
        """How many it has played in all. A decision that is clear early takes fewer than it may."""
        return sum(int(buffers[0].playouts) for buffers, *_ in self._spaces)

    def act(self, view: View) -> NDArray[np.int64]:
        definition, actions = engine_of(self._game).definition, np.zeros(len(view), np.int64)
        search = search_loop(definition.title, definition.rules, definition.bot, definition.guide)
        with (selection := selection_of(view)) as positions, self._lock:
            self._next_seed(positions)
            if positions.engine.num_players != self._game.num_players:
                raise ValueError(f"an agent made for {self._game} cannot play {positions.engine}")
            searches = []
            for index, row in enumerate(selection.rows.tolist()):
                legal = positions.masks[row].nonzero()[0]
                if len(legal) > 1:
                    self._decisions[row] += 1
                    searches.append((index, legal, derive(self._key, row, self._decisions[row])))
                elif len(legal):
                    actions[index] = legal[0]
            threads = max(1, min(self.threads, len(searches)))
            while len(self._spaces) < threads:
                buffers = self._buffers.copy()
                buffers[0].playouts = 0
                self._spaces.append(self._space(buffers))

            def decide(thread: int, number: int) -> None:  # a call for each row, so that Ctrl-C is soon heard
                index, legal, seed = searches[number]
                buffers, copies, traits, *rest = self._spaces[thread]
                space = buffers, copies, traits, traits.view(np.float32).reshape(len(traits), -1), *rest
                row = selection.rows[index : index + 1]
                actions[index] = positions.run(search, row, legal, seed, self._constants, self._weights, *space)

            _each_on_threads(decide, len(searches), threads)
        return actions
