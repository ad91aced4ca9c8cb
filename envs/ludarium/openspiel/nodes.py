"""A game as a tree of decisions and chance nodes. Nodes never change, so copies of a state share them."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from ludarium.core import chance
from ludarium.core.game import Game, State, engine_of, positions_of
from ludarium.core.positions import FIRST, Positions

CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
MOST_OUTCOMES = 4096
"""Of one chance node."""


class Node:
    """A decision or an ending."""

    def __init__(self, state: State, child: Callable[[int], "Node"]) -> None:
        self.state: State | None = state
        """It is shared, so it must not be played on."""
        self.player, self.choices, self.child = TERMINAL if state.is_over else state.seat, state.legal_actions(), child
        self.chances: list[float] = []

    @cached_property
    def keys(self) -> list[int]:
        """By seat, its information key."""
        assert self.state is not None
        return [self.state.information_key(seat) for seat in range(self.state.game.num_players)]

    @cached_property
    def returns(self) -> list[float]:
        """Of an ending: the `win` reward, in double precision, so that it sums to zero."""
        assert self.state is not None
        seats, winners = self.state.game.num_players, self.state.winners
        return [((seat in winners) * seats / len(winners) - 1) / (seats - 1) for seat in range(seats)]

    def __deepcopy__(self, _memo: object) -> "Node":
        return self

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """It is stored as `None`, since a state's history leads back to it."""
        return type(None), ()


class ChanceNode(Node):
    """Within a step. The seats know what they knew `before` it and one its own action, or nothing during the deal."""

    def __init__(self, before: State | None, action: int | None, chances: list[float], child: Callable[[int], Node]):
        if len(chances) > MOST_OUTCOMES:
            raise ValueError(f"a chance node may have {MOST_OUTCOMES:,} outcomes, and this one has {len(chances):,}")
        self.state, self._action, self.chances = before, action, chances
        self.player, self.choices, self.child = CHANCE, list(range(len(chances))), child

    @cached_property
    def keys(self) -> list[int]:
        assert self.state is not None and self._action is not None
        keys = super().keys
        keys[self.state.seat] ^= 1 + self._action
        return keys


def _follow(positions: Positions, action: int | None, draws: list[list[int]]) -> NDArray[Any]:
    actions = None if action is None else np.full(len(draws), action, np.int64)
    return chance.follow(positions, positions.all, actions, np.array(draws, np.int32))


def by_outcomes(game: Game) -> Node:
    """The root of a tree with one chance node for a step, over what can come of it. It keeps the nodes that are met."""

    def decision(state: State) -> Node:
        return Node(state, cache(partial(played, state)))

    def played(state: State, action: int) -> Node:
        after = state.copy()
        is_certain = not _follow(positions_of(after), action, [[]])["taken"].any()  # far quicker than a listing
        return decision(after) if is_certain else step(state, action, state.outcomes(action))

    def step(before: State | None, action: int | None, outcomes: list[tuple[float, State]]) -> Node:
        nodes = [decision(state) for _, state in outcomes]
        if len(nodes) == 1:
            return nodes[0]
        return ChanceNode(before, action, [share for share, _ in outcomes], nodes.__getitem__)

    return step(None, None, game.starts())


def by_draws(game: Game) -> Node:
    """The root of a tree with a chance node for each die and card, after one for the set of components if need be."""

    def played(state: State, action: int) -> Node:
        return drawn(positions_of(state), state, action, [])

    def drawn(source: Positions, before: State | None, action: int | None, draws: list[int]) -> Node:
        """Where a step stands after these draws. It is played from its beginning each time."""
        (script,) = _follow(after := source.copy(0, new_episode=True), action, [draws])
        if script["taken"] == len(draws):
            if not script["discarded"]:
                return Node(state := State(game, after), partial(played, state))
            draws = draws[: -script["discarded"]]
        ways = [[*draws, value] for value in range(script["bounds"][len(draws)])]
        chances = _follow(source.taken(FIRST.repeat(len(ways)), record=False), action, ways)["chances"][:, len(draws)]
        return ChanceNode(before, action, chances.tolist(), lambda value: drawn(source, before, action, ways[value]))

    def dealt(number: int) -> Node:
        return drawn(undealt.copy(number), None, None, [])

    undealt = chance.undealt(engine_of(game))
    sets = len(undealt.all)
    return ChanceNode(None, None, [1 / sets] * sets, dealt) if sets > 1 else dealt(0)
