"""The parts of the benchmark. Each returns plain data, with every repeat in it."""

import contextlib
import csv
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from .worker import Worker, WorkerError, launch, resident_mb

UNIT = "PettingZoo/connect four/AEC, as made"
ROLLOUTS = "OpenSpiel/backgammon/playouts"
SMALL_AND_NEAR = ("tic-tac-toe", "connect four", "backgammon")
PEERS = {
    "PettingZoo": {
        f"{game}/AEC, {'unwrapped' if bare else 'as made'}": ("peers.pettingzoo_aec", name, bare)
        for game, name in (("tic-tac-toe", "tictactoe-v3"), ("connect four", "connect_four-v3"))
        for bare in (False, True)
    },
    "OpenSpiel": {
        f"{game}/loop in Python": ("peers.open_spiel_steps", name)
        for game, name in zip(SMALL_AND_NEAR, ("tic_tac_toe", "connect_four", "backgammon"), strict=True)
    }
    | {"backgammon/playouts": ("peers.open_spiel_playouts", "backgammon")},
    "pgx": {
        f"{game}/jitted scan of {size:,}": ("peers.pgx_scan", name, size)
        for game, name in zip(SMALL_AND_NEAR, ("tic_tac_toe", "connect_four", "backgammon"), strict=True)
        for size in (64, 1024)
    },
    "EnvPool": {
        f"{game}/batch of {size:,}": ("peers.envpool_steps", name, size)
        for game, name in zip(SMALL_AND_NEAR, ("TicTacToe-v1", "ConnectFour-v1", "Backgammon-v1"), strict=True)
        for size in (64, 1024)
    },
}
OURS = {
    "batch of 1,024": ("ours.batch",),
    "AEC": ("ours.aec",),
    "buffers": ("ours.buffers",),
    "vector, next-step": ("ours.vector", "NextStep"),
    "vector, same-step": ("ours.vector", "SameStep"),
    "playouts": ("ours.playouts",),
}
POOL_SETTINGS = (
    "opponents=default",
    "opponents.pool=0.25",
    "opponents.pool_size=10",
    "opponents.snapshot_every=1",
    "ppo.games=512",
    "ppo.steps=16",
    "checkpoint_every=4e4",
    "eval.games=100",
)
FIRST_STEP = """
import sys, time
import ludarium
env = ludarium.env(sys.argv[1])
made = time.time()
env.reset(seed=0)
env.step(int(env.last()[0]["action_mask"].argmax()))
print(made, time.time())
"""


class Plan(NamedTuple):
    peers_python: Path
    games: tuple[str, ...] = ("alea", "cetatea", "aleph")
    repeats: int = 7
    seconds: float = 0.2
    """Of one repeat of one loop."""
    sizes: tuple[int, ...] = (1024, 10_000, 100_000)
    thread_sizes: tuple[int, ...] = (1024, 16_384)
    endurance: int = 10_000_000
    cold_starts: int = 2
    stock_updates: int = 2
    training_seconds: float = 12
    pool_seconds: float = 45


def in_turns(plan, timers):
    """Times each in turn, and then again, so that a change in the machine's load reaches all alike."""
    turns = [{key: timer(plan.seconds) for key, timer in timers.items()} for _ in range(plan.repeats)]
    return {key: [turn[key] for turn in turns] for key in timers}


def timer_of(worker, key):
    return lambda seconds: worker.rate(key, seconds)


def throughput(plan):
    """Decisions a second on one core, beside the peers."""
    ours = {f"{game}/{path}": (loop, game, *rest) for game in plan.games for path, (loop, *rest) in OURS.items()}
    rows, timers = {}, {}
    with contextlib.ExitStack() as stack:
        for library, loops in {"Ludarium": ours, **PEERS}.items():
            worker = stack.enter_context(Worker(sys.executable if library == "Ludarium" else plan.peers_python))
            for name, loop in loops.items():
                key = f"{library}/{name}"
                try:
                    rows[key], timers[key] = worker.start(key, *loop), timer_of(worker, key)
                except WorkerError as error:
                    if library == "Ludarium" or key == UNIT:
                        raise
                    rows[key] = {"error": str(error)}
        for key, rates in in_turns(plan, timers).items():
            rows[key]["rates"] = rates
    return rows


