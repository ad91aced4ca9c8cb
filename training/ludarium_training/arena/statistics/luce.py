"""Ratings from a Luce model: a seat wins with a chance in proportion to 10 ** (its agent's rating / 400)."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ludarium.core.stream import derive
from ludarium_training.arena.play.tally import Tally
from ludarium_training.arena.statistics.bootstrap import REPLICATES, Bootstrap, Estimate, Floats

ELO = 400 / math.log(10)
PRIOR_WINS = 0.5
"""Each agent is credited with this many wins and as many losses, spread over duels with all the others.

Between two agents, that is the Jeffreys prior. It keeps the rating of an agent that never lost finite.
"""

_REPLICATES_PRIOR = 0.001
"""The part of the prior that a replicate gets: enough to be finite, and too little to narrow an interval."""
_BLOCK = 200_000
_TOLERANCE, _MOST_STEPS = 1e-6, 300
Seats = NDArray[np.int64]


def _scatter(values: Floats, places: Seats, size: int) -> Floats:
    """[rows, size]: for each row of values, their sums by place."""
    index = np.arange(len(values))[:, None] * size + places.ravel()
    return np.bincount(index.ravel(), values.ravel(), len(values) * size).reshape(-1, size).astype(np.float64)


def _newton_step(strengths: Floats, wins: Floats, lineups: Sequence[tuple[Seats, Floats]]) -> Floats:
    agents = wins.shape[1]
    expected, curvature = np.zeros_like(wins), np.zeros((len(wins), agents, agents))
    for seats, games in lineups:
        logits = strengths[:, seats]
        chances = np.exp(logits - logits.max(axis=2, keepdims=True))
        chances /= chances.sum(axis=2, keepdims=True)
        expected += _scatter(games[:, :, None] * chances, seats, agents)
        one, other = np.triu_indices(seats.shape[1], 1)
        links = games[:, :, None] * chances[:, :, one] * chances[:, :, other]
        curvature -= _scatter(links, seats[:, one] * agents + seats[:, other], agents**2).reshape(curvature.shape)
    curvature = (curvature + curvature.transpose(0, 2, 1)) * (1 - np.eye(agents))
    curvature += (1e-9 - curvature.sum(axis=2))[:, :, None] * np.eye(agents)
    # Only differences of strength matter, so the first agent stays where it is.
    step = np.zeros_like(wins)
    step[:, 1:] = np.linalg.solve(curvature[:, 1:, 1:], (wins - expected)[:, 1:, None])[:, :, 0]
    return step


def fit(wins: Floats, lineups: Sequence[tuple[Seats, Floats]], start: Floats | None = None) -> Floats:
    """[rows, agents]: the log-strengths of greatest likelihood, for each row of data.

    Args:
        wins: [rows, agents].
        lineups: For each size of lineup, who sits there ([lineups, seats]) and how often ([rows, lineups]).
        start: A first guess.
    """
    strengths = np.zeros_like(wins) + (0 if start is None else start)
    rows = np.arange(len(wins))
    for _ in range(_MOST_STEPS):
        step = _newton_step(strengths[rows], wins[rows], [(seats, games[rows]) for seats, games in lineups])
        reach = np.ptp(step, axis=1, keepdims=True) + 1e-300
        strengths[rows] += step * np.log1p(reach) / reach  # a step this short cannot overshoot
        if not len(rows := rows[reach[:, 0] > _TOLERANCE]):
            break
    return strengths


class Ratings:
    """Fitted to these tallies, on the Elo scale, with `anchor` at 0 or, without one, the mean at 0."""

    def __init__(self, tallies: Sequence[Tally], bootstrap: Bootstrap, anchor: str | None) -> None:
        self._bootstrap = bootstrap
        self._keys = keys = sorted({key for tally in tallies for key in tally.lineup})
        tallies = sorted(tallies, key=lambda tally: tally.lineup)
        self._seats = np.array([[keys.index(key) for key in tally.lineup] for tally in tallies])
        self._won = np.zeros((len(bootstrap.sizes), len(keys)))
        for tally in tallies:
            for key in tally.members:
                self._won[:, keys.index(key)] += tally.wins(key).sum(axis=1)
        self._best = self._fit(self._won.sum(axis=0)[None], np.array([bootstrap.deals], float), PRIOR_WINS, None)

        # In the imagined deal the agents are ranked at random, and the higher always wins. Or else the lower does.
        ranks = np.random.default_rng(derive(bootstrap.seed, "imagined ranks")).random((REPLICATES, len(keys)))
        fits = np.concatenate([self._best, *self._replicates(ranks), *self._replicates(-ranks)])
        elo = ELO * (fits - (fits.mean(axis=1) if anchor is None else fits[:, keys.index(anchor)])[:, None])
        self.estimates = {key: Estimate(float(elo[0, at]), elo[1:, at].reshape(2, -1)) for at, key in enumerate(keys)}

    def _fit(self, wins: Floats, deals: Floats, prior_wins: float, start: Floats | None) -> Floats:
        duels = np.array(list(itertools.permutations(range(len(self._keys)), 2)))
        duels_won = np.full((len(wins), len(duels)), prior_wins / (len(self._keys) - 1))
        games = np.repeat(deals[:, None] * self._seats.shape[1], len(self._seats), axis=1)
        return fit(wins + prior_wins, [(self._seats, games), (duels, duels_won)], start)

    def _replicates(self, ranks: Floats) -> Iterator[Floats]:
        """The log-strengths, [replicates, agents], in blocks that bound the memory."""
        bootstrap, seats = self._bootstrap, self._seats
        block = max(1, _BLOCK // seats.size)
        for rows in (slice(at, at + block) for at in range(0, REPLICATES, block)):
            winners = seats[np.arange(len(seats)), ranks[rows][:, seats].argmax(axis=2)]
            imagined = seats.shape[1] * np.array([np.bincount(row, minlength=len(self._keys)) for row in winners])
            wins = bootstrap.weights[rows] @ self._won + bootstrap.imagined[rows, None] * imagined
            yield self._fit(wins, bootstrap.weighted_deals[rows], _REPLICATES_PRIOR * PRIOR_WINS, self._best)
