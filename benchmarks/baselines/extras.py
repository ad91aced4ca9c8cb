"""What a memory and a central critic add to PPO, on a network that reads the whole observation."""

import itertools
import statistics

from .learning import GAMES, trained
from .playing import DEFAULT_TABLES

STEPS, SEEDS = 2_000_000, (1, 2, 3)
FORGETFUL = ["network=scorer", "network.scorer=[48,32]"]
"""`network=recurrent` without its memory."""
VARIANTS = {"neither": FORGETFUL, "memory": ["network=recurrent"], "critic": [*FORGETFUL, "critic=central"]}
JOBS = [f"{table}.{name}.{seed}" for seed, table, name in itertools.product(SEEDS, DEFAULT_TABLES, VARIANTS)]


def measure(job, work, games=GAMES, steps=STEPS):
    """The squared errors are means over the run's second half."""
    table, variant, seed = job.split(".")
    overrides = [f"game={table.split('-')[0]}", *VARIANTS[variant], f"total_steps={steps}", f"seed={seed}"]
    result, rows = trained(table, [*overrides, "eval.games=0"], work, games)
    names = [name for name in ("value_loss", "critic_loss") if rows[-1].get(f"train/{name}")]
    return result | {
        name: statistics.fmean(float(row[f"train/{name}"]) for row in rows[len(rows) // 2 :]) for name in names
    }
