"""Measures what is not yet stored, and writes it all into the docs.

    python -m benchmarks.baselines [PART ...] [--only TEXT]

A job whose result is stored is skipped, unless its agent has changed; delete the file to measure it again. Training
resumes after an interruption. Jobs take one core, but for `protocol`, which needs the whole idle machine.
"""

import argparse
from pathlib import Path

from . import armies, extras, facts, habits, learning, page, payoffs, results, shipped, tuning
from .playing import DEFAULT_TABLES, TABLES

PARTS = {
    "facts": (facts.measure, TABLES),
    "strength": (shipped.strength, TABLES),
    "habits": (habits.measure, DEFAULT_TABLES),
    "armies": (armies.measure, ("aleph-2",)),
    "tuning": (tuning.measure, tuning.JOBS),
    "learning": (learning.measure, learning.JOBS),
    "extras": (extras.measure, extras.JOBS),
    "exploiter": (shipped.exploiter, DEFAULT_TABLES),
    "protocol": (shipped.protocol, TABLES),
    "strength-v1": (shipped.strength_v1, TABLES),
    "armies-v1": (payoffs.measure, ("aleph-2",)),
    "exploiter-v1": (shipped.exploiter_v1, DEFAULT_TABLES),
}


def is_current(part, job):
    stored = results.read(results.PUBLISHED, part).get(job)
    if stored is None:
        return False
    return "weights_sha256" not in stored or stored["weights_sha256"] == shipped.weights(job, shipped.agent_of(part))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"by default, all of {', '.join(PARTS)}")
    parser.add_argument("--only", default="", metavar="TEXT", help="the jobs whose names hold this, such as alea-4")
    parser.add_argument("--work", type=Path, default=Path("runs/baselines"), help="the folder for the training runs")
    args = parser.parse_args()
    if strays := [part for part in args.parts if part not in PARTS]:
        parser.error(f"there is no part {strays[0]!r}; the parts are {', '.join(PARTS)}")
    jobs = [(part, job) for part in args.parts or PARTS for job in PARTS[part][1] if args.only in job]
    if not jobs:
        parser.error(f"no job's name holds {args.only!r}")
    for part, job in jobs:
        if not is_current(part, job):
            print(part, job, flush=True)
            results.write(results.PUBLISHED, part, job, PARTS[part][0](job, args.work / part / job))
    page.publish()


if __name__ == "__main__":
    main()
