"""The parts of the benchmark. Each returns plain data, with every repeat in it."""

import contextlib
import csv
import itertools
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import ludarium

from . import commits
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
PATHS = {
    "random": ("paths.play", "random"),
    "features": ("paths.features",),
    "heuristic": ("paths.play", "heuristic"),
    "vector": ("paths.default_vector",),
}
PRIMITIVES = {
    "plain": ("paths.play", "random"),
    "choosing": ("primitives.choosing",),
    "exact": ("primitives.copies", False, False),
    "determinized": ("primitives.copies", True, False),
    "scattered": ("primitives.copies", True, True),
    "memory": ("primitives.memory",),
    "boards": ("primitives.boards",),
}
EVALUATION_GAMES = 1000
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
COMPILE = """
import importlib.util, sys
import ludarium
batch = ludarium.batch(sys.argv[1], 1)
batch.reset()
batch.view().action_features(), batch.observe(0)
batch.step(ludarium.agent("heuristic", batch.game).act(batch.view()))
state = batch.game.new_state(0)
while not state.is_over:
    state.step(ludarium.agent("random", batch.game).act(state.view())[0])
state.scores
if importlib.util.find_spec("ludarium_training.networks"):
    importlib.import_module("ludarium_training.networks.loops").compile_all()
"""


class Plan(NamedTuple):
    peers_python: Path
    against: str = commits.RELEASE
    """The commit that is measured beside the checkout."""
    games: tuple[str, ...] = ("alea", "cetatea", "aleph")
    repeats: int = 7
    seconds: float = 0.2
    """Of one repeat of one loop."""
    sizes: tuple[int, ...] = (1024, 10_000, 100_000)
    thread_sizes: tuple[int, ...] = (1024, 16_384)
    endurance: int = 10_000_000
    cold_starts: int = 3
    stock_updates: int = 2
    training_seconds: float = 12
    pool_seconds: float = 45

    def sides(self):
        """The variables that choose each side's code."""
        return {"checkout": {}, "against": commits.variables_for(self.against)}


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


def paths(plan):
    """Random play, features, the heuristic and the default vector env, beside another commit."""
    with contextlib.ExitStack() as stack:
        workers = {side: stack.enter_context(Worker(variables=variables)) for side, variables in plan.sides().items()}
        results = {game: {} for game in plan.games}
        for game, (path, (loop, *rest)) in itertools.product(plan.games, PATHS.items()):
            for worker in workers.values():
                worker.start(path, loop, game, *rest)
            results[game][path] = in_turns(plan, {side: timer_of(worker, path) for side, worker in workers.items()})
    return results


def primitives(plan):
    """Copies into a pool, recorded events and many boards, beside plain random play."""
    results = {}
    for game in plan.games:
        with Worker() as worker:
            facts = {key: worker.start(key, loop, game, *rest) for key, (loop, *rest) in PRIMITIVES.items()}
            results[game] = in_turns(plan, {key: timer_of(worker, key) for key in PRIMITIVES}) | facts["boards"]
    return results


def threads(plan):
    """Two threads against one, and two separate processes, which show what the machine allows."""
    if len(os.sched_getaffinity(0)) < 2:
        raise WorkerError("it needs two cores")
    results = []
    cases = [*(("random", size) for size in plan.thread_sizes), ("features", 1024), ("heuristic", 1024)]
    with Worker(cores=(0, 1)) as both, Worker(cores=(0,)) as first, Worker(cores=(1,)) as second:

        def side_by_side(seconds):
            second.send("rate", "batch", seconds)
            return first.rate("batch", seconds) + second.receive()

        timers = {"one": timer_of(first, "batch"), "two": timer_of(both, "batch"), "processes": side_by_side}
        for game, (path, size) in itertools.product(plan.games, cases):
            for worker, count in (first, 1), (second, 1), (both, 2):
                worker.start("batch", "ours.threaded", game, path, size, count)
            one, two = (both.start("digest", "ours.digest", game, path, size, count) for count in (1, 2))
            results.append({"game": game, "path": path, "size": size, "identical": one == two} | in_turns(plan, timers))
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


