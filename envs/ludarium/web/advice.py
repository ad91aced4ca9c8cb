"""The moves that an agent would consider, and how often each wins. Only what the deciding seat knows goes in."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludarium.agents.lookup import agent
from ludarium.agents.protocol import needs_events
from ludarium.core.batch import Batch
from ludarium.core.game import State, engine_of
from ludarium.web.sitting import Sitting

LIKELIEST = 4
"""Of the adviser's moves, so many are played out."""
MOST_COMPARED = 6
"""And so many of the person's choosing."""
ASKED = 16
"""How often an agent with no `probabilities` is asked."""
PLAYOUTS = 100
_Z = 1.96


class Considered(NamedTuple):
    action: int
    name: str
    chance: float
    """That the adviser plays it."""
    win_share: float
    interval: tuple[float, float]


def _wilson(share: float, games: int) -> tuple[float, float]:
    """At 95%. Shared wins only lessen the variance, so it is then a little wide."""
    spread, weight = _Z * math.sqrt(share * (1 - share) / games + _Z**2 / 4 / games**2), 1 + _Z**2 / games
    middle = share + _Z**2 / 2 / games
    return max(0, (middle - spread) / weight), min(1, (middle + spread) / weight)


class Adviser:
    """By default the opponent if it is a network with no memory, or else the heuristic. Asking changes no game."""

    def __init__(
        self, sitting: Sitting, name: str | None = None, playouts: int = PLAYOUTS, player: str | None = None
    ) -> None:
        """`player` plays the games out: by default the heuristic, if the game has one."""
        self._game, self._playouts = sitting.game, playouts
        self._player = player or ("heuristic" if engine_of(self._game).definition.bot else "random")
        if name is None and hasattr(sitting.opponent, "probabilities") and not needs_events(sitting.opponent):
            self._agent, self.label = agent(sitting.against, self._game, 0, **sitting.loading), sitting.label
        else:
            self.label = name or self._player
            self._agent = agent(self.label, self._game, 0, **sitting.loading)

    @property
    def method(self) -> str:
        return (
            f"'Plays' is how often {self.label} makes the move. 'Wins' is your share of {self._playouts} games, with "
            f"a 95% interval, that go on from it with all that you cannot see dealt at random and with {self._player} "
            "in every seat, yours included. The two may disagree, since so few games leave much to luck, and since "
            "the adviser is not always right."
        )

    def recommend(self, moves: Sequence[Considered]) -> tuple[Considered, str]:
        """The adviser's likeliest move, unless another's interval lies wholly above its own; and the reason."""
        usual, best = max(moves, key=lambda move: move.chance), max(moves, key=lambda move: move.win_share)
        if best.interval[0] > usual.interval[1]:
            return best, f"It won clearly more often than {usual.name}, which {self.label} prefers."
        if best.win_share > usual.win_share:
            return usual, f"It is what {self.label} prefers. Though {best.name} won more often, that may be luck."
        return usual, f"It is what {self.label} prefers, and no move in this list won more often."

    def consider(self, state: State, also: Sequence[int] = ()) -> list[Considered]:
        """The adviser's likeliest moves, and then these legal ones or, if there are few, all."""
        guesses = [state.determinize(state.seat, seed) for seed in range(max(self._playouts, ASKED))]
        chances, legal = self._chances(guesses[:ASKED]), state.legal_actions()
        likely = sorted((action for action in legal if chances[action] > 0), key=lambda action: -chances[action])
        others = legal if len(legal) <= MOST_COMPARED else also[:MOST_COMPARED]
        shares = {
            a: self._win_share(guesses[: self._playouts], a) for a in dict.fromkeys([*likely[:LIKELIEST], *others])
        }
        return [
            Considered(action, state.action_name(action), float(chances[action]), share, _wilson(share, self._playouts))
            for action, share in shares.items()
        ]

    def _chances(self, guesses: list[State]) -> NDArray[np.float64]:
        if hasattr(self._agent, "probabilities"):
            return np.array(self._agent.probabilities(guesses[0].view())[0], np.float64)
        batch = Batch(self._game, len(guesses), seed=0, record=needs_events(self._agent))
        batch.reset(states=guesses)
        return np.bincount(self._agent.act(batch.view()), minlength=self._game.num_actions) / len(guesses)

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