def threads(plan):
    """Two threads against one, and two separate processes, which show what the machine allows."""
    if len(os.sched_getaffinity(0)) < 2:
        raise WorkerError("it needs two cores")
    results = {game: {} for game in plan.games}
    with Worker(cores=(0, 1)) as both, Worker(cores=(0,)) as first, Worker(cores=(1,)) as second:

        def side_by_side(seconds):
            second.send("rate", "batch", seconds)
            return first.rate("batch", seconds) + second.receive()

        timers = {"one": timer_of(first, "batch"), "two": timer_of(both, "batch"), "processes": side_by_side}
        for game, size in itertools.product(plan.games, plan.thread_sizes):
            for worker, count in (first, 1), (second, 1), (both, 2):
                worker.start("batch", "ours.batch", game, size, count)
            one, two = (both.start("digest", "ours.digest", game, size, count) for count in (1, 2))
            results[game][str(size)] = in_turns(plan, timers) | {"identical": one == two}
    return results


def scaling(plan):
    """Time and memory by the size of the batch, each size in a process of its own."""
    results = {}
    for game in plan.games:
        _once("ours.buffers", game)  # so that no process below holds the compiler's memory
        with contextlib.ExitStack() as stack:
            workers = {str(size): stack.enter_context(Worker()) for size in plan.sizes}
            facts = {size: worker.start(size, "ours.batch", game, int(size)) for size, worker in workers.items()}
            rates = in_turns(plan, {size: timer_of(worker, size) for size, worker in workers.items()})
        results[game] = {size: facts[size] | {"rates": rates[size]} for size in workers}
    return results


def _once(loop, *arguments):
    with Worker() as worker:
        return worker.start("once", loop, *arguments)


def endurance(plan):
    """A batch's memory over ten million decisions."""
    return {game: _once("ours.endurance", game, plan.endurance) for game in plan.games}


def _first_step(game, cache):
    began = time.time()
    variables = {"NUMBA_CACHE_DIR": cache}
    process = launch([sys.executable, "-c", FIRST_STEP, game], variables=variables, stdout=subprocess.PIPE)
    output = process.communicate()[0]
    if process.returncode:
        raise WorkerError(f"{game} made no first step")
    made, stepped = (float(moment) - began for moment in output.split())
    return {"made": made, "stepped": stepped}


def startup(plan):
    """Seconds from starting Python to an AEC environment and to its first step, with an empty cache and a full one."""
    results = {}
    for game in plan.games:
        with tempfile.TemporaryDirectory() as folder:
            cold = [_first_step(game, f"{folder}/{number}") for number in range(plan.cold_starts)]
            warm = [_first_step(game, f"{folder}/0") for _ in range(min(plan.repeats, 3))]
        results[game] = {"cold": cold, "warm": warm}
    return results


def _watch_training(seconds, *settings):
    """Steps, CPU seconds and memory after each update of `ludarium train`, which is stopped so long after its first."""
    with tempfile.TemporaryDirectory() as folder:
        log, updates, end = Path(folder, "run", "progress.csv"), [], None
        command = [sys.executable, "-m", "ludarium_training", "train", *settings]
        process = launch([*command, "device=cpu", "progress=false", f"out={log.parent}"], stdout=subprocess.DEVNULL)
        try:
            while len(updates) < 4 or time.monotonic() < end:
                time.sleep(0.1)
                if process.poll() is not None:
                    raise WorkerError(f"ludarium train ended early, with status {process.returncode}")
                lines = log.read_text(encoding="utf-8").split("\n")[:-1] if log.exists() else []
                for row in list(csv.DictReader(lines))[len(updates) :]:
                    steps, cpu = int(row["steps"]), float(row["time/cpu_seconds"])
                    updates.append({"steps": steps, "cpu_seconds": cpu, "mb": resident_mb(process.pid)})
                    end = end or time.monotonic() + seconds
        finally:
            process.kill()
            process.wait()
    return updates


def training(plan):
    """`ludarium train` with each game's defaults, and stock MaskablePPO with its own."""
    with Worker() as worker:
        return {
            game: {
                "updates": _watch_training(plan.training_seconds, f"game={game}", "eval.games=0"),
                "stock": worker.start("stock", "ours.stock_ppo", game, plan.stock_updates)["rates"],
            }
            for game in plan.games
        }


def pool(plan):
    """Memory over a training run whose pool of opponents is renewed many times, with checkpoints and evaluations."""
    _once("ours.compile_heuristic", plan.games[0])  # so that the compiler's memory is not taken for growth
    settings = f"game={plan.games[0]}", *POOL_SETTINGS
    return {"settings": settings, "updates": _watch_training(plan.pool_seconds, *settings)}


PARTS = {part.__name__: part for part in (throughput, threads, scaling, endurance, startup, training, pool)}
