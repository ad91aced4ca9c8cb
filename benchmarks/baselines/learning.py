"""The baselines: each game's default training on both tracks, at one budget of steps."""

import csv
import itertools

from ludarium_training import evaluate, train
from ludarium_training.checkpoints import find_checkpoint, read_info

from .playing import DEFAULT_TABLES, SEED, brief, game_at

STEPS, GAMES = 6_000_000, 4000
TRACKS, SEEDS = ("plain", "assisted"), (1, 2, 3)
OPPONENTS = {"random": 4, "heuristic": 1}
"""By how much `GAMES` is divided for each."""
JOBS = [f"{table}.{track}.{seed}" for seed, table, track in itertools.product(SEEDS, DEFAULT_TABLES, TRACKS)]


def measure(job, work, games=GAMES, steps=STEPS):
    table, track, seed = job.split(".")
    overrides = [f"game={table.split('-')[0]}", f"total_steps={steps}", f"seed={seed}"]
    overrides += ["experiment=plain"] * (track == "plain")
    settings = "progress=false", "kernels=torch"  # as the stored results were trained
    run = train(*overrides, f"checkpoint_every={steps // 10}", f"out={work}", "resume=true", *settings)
    with (run / "progress.csv").open(encoding="utf-8", newline="") as log:
        rows = [row for row in csv.DictReader(log) if row["eval/win_share"]]
    info, game = read_info(find_checkpoint(run)), game_at(table)
    return {
        "overrides": overrides,
        "steps": info.steps,
        "cpu_seconds": info.cpu_seconds,
        "trained_against_heuristic": "heuristic" in info.trained_against,
        "curve": {
            "steps": [int(row["steps"]) for row in rows],
            "win_share": [float(row["eval/win_share"]) for row in rows],
        },
        "against": {
            name: brief(evaluate(game, run, name, games // fewer, SEED, workers=1)) for name, fewer in OPPONENTS.items()
        },
    }
