"""The stored results, as the docs' tables and plot."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter

from ludarium_training.files import write_atomically

from ..drawing import BLUE, GREY, GRID, ORANGE, svg_of
from ..markup import filled, table
from .parts import GAMES, LEARNERS, REMEMBERERS, SEEDS

DOCS = Path(__file__).resolve().parents[2] / "docs"
TITLES = {"cetatea": "Cetatea for two", "aleph": "Aleph"}
COLOURS = {"mmd": BLUE, "ppo": ORANGE}


def _runs(results, name):
    return [results[f"{name}.{seed}"] for seed in SEEDS]


def _plot(mini):
    figure = Figure(figsize=(8, 3.6))
    figure.subplots_adjust(left=0.09, right=0.98, bottom=0.14, top=0.82, wspace=0.1)
    row = figure.subplots(1, len(TITLES), sharey=True)
    for axes, (game, title) in zip(row, TITLES.items(), strict=True):
        for learner in LEARNERS:
            runs = _runs(mini, f"{game}.{learner}")
            steps, values = (np.array([run[key] for run in runs]) for key in ("steps", "values"))
            axes.plot(steps.T / 1e6, values.T, color=COLOURS[learner], linewidth=0.8, alpha=0.35)
            axes.plot(steps.mean(0) / 1e6, values.mean(0), color=COLOURS[learner], linewidth=2, label=learner.upper())
        axes.axhline(mini[f"{game}.random"], color=GREY, linewidth=1, label="random play")
        axes.axhline(mini[f"{game}.random"] / 10, color=GREY, linestyle="--", linewidth=1, label="a tenth of that")
        axes.set(title=title, xlabel="millions of steps", xlim=(0, None), yscale="log")
        axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))
        axes.grid(axis="y", color=GRID)
        axes.spines[["top", "right"]].set_visible(False)
    row[0].set_ylabel("NashConv")
    figure.legend(*row[0].get_legend_handles_labels(), loc="upper center", ncols=4, frameon=False)
    return svg_of(figure)


def _mini(mini):
    rows = []
    for game, title in TITLES.items():
        for learner in LEARNERS:
            runs = _runs(mini, f"{game}.{learner}")
            finals = ", ".join(f"{run['values'][-1]:.3f}" for run in runs)
            minutes = max(run["cpu_seconds"][-1] for run in runs) / 60
            rows.append([title, f"{mini[f'{game}.random']:.3f}", learner.upper(), finals, f"{minutes:.1f}"])
    return table(["small table", "random play", "learner", "at the end, by seed", "CPU-minutes, at most"], rows)


def _memory(memory):
    rows = [[name, ", ".join(f"{100 * run['values'][-1]:.1f}" for run in _runs(memory, name))] for name in REMEMBERERS]
    return table(["network and learner", "right guesses by seed, %"], rows)


def _workers(workers):
    rows = []
    for game in GAMES:
        one, two = np.array(workers[game]).T
        ratios = f"{np.median(two / one):.2f} ({min(two / one):.2f} to {max(two / one):.2f})"
        rows.append([game.title(), *(f"{round(np.median(rates), -2):,.0f}" for rates in (one, two)), ratios])
    return table(["game", "one worker", "two workers", "ratio"], rows)


SECTIONS = {"mini": ("methods.md", _mini), "memory": ("methods.md", _memory), "workers": ("training.md", _workers)}


def write(results):
    for part, data in results.items():
        page, section = SECTIONS[part]
        write_atomically(DOCS / page, filled(DOCS / page, {part: section(data)}))
    if "mini" in results:
        write_atomically(DOCS / "images/nash-conv.svg", _plot(results["mini"]))
