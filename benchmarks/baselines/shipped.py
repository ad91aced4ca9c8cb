"""How strong the shipped agents are, and how far they can be exploited."""

import os
import time

from ludarium_training import benchmark, evaluate, exploit
from ludarium_training.checkpoints import find_checkpoint, read_info, shipped_checkpoint

from .playing import SEED, brief, game_at, run_in

V0, V1 = "pretrained", "pretrained-v1"
GAMES, EXPLOITER_STEPS = 10_000, 6_000_000
FINE_TUNING = (
    "ppo.learning_rate=[1e-3,0]",
    "ppo.entropy=[0.01,0]",
    "~ppo.entropy_by_kind",
    "+ppo.entropy_by_kind={}",
    "opponents.random_share=0",
)


def agent_of(part):
    return V1 if part.endswith("-v1") else V0


def info_of(table, agent):
    return read_info(shipped_checkpoint(game_at(table), agent))


def lineage(table):
    """The records of the runs that made version 1, in order. Each earlier one lies in the next one's `init/`."""
    records = sorted(shipped_checkpoint(game_at(table), V1).rglob("checkpoint.json"), reverse=True)
    return [read_info(path.parent) for path in records]


def weights(table, agent=V0):
    return info_of(table, agent).weights_sha256


def strength(table, _work, games=GAMES):
    result = evaluate(game_at(table), V0, "heuristic", games, SEED, workers=1)
    return {"weights_sha256": weights(table), **brief(result)}


def strength_v1(table, _work, games=GAMES):
    against = {name: brief(evaluate(game_at(table), V1, name, games, SEED, workers=1)) for name in ("heuristic", V0)}
    return {"weights_sha256": weights(table, V1), "against": against}


def exploiter(table, work, games=GAMES, steps=EXPLOITER_STEPS, agent=V0):
    """It starts from the agent's own weights, and so from the fair share, which one from scratch would not reach."""
    overrides = [f"init={agent}", f"total_steps={steps}", "eval.games=0", *FINE_TUNING]
    overrides += ["kernels=torch"] * (agent == V0)  # as the stored results were trained
    result = exploit(game_at(table), agent, *overrides, games=games, seed=SEED, out=work, workers=1)
    info = read_info(find_checkpoint(work))
    return {
        "weights_sha256": weights(table, agent),
        "overrides": overrides,
        "steps": info.steps,
        "cpu_seconds": info.cpu_seconds,
        "lower_bound": result.lower_bound,
        **brief(result.evaluation),
    }


def exploiter_v1(table, work, games=GAMES, steps=EXPLOITER_STEPS):
    """The control trains as the exploiter does, but in self-play. What it gains is no weakness of the agent's own."""
    found = exploiter(table, work / "exploiter", games, steps, V1)
    name, players = table.split("-")
    overrides = [f"game={name}", f"game.num_players={players}", "opponents=self", f"seed={SEED}", *found["overrides"]]
    control = run_in(work / "control", overrides)
    return found | {"control": brief(evaluate(game_at(table), control, V1, games, SEED, workers=1))}


def protocol(table, _work):
    """The benchmark's own row, and how long it takes on all the machine's cores."""
    began = time.perf_counter()
    result = benchmark(game_at(table), V0)
    return {
        "weights_sha256": weights(table),
        "seconds": time.perf_counter() - began,
        "cores": os.cpu_count(),
        "against": {opponent: brief(evaluation) for opponent, evaluation in result.results.items()},
    }
