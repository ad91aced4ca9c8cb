"""Measures speed and memory, on Linux. `make bench` installs the peers, runs this and rewrites docs/speed.md.

Each part that is run replaces its entry in the file of results, and the others stay.
"""

import argparse
import sys
import time
from pathlib import Path

from . import commits, page, results
from .parts import PARTS, USUAL, Plan
from .worker import ROOT, WorkerError

QUICK = {
    "games": ("aleph",),
    "repeats": 2,
    "seconds": 0.05,
    "sizes": (1024, 4096),
    "thread_sizes": (1024,),
    "endurance": 200_000,
    "cold_starts": 1,
    "stock_updates": 1,
    "training_seconds": 0,
    "pool_seconds": 0,
}


def main():
    listing = "parts:\n" + "\n".join(f"  {name:<12}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed", None, __doc__, listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all but learning")
    parser.add_argument("--quick", action="store_true", help="only checks that it runs: one game, briefly")
    parser.add_argument("--against", default=commits.RELEASE, metavar="COMMIT", help="by default, version 0.1.0")
    parser.add_argument("--out", type=Path, help="the file of results; by default the published one, and its page")
    parser.add_argument("--peers", type=Path, default=ROOT / ".venv-peers/bin/python", help="the peers' Python")
    parser.add_argument("--pool-seconds", type=float, help="how long the part `pool` trains")
    args = parser.parse_args()
    chosen = args.parts or [part.__name__ for part in USUAL]
    try:
        against = commits.short_hash(args.against)
    except WorkerError as error:
        parser.error(f"there is no commit {args.against} to measure against ({error})")
    plan = Plan(args.peers.absolute(), against, **(QUICK if args.quick else {}))
    if args.pool_seconds is not None:
        plan = plan._replace(pool_seconds=args.pool_seconds)
    if strange := [name for name in chosen if name not in PARTS]:
        parser.error(f"there is no part {strange[0]}; the parts are {', '.join(PARTS)}")
    if sys.platform != "linux":
        parser.error("this needs Linux, to hold processes to a core and to read their memory")
    if "throughput" in chosen and not args.peers.exists():
        parser.error(f"there is no {args.peers}; `make bench` installs the peers")
    aside = "quick" if args.quick else against if not against.startswith(commits.RELEASE) else None
    path = args.out or (ROOT / f"runs/speed-{aside}.json" if aside else results.PUBLISHED)
    try:
        parts = results.read(path) if path.exists() else {}
    except ValueError as error:
        parser.error(str(error))

    for name in chosen:
        print(f"Measuring {name}", file=sys.stderr)
        began, others = time.monotonic(), results.others_cpu_seconds()
        try:
            data = PARTS[name](plan)
        except WorkerError as error:
            sys.exit(f"The part {name} failed: {error}")
        seconds = time.monotonic() - began
        parts[name] = {
            "machine": results.machine(),
            "plan": {key: value for key, value in plan._asdict().items() if key != "peers_python"},
            "seconds": seconds,
            "others_load": (results.others_cpu_seconds() - others) / seconds,
            "data": data,
        }
        results.write(path, parts)
    print("\n\n".join(page.sections({name: parts[name] for name in chosen}).values()))
    if path == results.PUBLISHED:
        page.publish()


main()
