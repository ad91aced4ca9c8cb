"""The time and the peak memory of a stored tournament, for some games and for ten times as many. Needs a Unix.

python benchmarks/arena_scaling.py --games 5000
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ludarium_training import evaluate, tournament


def measured(game, agents, games):
    evaluate(game, *agents, games=1)  # compiles, or reads the cache
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        played = tournament(game, agents, games, mixed=0, out=folder, workers=1).games
        seconds, stored = time.process_time() - began, Path(folder, "games.sqlite").stat().st_size
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{played:,} games: {seconds:.1f} CPU-seconds, peak {peak / 1e6:.0f} MB, {stored / 1e6:.1f} MB stored"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", default="alea")
    parser.add_argument("--agents", nargs=2, default=["heuristic", "random"])
    parser.add_argument("--games", type=int, default=5000, help="at each table, in the smaller tournament")
    args = parser.parse_args()
    for games in (args.games, 10 * args.games):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            print(fresh.submit(measured, args.game, args.agents, games).result(), flush=True)


if __name__ == "__main__":
    main()
