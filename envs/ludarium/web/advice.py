"""The moves that an agent would consider, and how often each wins. Only what the deciding seat knows goes in."""

import math
from typing import NamedTuple

import numpy as np

from ludarium.agents.lookup import agent
from ludarium.agents.protocol import needs_events
from ludarium.core.batch import Batch
from ludarium.core.state import State
from ludarium.web.sitting import Sitting

MOVES = 4
ASKED = 16
"""How often an agent with no `probabilities` is asked."""
PLAYOUTS = 100
_Z = 1.96


class Considered(NamedTuple):
    action: int
    name: str
    chance: float
    """That the adviser plays it. It is 0 for a move that it takes only when denied those before."""
    win_share: float
    interval: tuple[float, float]


def _wilson(share: float, games: int) -> tuple[float, float]:
    """At 95%. Shared wins only lessen the variance, so it is then a little wide."""
    spread, weight = _Z * math.sqrt(share * (1 - share) / games + _Z**2 / 4 / games**2), 1 + _Z**2 / games
    middle = share + _Z**2 / 2 / games
    return max(0, (middle - spread) / weight), min(1, (middle + spread) / weight)


class Adviser:
    """By default the opponent if it is a network, and otherwise the heuristic. Asking changes nothing in the game."""

    def __init__(self, sitting: Sitting, name: str | None = None, playouts: int = PLAYOUTS) -> None:
        self._game, self._playouts = sitting.game, playouts
        self._player = "heuristic" if self._game._definition.bot else "random"
        if name is None and hasattr(sitting.opponent, "probabilities"):
            self._agent, self.label = agent(sitting.against, self._game, 0, **sitting.loading), sitting.label
        else:
            self.label = name or self._player
            self._agent = agent(self.label, self._game, 0, **sitting.loading)

    @property
    def method(self) -> str:
        return (
            f"'Plays' is how often {self.label} makes the move; 'next' marks what it takes when denied those above. "
            f"'Wins' is your share of {self._playouts} games, with a 95% interval, that go on from the move with all "
            f"that you cannot see dealt at random and with {self._player} in every seat, yours included."
        )

    def consider(self, state: State) -> list[Considered]:
        guesses = [state.determinize(state.seat, seed) for seed in range(max(self._playouts, ASKED))]
        chances = self._chances(guesses[:ASKED])
        shares = [self._win_share(guesses[: self._playouts], action) for action in chances]
        return [
            Considered(action, state.action_name(action), chance, share, _wilson(share, self._playouts))
            for (action, chance), share in zip(chances.items(), shares, strict=True)
        ]

    def _chances(self, guesses: list[State]) -> dict[int, float]:
        first, game = guesses[0].copy(), self._game
        if hasattr(self._agent, "probabilities"):
            chances = np.asarray(self._agent.probabilities(first.view()))[0]
        else:
            batch = Batch(game, len(guesses), seed=0, record=needs_events(self._agent))
            batch.reset(states=guesses)
            chances = np.bincount(self._agent.act(batch.view()), minlength=game.num_actions) / len(guesses)
        likely = sorted((a for a in first.legal_actions() if chances[a] > 0), key=lambda action: -chances[action])
        found = {action: float(chances[action]) for action in likely[:MOVES]}
        first._masks[0, list(found)] = False
        while len(found) < MOVES and first.legal_actions():
            if (action := int(self._agent.act(first.view())[0])) not in first.legal_actions():
                break  # it does not go by the mask, so it has no next choice
            found[action], first._masks[0, action] = 0, False
        return found

    def _win_share(self, guesses: list[State], action: int) -> float:
        """Every move is tried on the same guesses."""
        batch, player = Batch(self._game, len(guesses), seed=0), agent(self._player, self._game, 0)
        batch.reset(states=guesses)
        step = batch.step(np.full(len(guesses), action))
        won = float(step.win_shares[:, guesses[0].seat].sum())
        while step.active.any():
            step = batch.step(player.act(batch.view()))
            won += float(step.win_shares[:, guesses[0].seat].sum())
        return min(1, won / len(guesses))