def _first_step(game, cache, variables=()):
    began = time.time()
    variables = {"NUMBA_CACHE_DIR": cache, **dict(variables)}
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
            results[game] = {side: [] for side in plan.sides()}
            for number, (side, variables) in itertools.product(range(plan.cold_starts), plan.sides().items()):
                results[game][side].append(_first_step(game, f"{folder}/{side}{number}", variables))
            results[game]["warm"] = [_first_step(game, f"{folder}/checkout0") for _ in range(min(plan.repeats, 3))]
    return results


def _compile(game, variables):
    """All that training uses, so that neither the compiler's time nor its memory is measured."""
    if launch([sys.executable, "-c", COMPILE, game], variables=variables).wait():
        raise WorkerError(f"{game} could not be compiled")


def _updates(*settings, variables=(), core=0):
    """Runs `ludarium train`, and yields what each update logs, with the memory then. Closing this stops the run."""
    with tempfile.TemporaryDirectory() as folder:
        log, seen = Path(folder, "run", "progress.csv"), 0
        command = [sys.executable, "-m", "ludarium_training", "train", *settings, "device=cpu", "progress=false"]
        process = launch([*command, f"out={log.parent}"], (core,), variables, stdout=subprocess.DEVNULL)
        try:
            while True:
                time.sleep(0.2)
                status = process.poll()
                lines = log.read_text(encoding="utf-8").split("\n")[:-1] if log.exists() else []
                for row in csv.DictReader(lines[:1] + lines[1 + seen :]):
                    seen += 1
                    update = {"steps": int(row["steps"]), "cpu_seconds": float(row["time/cpu_seconds"])}
                    share = {"win_share": float(row["eval/win_share"])} if row.get("eval/win_share") else {}
                    yield update | share | ({"mb": resident_mb(process.pid)} if status is None else {})
                if status:
                    raise WorkerError(f"ludarium train ended early, with status {status}")
                if status == 0:
                    return
        finally:
            process.kill()
            process.wait()


def _watch_training(seconds, *settings, variables=()):
    """The updates of so many seconds after the first, and at least four."""
    with contextlib.closing(_updates(*settings, variables=variables)) as coming:
        updates, end = [next(coming)], time.monotonic() + seconds
        while len(updates) < 4 or time.monotonic() < end:
            updates.append(next(coming))
    return updates


def training(plan):
    """`ludarium train` with each game's defaults, beside another commit; and stock MaskablePPO with its own."""
    results, sides = {}, plan.sides()

    def watch(game, variables):
        return _watch_training(2 * plan.training_seconds, f"game={game}", "eval.games=0", variables=variables)

    for game in plan.games:
        for variables in sides.values():
            _compile(game, variables)
        with ThreadPoolExecutor(2) as threads:  # at once and on one core, so that both meet the same disturbances
            results[game] = dict(zip(sides, threads.map(watch, [game] * 2, sides.values()), strict=True))
    with Worker() as worker:
        for game in plan.games:
            results[game]["stock"] = worker.start("stock", "ours.stock_ppo", game, plan.stock_updates)["rates"]
    return results


def learning(plan):
    """Default runs until they beat the heuristic, beside another commit's on a second core. Only when named."""

    def evaluations(game, variables, core):
        _compile(game, variables)
        found, settings = [], (f"game={game}", f"eval.games={EVALUATION_GAMES}")
        with contextlib.closing(_updates(*settings, variables=variables, core=core)) as coming:
            for update in (update for update in coming if "win_share" in update):
                found.append(update)
                if update["win_share"] > 1 / ludarium.game(game).num_players:
                    return {"evaluations": found, "beaten": True}
        return {"evaluations": found, "beaten": False}

    def side(core, variables):
        return {game: evaluations(game, variables, core % len(os.sched_getaffinity(0))) for game in plan.games}

    with ThreadPoolExecutor(2) as threads:
        return dict(zip(plan.sides(), threads.map(side, range(2), plan.sides().values()), strict=True))


def pool(plan):
    """Memory over a training run whose pool of opponents is renewed many times, with checkpoints and evaluations."""
    _compile(plan.games[0], {})  # so that the compiler's memory is not taken for growth
    settings = f"game={plan.games[0]}", *POOL_SETTINGS
    return {"settings": settings, "updates": _watch_training(plan.pool_seconds, *settings)}


USUAL = (throughput, paths, primitives, threads, scaling, endurance, startup, training, pool)
PARTS = {part.__name__: part for part in (*USUAL, learning)}
