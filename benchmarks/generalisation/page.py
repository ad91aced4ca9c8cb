"""Writes the stored results into the docs: `python -m benchmarks.generalisation.page`."""

import math
from pathlib import Path

import numpy as np

from ludarium_training.arena.statistics.pooling import over_seeds

from ..baselines import results
from ..baselines.cells import estimate, fair, in_order, title
from ..baselines.page import ROOT
from ..baselines.playing import DEFAULT_TABLES
from ..markup import filled, table
from . import plot
from .transfer import JOBS, SEEDS, SETS

PUBLISHED = Path(__file__).with_name("results")


def combined(*terms):
    """A sum of (weight, evaluation). Its interval takes them as independent: cautious, where they share deals."""
    value = sum(weight * result["win_share"] for weight, result in terms)
    reach = math.hypot(*(weight * np.ptp(result["interval"]) / 2 for weight, result in terms))
    return {"win_share": value, "interval": (value - reach, value + reach)}


def pooled(by_seed, sign=""):
    mean, interval = over_seeds(*zip(*((one["win_share"], one["interval"]) for one in by_seed), strict=True))
    return "{1:{0}.1f} ({2:{0}.1f} to {3:{0}.1f})".format(sign, 100 * mean, *(100 * end for end in interval))


def played(data, name, sets, seed):
    return data[f"{name}.{sets}.{seed}"]["on"]


def seen_and_unseen(data, name, sets):
    seen = [played(data, name, sets, seed)[str(seed) if sets == 1 else "train"] for seed in SEEDS]
    return seen, [played(data, name, sets, seed)["test"] for seed in SEEDS]


def shares(data):
    rows = []
    for name in DEFAULT_TABLES:
        for sets in SETS:
            runs = [data[f"{name}.{sets}.{seed}"] for seed in SEEDS]
            minutes = np.mean([run["cpu_seconds"]["training"] for run in runs]) / 60
            cost = f"{runs[0]['total_steps'] / 1e6:g}", f"{minutes:.1f}"
            rows.append([title(name), sets, *cost, *map(pooled, seen_and_unseen(data, name, sets))])
    total = sum(sum(run["cpu_seconds"].values()) for run in data.values()) / 60
    header = ["table", "sets trained on", "million steps", "CPU-minutes a run", "seen sets", "unseen sets"]
    return f"{table(header, rows)}\n\nTraining and evaluation took {total:.0f} CPU-minutes in all, on a busy server."


def contrasts(data, name, seed):
    """One seed's gap with one set, its gap with 200, and what the 200 gain on unseen sets."""
    one, many = (played(data, name, sets, seed) for sets in SETS)
    strangers = [played(data, name, 1, other)[str(seed)] for other in SEEDS if other != seed]
    return (
        combined((1, one[str(seed)]), *((-1 / len(strangers), result) for result in strangers)),
        combined((1, many["train"]), (-1, many["test"]), (-1, one["train"]), (1, one["test"])),
        combined((1, many["test"]), (-1, one["test"])),
    )


def gaps(data):
    rows = []
    for name in DEFAULT_TABLES:
        one, *others = zip(*(contrasts(data, name, seed) for seed in SEEDS), strict=True)
        each = ", ".join(f"{100 * gap['win_share']:+.1f}" for gap in one)
        rows.append([title(name), pooled(one, "+"), each, *(pooled(column, "+") for column in others)])
    return table(["table", "gap with 1 set", "that, by seed", "gap with 200 sets", "gain from 200 sets"], rows)


def beside_default(found):
    """A share of 100% has no interval of this kind."""
    worst = estimate(found["worst"]) if found["worst"][1] else f"{100 * found['worst'][0]:.0f}"
    return f"{worst} ({100 * found['default'][0]:.0f})"


def fitness(data):
    rows = []
    for name, result in in_order(data):
        found = result["measures"]
        lengths = (found[end]["worst"][0] / found[end]["default"][0] for end in ("shortest", "longest"))
        cells = [beside_default(found[measure]) if measure in found else "" for measure in ("seat", "army", "skill")]
        rows.append([title(name), "{:.2f} to {:.2f}".format(*lengths), f"{100 * fair(name):.1f}", *cells])
    return table(["table", "length", "fair share", "best seat", "better army", "heuristic against `random`"], rows)


def current(folder=PUBLISHED):
    """Path -> the text that it should hold. The runs are shown only once all are there, each game's of one length."""
    page, runs = ROOT / "docs/generalisation.md", results.read(folder, "transfer")
    sections, files = {"fitness": fitness(results.read(folder, "fitness"))}, {}
    lengths = {(job.split(".")[0], run["total_steps"]) for job, run in runs.items()}
    if set(runs) == set(JOBS) and len(lengths) == len(DEFAULT_TABLES):
        sections |= {"shares": shares(runs), "gaps": gaps(runs)}
        panels = [
            (title(name), fair(name), {sets: seen_and_unseen(runs, name, sets) for sets in SETS})
            for name in DEFAULT_TABLES
        ]
        files[ROOT / "docs/images/generalisation.svg"] = plot.draw(panels)
    return files | {page: filled(page, sections)}


def publish():
    for path, text in current().items():
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    publish()
