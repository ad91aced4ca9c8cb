"""The strength of examples/ismcts.py beside that of its checkpoint, against the heuristic at a default table.

    python -m benchmarks.ismcts_strength alea --games 1024

The game's result is stored, and the table of docs/search.md is written again.
"""

import argparse
import time
from pathlib import Path

import torch
from examples.ismcts import Ismcts

import ludarium
from ludarium_training import evaluate

from .baselines import results
from .baselines.playing import SEED, brief
from .markup import filled, table

HERE, PART = Path(__file__).parent, "ismcts_results"
PAGE = HERE.parent / "docs/search.md"
SIMULATIONS, CHECKPOINT_GAMES = 32, 4000


def measure(game, games):
    began = time.process_time()
    searched = evaluate(game, Ismcts(game, SEED, SIMULATIONS), "heuristic", games, SEED)
    found = {"search": brief(searched), "cpu_seconds": time.process_time() - began}
    for name, greedy in (("sampling", False), ("greedy", True)):
        found[name] = brief(evaluate(game, "pretrained", "heuristic", CHECKPOINT_GAMES, SEED, greedy=greedy, workers=1))
    return found


def share(result):
    low, high = result["interval"]
    return f"{100 * result['win_share']:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def row(name, one):
    games = one["search"]["games"]
    shares = [share(one[agent]) for agent in ("sampling", "greedy", "search")]
    return [name.replace("-", ", "), *shares, f"{games:,}", f"{one['cpu_seconds'] / games:.2f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=1024)
    args = parser.parse_args()
    torch.set_num_threads(1)
    game = ludarium.game(args.game)
    results.write(HERE, PART, f"{args.game}-{game.num_players}", measure(game, args.games))
    header = ["table", "`pretrained`", "`pretrained`, greedy", "the search", "its games", "its CPU-seconds a game"]
    rows = [row(*stored) for stored in results.read(HERE, PART).items()]
    PAGE.write_text(filled(PAGE, {"ismcts": table(header, rows)}), encoding="utf-8")


if __name__ == "__main__":
    main()
