"""Each game's default training on one generated set or on 200, and its win shares on seen and unseen sets."""

import itertools
import json
import time
import warnings

import ludarium
from ludarium_training import evaluate, train
from ludarium_training.checkpoints import find_checkpoint, read_info

from ..baselines.playing import DEFAULT_TABLES, SEED, brief

STEPS = {"alea-4": 3_000_000, "cetatea-3": 4_000_000, "aleph-2": 1_500_000}
GAMES = 3000
SETS = (1, 200)
SEEDS = (1, 2, 3)
"""Of training. A run on one set has the set that its own seed generates."""
JOBS = [f"{table}.{sets}.{seed}" for seed, table, sets in itertools.product(SEEDS, DEFAULT_TABLES, SETS)]


def steps_of(job, longer=1):
    return round(STEPS[job.split(".")[0]] * longer)


def trained(job, work, steps):
    """One set's context is a constant, which teaches nothing and could only mislead on other sets, so it is off."""
    table, sets, seed = job.split(".")
    name, out = table.split("-")[0], work / f"{job}.{steps}"
    components = "train"
    if sets == "1":
        work.mkdir(parents=True, exist_ok=True)
        components = work / f"{job}.json"
        components.write_text(json.dumps(ludarium.generate(name, int(seed))), encoding="utf-8")
    overrides = [f"game={name}", f"game.components={components}", f"total_steps={steps}", f"seed={seed}"]
    overrides += ["context=true"] * (sets != "1")
    return train(
        *overrides, f"checkpoint_every={steps // 5}", "eval.games=0", f"out={out}", "resume=true", "progress=false"
    )


def measure(job, work, steps, games=GAMES):
    run, name = trained(job, work, steps), job.split("-")[0]
    info, began = read_info(find_checkpoint(run)), time.process_time()
    boards = {"train": "train", "test": "test"}
    if job.split(".")[1] == "1":
        boards |= {str(seed): ludarium.generate(name, seed) for seed in SEEDS}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*components")
        shares = {
            label: brief(evaluate(ludarium.game(name, components=components), run, games=games, seed=SEED, workers=1))
            for label, components in boards.items()
        }
    return {
        "total_steps": steps,
        "cpu_seconds": {"training": info.cpu_seconds, "evaluation": time.process_time() - began},
        "on": shares,
    }
