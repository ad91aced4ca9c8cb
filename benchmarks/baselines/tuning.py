"""Tunes each method with one budget: a first trial, and then four changes, each kept if it scores better."""

import statistics

from ludarium_training import evaluate
from ludarium_training.learning.compose import compose_jobs
from ludarium_training.learning.config import validated

from .playing import DEFAULT_TABLES, SEED, game_at, run_in

STEPS, GAMES = 2_000_000, 2000
OPPONENTS = ("heuristic", "pretrained")


def faster(config):
    return f"ppo.learning_rate=[{1.5 * config.ppo.learning_rate[0]:g},0]"


def less_entropy(config):
    return f"ppo.entropy=[{config.ppo.entropy[0] / 2:g},0]"


def longer_lambda(config):
    return f"ppo.gae_lambda={config.ppo.gae_lambda + 0.15:g}"


def fewer_games(config):
    return f"ppo.games={config.ppo.games // 2}"


PPO_CHANGES = (faster, less_entropy, fewer_games, longer_lambda)
MMD_CHANGES = (faster, less_entropy, lambda _: "learner.kl=0.5", lambda _: "learner.magnet_rate=0.05")
METHODS = {
    "ppo": ("game={game}", PPO_CHANGES),
    "mmd": ("game={game} learner=mmd", MMD_CHANGES),
    "plain": ("experiment=plain-{game}", PPO_CHANGES),
}
"""The first trial's overrides, and the changes."""
JOBS = [f"{table}.{method}" for table in DEFAULT_TABLES for method in METHODS]


def measure(job, work, games=GAMES, steps=STEPS):
    table, method = job.split(".")
    trials = []

    def trial(overrides):
        run = run_in(work / str(len(trials)), [*overrides, f"total_steps={steps}", "eval.games=0", "device=cpu"])
        shares = {name: evaluate(game_at(table), run, name, games, SEED + 1, workers=1).win_share for name in OPPONENTS}
        trials.append({"overrides": overrides, "against": shares, "score": statistics.fmean(shares.values())})
        return max(trials, key=lambda one: one["score"])["overrides"]

    first, changes = METHODS[method]
    best = trial(first.format(game=table.split("-")[0]).split())
    for change in changes:
        best = trial([*best, change(validated(compose_jobs(best)[0]))])
    return {"steps": steps, "trials": trials, "chosen": best}
