"""Two passive opponents. An agent that cannot beat them has not learnt to attack.

Name them as `ludarium.games.aleph.foils:idle` and `ludarium.games.aleph.foils:sentry`.
"""

import numpy as np
from numpy.typing import NDArray

from ludarium.authoring import Game, View, derive

SETUP = ("army", "recruit", "obstacle", "deploy")


class _Foil:
    """Picks uniformly among its legal actions of some kinds, and ends its turn when there is none."""

    def __init__(self, game: Game, seed: int | None, kinds: tuple[str, ...]) -> None:
        if not game.id.startswith("aleph-"):
            raise ValueError(f"this agent plays only Aleph, not {game.id}")
        numbers = np.arange(game.num_actions, dtype=np.int64)
        self._actions = np.concatenate([numbers[game.action_layout[kind]] for kind in kinds])
        self._end = game.action_layout["end"].start
        self._rng = np.random.default_rng(derive(seed, "agent"))

    def act(self, view: View) -> NDArray[np.int64]:
        so_far = view.action_mask[:, self._actions].cumsum(axis=1)
        ticket = self._rng.random(len(view)) * so_far[:, -1]
        chosen = self._actions[(so_far > ticket[:, None]).argmax(axis=1)]
        actions: NDArray[np.int64] = np.where(so_far[:, -1] > 0, chosen, self._end)
        return actions


def idle(game: Game, seed: int | None = None) -> _Foil:
    """Sets up at random, and then only ends its turn."""
    return _Foil(game, seed, SETUP)


def sentry(game: Game, seed: int | None = None) -> _Foil:
    """Sets up at random and never moves. Every figure with an enemy in reach strikes one, chosen at random."""
    return _Foil(game, seed, (*SETUP, "attack"))
