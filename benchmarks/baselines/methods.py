"""The tables, the plot and the curves of the trained baselines."""

import itertools
import math

import numpy as np

from ludarium_training.arena.statistics.comparisons import Comparison
from ludarium_training.arena.statistics.pooling import between_methods

from ..drawing import BLUE, GREEN, ORANGE, win_shares_svg
from ..markup import table
from . import extras, learning
from .cells import fair, pooled, share, title
from .playing import DEFAULT_TABLES
from .tuning import METHODS

NAMES = {"ppo": "PPO, assisted", "mmd": "MMD, assisted", "plain": "PPO, plain"}
COLOURS = {"ppo": BLUE, "mmd": GREEN, "plain": ORANGE}
BASELINES = list(itertools.product(DEFAULT_TABLES, METHODS))
AGAINST = ["against `heuristic`", "against `pretrained-v0`"]


def runs_of(data, name, method, seeds=learning.SEEDS):
    return [data[f"{name}.{method}.{seed}"] for seed in seeds]


def against(runs, opponent):
    return [run["against"][opponent] for run in runs]


def minutes(runs):
    return f"{np.mean([run['cpu_seconds'] for run in runs]) / 60:.1f}"


def tuned(data):
    rows = []
    for name, method in BASELINES:
        result = data[f"{name}.{method}"]
        scores = ", ".join(f"{100 * trial['score']:.1f}" for trial in result["trials"])
        rows.append([title(name), NAMES[method], scores, f"`{' '.join(result['chosen'])}`"])
    return table(["table", "method", "each trial's score", "the chosen overrides"], rows)


def finals(data):
    rows = []
    for name, method in BASELINES:
        runs = runs_of(data, name, method)
        rows.append([title(name), NAMES[method], minutes(runs)])
        rows[-1] += [share(pooled(against(runs, opponent))) for opponent in learning.OPPONENTS]
        rows[-1].append(", ".join(f"{100 * one['win_share']:.1f}" for one in against(runs, "heuristic")))
    return table(["table", "method", "CPU-minutes", *AGAINST, "each seed, against `heuristic`"], rows)


def gain(ones, others):
    """The arena's interval between methods. Only totals are stored, so the deals count as if they were not shared."""
    shares = [[one["win_share"] for one in side] for side in (ones, others)]
    gap = np.mean(shares[0]) - np.mean(shares[1])
    reach = math.hypot(*(np.mean([np.ptp(one["interval"]) / 2 for one in side]) for side in (ones, others)))
    low, high = between_methods(*shares, Comparison(gap, (gap - reach, gap + reach), 0.0)).interval
    return f"{100 * gap:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"


def additions(data):
    rows = []
    for name, variant in itertools.product(DEFAULT_TABLES, extras.VARIANTS):
        runs, base = (runs_of(data, name, one, extras.SEEDS) for one in (variant, "neither"))
        sides = [(against(runs, opponent), against(base, opponent)) for opponent in learning.OPPONENTS]
        rows.append([title(name), variant, minutes(runs)])
        rows[-1] += [share(pooled(ones)) if variant == "neither" else gain(ones, others) for ones, others in sides]
        ratios = [run["critic_loss"] / run["value_loss"] for run in runs if "critic_loss" in run]
        rows[-1].append(f"{np.mean(ratios):.2f}" if ratios else "")
    return table(["table", "with", "CPU-minutes", *AGAINST, "the critic's error over the value's"], rows)


def headline(learned, first, second):
    """For the README: PPO on both tracks and the shipped agents, at the default tables."""
    rows = []
    for name in DEFAULT_TABLES:
        baselines = (pooled(against(runs_of(learned, name, method), "heuristic")) for method in ("plain", "ppo"))
        rows.append([title(name), f"{100 * fair(name):.1f}", *map(share, baselines)])
        rows[-1] += [share(first[name]), share(second[name]["against"]["heuristic"])]
    return table(["game", "fair share", NAMES["plain"], NAMES["ppo"], "`pretrained-v0`", "`pretrained-v1`"], rows)


def curves(data):
    """As CSV."""
    lines = ["table,method,seed,steps,win_share"]
    for (name, method), seed in itertools.product(BASELINES, learning.SEEDS):
        curve = data[f"{name}.{method}.{seed}"]["curve"]
        lines += [f"{name},{method},{seed},{x},{y}" for x, y in zip(curve["steps"], curve["win_share"], strict=True)]
    return "\n".join(lines) + "\n"


def plot(data):
    def panel(axes, name):
        for method in METHODS:
            runs = runs_of(data, name, method)
            steps, shares = (np.array([run["curve"][key] for run in runs]) for key in ("steps", "win_share"))
            axes.plot(steps.T / 1e6, shares.T, color=COLOURS[method], linewidth=0.8, alpha=0.25)
            axes.plot(steps.mean(0) / 1e6, shares.mean(0), color=COLOURS[method], linewidth=2, label=NAMES[method])
        return {"xlabel": "millions of steps", "xlim": (0, None), "ylim": (0, None)}

    return win_shares_svg([(title(name), fair(name), name) for name in DEFAULT_TABLES], panel)
