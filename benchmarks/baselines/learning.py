"""The baselines: each method with its tuned settings, at one budget of steps."""

import csv
import itertools

from ludarium_training import evaluate
from ludarium_training.checkpoints import find_checkpoint, read_info

from . import results, tuning
from .playing import SEED, brief, game_at, run_in

STEPS, GAMES = 6_000_000, 4000
SEEDS = (1, 2, 3, 4, 5)
OPPONENTS = {"heuristic": 1, "pretrained": 2}
"""By how much `GAMES` is divided for each."""
JOBS = [f"{job}.{seed}" for seed, job in itertools.product(SEEDS, tuning.JOBS)]


def budget(steps):
    return [f"total_steps={steps}", f"checkpoint_every={steps // 10}"]


def trained(table, overrides, work, games):
    """A run's result, and the rows of its log."""
    run = run_in(work, [*overrides, "device=cpu"])
    with (run / "progress.csv").open(encoding="utf-8", newline="") as log:
        rows = list(csv.DictReader(log))
    info, game = read_info(find_checkpoint(run)), game_at(table)
    return {
        "overrides": overrides,
        "steps": info.steps,
        "cpu_seconds": info.cpu_seconds,
        "trained_against_heuristic": "heuristic" in info.trained_against,
        "against": {
            name: brief(evaluate(game, run, name, games // fewer, SEED, workers=1)) for name, fewer in OPPONENTS.items()
        },
    }, rows


def measure(job, work, games=GAMES, steps=STEPS):
    table, method, seed = job.split(".")
    tuned = results.read(results.PUBLISHED, "tuning").get(f"{table}.{method}")
    if tuned is None:
        raise SystemExit(f"{job} needs its settings first: python -m benchmarks.baselines tuning")
    result, rows = trained(table, [*tuned["chosen"], *budget(steps), f"seed={seed}"], work, games)
    rows = [row for row in rows if row["eval/win_share"]]
    curve = {"steps": [int(row["steps"]) for row in rows], "win_share": [float(row["eval/win_share"]) for row in rows]}
    return result | {"curve": curve}
