"""Measures the named parts again, stores them in results.json, and writes all results into the docs.

    python -m benchmarks.trainer workers

With no part, it only writes the docs.
"""

import argparse
import json
from pathlib import Path

from ludarium_training.files import write_atomically

from ..markup import compact
from . import page
from .parts import PARTS

RESULTS = Path(__file__).with_name("results.json")


def main():
    listing = "parts:\n" + "\n".join(f"  {name:<9}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks.trainer", None, __doc__, listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART")
    args = parser.parse_args()
    if strange := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(strange)}")
    results = json.loads(RESULTS.read_text(encoding="utf-8"))
    for part in args.parts:
        for job, measure in PARTS[part]():
            print(part, job, flush=True)
            results.setdefault(part, {})[job] = measure()
            write_atomically(RESULTS, compact(results))
    page.write(results)


if __name__ == "__main__":
    main()
