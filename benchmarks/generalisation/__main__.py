"""Measures what is not yet stored, and writes it all into the docs.

    python -m benchmarks.generalisation [PART ...] [--only TEXT] [--longer FACTOR]

A job whose result is stored is skipped, unless it trained for another number of steps; delete the file to measure it
again. Training resumes after an interruption. Jobs take one core, so several commands may run side by side.
"""

import argparse
from pathlib import Path

from ..baselines import results
from ..baselines.playing import TABLES
from . import fitness, page, transfer

JOBS = {"fitness": TABLES, "transfer": transfer.JOBS}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"by default, all of {', '.join(JOBS)}")
    parser.add_argument("--only", default="", metavar="TEXT", help="the jobs whose names hold this, such as alea-4")
    parser.add_argument("--longer", type=float, default=1, metavar="FACTOR", help="multiplies each run's steps")
    parser.add_argument("--work", type=Path, default=Path("runs/generalisation"), help="the folder for the runs")
    args = parser.parse_args()
    if strays := [part for part in args.parts if part not in JOBS]:
        parser.error(f"there is no part {strays[0]!r}; the parts are {', '.join(JOBS)}")
    jobs = [(part, job) for part in args.parts or JOBS for job in JOBS[part] if args.only in job]
    if not jobs:
        parser.error(f"no job's name holds {args.only!r}")
    for part, job in jobs:
        stored = results.read(page.PUBLISHED, part).get(job)
        steps = transfer.steps_of(job, args.longer) if part == "transfer" else None
        if stored is None or stored.get("total_steps") != steps:
            print(part, job, flush=True)
            result = transfer.measure(job, args.work, steps) if steps else fitness.measure(job)
            results.write(page.PUBLISHED, part, job, result)
    page.publish()


if __name__ == "__main__":
    main()
