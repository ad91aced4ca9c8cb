"""What a report draws against training steps: the runs' own evaluations, and their checkpoints' ratings."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ludarium_training.arena.statistics.bootstrap import Floats
from ludarium_training.arena.statistics.pooling import over_seeds
from ludarium_training.arena.statistics.results import Rating, Standings
from ludarium_training.checkpoints import RUN_FOLDER
from ludarium_training.learning.progress import evaluations

OPEN = 1e6
"""The end of an interval on a side where the games set no limit."""


class Curve(NamedTuple):
    steps: Floats
    value: Floats
    low: Floats
    high: Floats


Series = dict[str, list[Curve]]
"""By the name of a method, or of a run that stands alone: a curve for each seed."""


def _name(result: Standings, latest: str) -> str:
    methods = (name for name, method in result.methods.items() if latest in method.agents)
    return next(methods, latest.removesuffix(f"@{result.agents[latest]['steps']}"))


def ends(rating: Rating) -> tuple[float, float]:
    low, high = rating.interval
    is_open = {side: rating.unbounded in (side, "both") for side in ("below", "above")}
    return -OPEN if is_open["below"] else low, OPEN if is_open["above"] else high


def ratings(result: Standings) -> Series:
    series: Series = defaultdict(list)
    for labels in result.curves:
        points = [(result.agents[at]["steps"], result.ratings[at].rating, *ends(result.ratings[at])) for at in labels]
        series[_name(result, labels[-1])].append(Curve(*np.array(points, float).T))
    return series


def learning(result: Standings) -> dict[str, Series]:
    """By opponent: the win shares that each run logged, as far as its latest checkpoint in play."""
    trained = [label for label in result.ratings if result.agents[label]["steps"] is not None]
    latest = {}
    for label in sorted(trained, key=lambda label: result.agents[label]["steps"]):
        if (folder := Path(result.agents[label]["agent"]).parent).name == RUN_FOLDER:
            latest[folder.parent] = label
    found: dict[str, Series] = defaultdict(lambda: defaultdict(list))
    for run, label in sorted(latest.items()):
        for opponent, points in evaluations(run, result.agents[label]["steps"]).items():
            found[opponent][_name(result, label)].append(Curve(*np.array(points, float).T))
    return found


def pooled(seeds: list[Curve]) -> Curve:
    """The mean and the interval that the table of methods would give, at the steps that all the seeds cover.

    Updates end at slightly different steps in each seed, so the others are interpolated to the shortest run's.
    """
    if len(seeds) == 1:
        return seeds[0]
    steps = min(seeds, key=lambda seed: seed.steps[-1]).steps
    steps = steps[steps >= 0.9 * max(seed.steps[0] for seed in seeds)]
    points = []
    for at in steps:
        values, *limits = np.array([[np.interp(at, seed.steps, column) for column in seed[1:]] for seed in seeds]).T
        mean, interval = over_seeds(values.tolist(), np.transpose(limits).tolist())
        points.append((at, mean, *interval))
    return Curve(*np.reshape(points, (-1, 4)).T)
