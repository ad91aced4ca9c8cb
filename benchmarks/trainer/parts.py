"""The measurements. Each part yields its jobs' names and functions, and each function returns what is stored."""

import functools
import itertools
import tempfile
import time

import ludarium
import ludarium_training

SEEDS = (1, 2, 3)
GAMES = ("alea", "cetatea", "aleph")
MINIS = ("cetatea", "aleph")
LEARNERS = ("mmd", "ppo")
RECALL = "game=benchmarks.trainer.recall:DEFINITION", "opponents=self", "ppo.games=128", "ppo.minibatch=512"
REMEMBERERS = {
    "recurrent, PPO": ("network=recurrent",),
    "recurrent, MMD": ("network=recurrent", "learner=mmd"),
    "mlp, PPO": ("network=mlp",),
}
TIMED_SECONDS, TURNS = 6, 3


def _train(overrides, callback):
    with tempfile.TemporaryDirectory() as folder:
        ludarium_training.train(*overrides, "device=cpu", "progress=false", f"out={folder}", callbacks=[callback])


def _curve(column, *overrides):
    curve = {"overrides": overrides, "steps": [], "cpu_seconds": [], "values": []}

    def note(update):
        if column in update.logged:
            curve["steps"].append(update.steps)
            curve["cpu_seconds"].append(update.logged["time/cpu_seconds"])
            curve["values"].append(update.logged[column])

    _train(overrides, note)
    return curve


def _of_random_play(name):
    return ludarium_training.nash_conv(ludarium.game(name, num_players=2, components="mini"), "random").nash_conv


def mini():
    """The exact NashConv over training, on the small tables."""
    for name in MINIS:
        yield f"{name}.random", functools.partial(_of_random_play, name)
    for seed, name, learner in itertools.product(SEEDS, MINIS, LEARNERS):
        overrides = f"game={name}", "experiment=mini", f"learner={learner}", f"seed={seed}"
        yield f"{name}.{learner}.{seed}", functools.partial(_curve, "eval/nash_conv", *overrides)


def memory():
    """How often each network names the face that it was told."""
    for seed, (name, overrides) in itertools.product(SEEDS, REMEMBERERS.items()):
        length = "total_steps=4e5", "checkpoint_every=4e4", "eval.games=2000", f"seed={seed}"
        yield f"{name}.{seed}", functools.partial(_curve, "eval/mean_score", *RECALL, *overrides, *length)


def _samples_a_second(game, workers):
    """Of wall-clock time, after the first update."""
    marks = []

    def note(update):
        marks.append((time.perf_counter(), update.steps))
        if marks[-1][0] - marks[0][0] > TIMED_SECONDS:
            update.stop()

    _train([f"game={game}", f"workers={workers}", "eval.games=0", "checkpoint_every=1e9"], note)
    return (marks[-1][1] - marks[0][1]) / (marks[-1][0] - marks[0][0])


def _in_turns(game):
    return [[_samples_a_second(game, workers) for workers in (1, 2)] for _ in range(TURNS)]


def workers():
    """Samples a second with one worker and with two. This needs two idle cores."""
    for game in GAMES:
        yield game, functools.partial(_in_turns, game)


PARTS = {"mini": mini, "memory": memory, "workers": workers}
