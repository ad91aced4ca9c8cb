"""Measures what is not yet stored of the mini tables, and writes it all into the docs.

    python -m benchmarks.minis [--only TEXT]

Delete a job's file under results/ to measure it again.
"""

import argparse
from pathlib import Path

from ..baselines import results
from ..markup import filled, table
from . import exploiters, tables

RESULTS, PAGE = Path(__file__).with_name("results"), Path(__file__).parents[2] / "docs/exact.md"
PARTS = {"tables": (tables.measure, tables.TABLES), "exploiters": (exploiters.measure, exploiters.JOBS)}

FACTS = {
    "endings": lambda one: f"{one['endings']:,}",
    "information sets": lambda one: f"{one['information_sets']:,}",
    "value to the first seat": lambda one: f"{one['value']:z.6f}" if "value" in one else "",
    "NashConv of `random`": lambda one: f"{one['random']:.3f}",
    "NashConv of `heuristic`, estimated": lambda one: f"{one['heuristic']:.3f}",
    "NashConv of any pure strategy": lambda one: f"over {one['pure'] // 0.01 / 100:.2f}" if "pure" in one else "",
    "CPU-seconds to build the tree": lambda one: f"{one['cpu_seconds']['tree']:.1f}",
    "CPU-seconds for `random`": lambda one: f"{one['cpu_seconds']['random']:.3f}",
    "CPU-seconds for `heuristic`": lambda one: f"{one['cpu_seconds']['heuristic']:.1f}",
}
ERRORS = {
    "`random`": lambda one: f"{one['random_sampled'] - one['random']:+.3f}",
    "an equilibrium": lambda one: f"{one['equilibrium_sampled']:+.3f}" if "equilibrium_sampled" in one else "",
}


def by_table(heading, rows):
    stored = results.read(RESULTS, "tables")
    cells = [[name, *(cell(stored[one]) for one in tables.TABLES)] for name, cell in rows.items()]
    return table([heading, *tables.TABLES.values()], cells)


def calibration():
    stored, rows = results.read(RESULTS, "exploiters"), []
    for job in (job for job in exploiters.JOBS if job in stored):
        (name, _, match), one = job.partition("."), stored[job]
        true, found, bound = (f"{100 * one[key]:z.2f}" for key in ("true", "found", "lower_bound"))
        rows.append(
            [tables.TABLES[name], *exploiters.MATCHES[match], true, found, f"{one['found'] / one['true']:z.0%}", bound]
        )
    return table(["table", "agent", "exploiter", "true gain", "its gain", "share found", "its lower bound"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", metavar="TEXT", help="the jobs whose names hold this, such as aleph")
    parser.add_argument("--work", type=Path, default=Path("runs/minis"), help="the folder for the training runs")
    args = parser.parse_args()
    for part, (measure, jobs) in PARTS.items():
        for job in (job for job in jobs if args.only in job and job not in results.read(RESULTS, part)):
            print(part, job, flush=True)
            results.write(RESULTS, part, job, measure(job, args.work / job))
    sections = {"tables": by_table("", FACTS), "errors": by_table("agent", ERRORS), "exploiters": calibration()}
    PAGE.write_text(filled(PAGE, sections), encoding="utf-8")


if __name__ == "__main__":
    main()
