"""`make demo`: trains an agent for Alea for about a minute, then holds a tournament."""

import sys

import ludarium_training
from ludarium_training.cli import main

if __name__ == "__main__":
    run = ludarium_training.train("game=alea", "total_steps=1.5e6", "checkpoint_every=1e5", "eval.games=100")
    early, *_, last = sorted(run.glob("checkpoints/step_*"))
    command = [
        "arena",
        "alea",
        f"early={early}",
        f"last={last}",
        "heuristic",
        "random",
        "--games",
        "800",
        "--mixed",
        "0",
    ]
    print("ludarium", *command, flush=True)
    sys.exit(main(command))
