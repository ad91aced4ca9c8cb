"""A process that holds loops and times them on request, so that libraries which share no environment can take turns.

A loop is a generator. It first yields a dict of facts, when it is ready, and then the decisions of each piece of work.
"""

import contextlib
import importlib
import json
import os
import subprocess
import sys
import time
import traceback
from pathlib import Path

ROOT = Path(__file__).parents[2]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "JAX_PLATFORMS": "cpu"}


class WorkerError(Exception):
    """A loop failed, or its process ended."""


def resident_mb(process="self"):
    return int(Path(f"/proc/{process}/statm").read_text(encoding="utf-8").split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def launch(command, cores=(0,), variables=(), **options):
    """Starts a process that is held to these of our own cores, with all its threads."""
    ours = sorted(os.sched_getaffinity(0))
    return subprocess.Popen(
        list(map(str, command)),
        cwd=ROOT,
        env={**os.environ, **ONE_THREAD, **dict(variables)},
        preexec_fn=lambda: os.sched_setaffinity(0, [ours[-1 - core] for core in cores]),
        text=True,
        **options,
    )


class Worker(contextlib.AbstractContextManager):
    def __init__(self, python=sys.executable, cores=(0,), variables=()):
        command = [python, "-m", "benchmarks.speed.worker"]
        self._process = launch(command, cores, variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def send(self, *request):
        with contextlib.suppress(BrokenPipeError):  # `receive` reports it
            print(json.dumps(request), file=self._process.stdin, flush=True)

    def receive(self):
        if not (line := self._process.stdout.readline()):
            raise WorkerError(f"its process ended with status {self._process.wait()}")
        if "error" in (answer := json.loads(line)):
            raise WorkerError(answer["error"])
        return answer["value"]

    def start(self, key, loop, *arguments):
        """Makes the loop "module.function" ready, and returns its facts."""
        self.send("start", key, loop, arguments)
        return self.receive()

    def rate(self, key, seconds):
        """Decisions a second, by the wall clock."""
        self.send("rate", key, seconds)
        return self.receive()


def serve():
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints must not be taken for an answer
    loops = {}

    def start(key, loop, arguments):
        module, function = loop.split(".")
        loops[key] = getattr(importlib.import_module(f"benchmarks.speed.{module}"), function)(*arguments)
        return next(loops[key])

    def rate(key, seconds):
        loop, decisions, began = loops[key], 0, time.perf_counter()
        while (spent := time.perf_counter() - began) < seconds:
            decisions += next(loop)
        return decisions / spent

    for line in sys.stdin:
        verb, *arguments = json.loads(line)
        try:
            answer = {"value": {"start": start, "rate": rate}[verb](*arguments)}
        except Exception as error:
            traceback.print_exc()
            answer = {"error": f"{type(error).__name__}: {error}".splitlines()[0]}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    serve()
