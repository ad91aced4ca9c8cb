"""How strong the `pretrained` agents are, and how far they can be exploited."""

import os
import time

from ludarium_training import benchmark, evaluate, exploit
from ludarium_training.checkpoints import find_checkpoint, read_info, shipped_checkpoint

from .playing import SEED, brief, game_at

GAMES, EXPLOITER_STEPS = 10_000, 6_000_000
FINE_TUNING = (
    "ppo.learning_rate=[1e-3,0]",
    "ppo.entropy=[0.01,0]",
    "~ppo.entropy_by_kind",
    "+ppo.entropy_by_kind={}",
    "opponents.random_share=0",
)


def weights(table):
    return read_info(shipped_checkpoint(game_at(table))).weights_sha256


def strength(table, _work, games=GAMES):
    result = evaluate(game_at(table), "pretrained", "heuristic", games, SEED, workers=1)
    return {"weights_sha256": weights(table), **brief(result)}


def exploiter(table, work, games=GAMES, steps=EXPLOITER_STEPS):
    """It starts from the agent's own weights, and so from the fair share, which one from scratch would not reach."""
    overrides = ["init=pretrained", f"total_steps={steps}", "eval.games=0", *FINE_TUNING]
    overrides += ["kernels=torch"]  # as the stored results were trained
    result = exploit(game_at(table), "pretrained", *overrides, games=games, seed=SEED, out=work, workers=1)
    info = read_info(find_checkpoint(work))
    return {
        "weights_sha256": weights(table),
        "overrides": overrides,
        "steps": info.steps,
        "cpu_seconds": info.cpu_seconds,
        "lower_bound": result.lower_bound,
        **brief(result.evaluation),
    }


def protocol(table, _work):
    """The benchmark's own row, and how long it takes on all the machine's cores."""
    began = time.perf_counter()
    result = benchmark(game_at(table), "pretrained")
    return {
        "weights_sha256": weights(table),
        "seconds": time.perf_counter() - began,
        "cores": os.cpu_count(),
        "against": {opponent: brief(evaluation) for opponent, evaluation in result.results.items()},
    }
