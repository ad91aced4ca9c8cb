"""Ratings from a Luce model: a seat wins with a chance in proportion to 10 ** (its agent's rating / 400)."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ludarium.core.stream import derive
from ludarium_training.arena.bootstrap import REPLICATES, Bootstrap, Estimate, Floats
from ludarium_training.arena.tally import Tally

ELO = 400 / math.log(10)
PRIOR_WINS = 0.5
"""Each agent is credited with this many wins and as many losses, spread over duels with all the others.

Between two agents, that is the Jeffreys prior. It keeps the rating of an agent that never lost finite.
"""

_BLOCK = 200_000
_TOLERANCE, _MOST_STEPS = 1e-6, 300
Seats = NDArray[np.int64]


def _scatter(values: Floats, places: Seats, size: int) -> Floats:
    """[rows, size]: for each row of values, their sums by place."""
    index = np.arange(len(values))[:, None] * size + places.ravel()
    return np.bincount(index.ravel(), values.ravel(), len(values) * size).reshape(-1, size).astype(np.float64)


def _newton_step(strengths: Floats, wins: Floats, tables: Sequence[tuple[Seats, Floats]]) -> Floats:
    agents = wins.shape[1]
    expected, curvature = np.zeros_like(wins), np.zeros((len(wins), agents, agents))
    for seats, games in tables:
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


def fit(wins: Floats, tables: Sequence[tuple[Seats, Floats]], start: Floats | None = None) -> Floats:
    """[rows, agents]: the log-strengths of greatest likelihood, for each row of data.

    Args:
        wins: [rows, agents].
        tables: For each size of table, who sits there ([tables, seats]) and how often ([rows, tables]).
        start: A first guess.
    """
    strengths = np.zeros_like(wins) + (0 if start is None else start)
    rows = np.arange(len(wins))
    for _ in range(_MOST_STEPS):
        step = _newton_step(strengths[rows], wins[rows], [(seats, games[rows]) for seats, games in tables])
        reach = np.ptp(step, axis=1, keepdims=True) + 1e-300
        strengths[rows] += step * np.log1p(reach) / reach  # a step this short cannot overshoot
        if not len(rows := rows[reach[:, 0] > _TOLERANCE]):
            break
    return strengths


def ratings(tallies: Sequence[Tally], bootstrap: Bootstrap, anchor: str | None) -> dict[str, Estimate]:
    """On the Elo scale, with `anchor` at 0 or, without one, the mean at 0."""
    keys = sorted({key for tally in tallies for key in tally.table})
    tallies = sorted(tallies, key=lambda tally: tally.table)
    seats = np.array([[keys.index(key) for key in tally.table] for tally in tallies])
    won = np.zeros((bootstrap.weights.shape[1], len(keys)))
    for tally in tallies:
        for key in tally.members:
            won[:, keys.index(key)] += tally.wins(key).sum(axis=1)
    duels = np.array(list(itertools.permutations(range(len(keys)), 2)))
    prior = PRIOR_WINS / (len(keys) - 1)

    def solve(wins: Floats, deals: Floats, duels_won: Floats, start: Floats | None) -> Floats:
        games = np.repeat(deals[:, None] * seats.shape[1], len(seats), axis=1)
        return fit(wins + _scatter(duels_won, duels[:, 0], len(keys)), [(seats, games), (duels, duels_won)], start)

    best = solve(won.sum(axis=0)[None], np.array([bootstrap.deals], float), np.full((1, len(duels)), prior), None)
    # The prior's duels are reweighted too, or the interval of an agent that never lost would have no width.
    generator, block = np.random.default_rng(derive(bootstrap.seed, "prior")), max(1, _BLOCK // seats.size)
    found = [best]
    for at in range(0, REPLICATES, block):
        weights, deals = bootstrap.weights[at : at + block], bootstrap.weighted_deals[at : at + block]
        duels_won = generator.standard_gamma(prior, (len(deals), len(duels))) + 1e-5 * prior
        found.append(solve(weights @ won, deals, duels_won, best))
    elo = ELO * np.concatenate(found)
    elo = elo - (elo.mean(axis=1) if anchor is None else elo[:, keys.index(anchor)])[:, None]
    return {key: bootstrap.widened(elo[0, index], elo[1:, index]) for index, key in enumerate(keys)}
