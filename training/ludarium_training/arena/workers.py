"""Other processes that play jobs: this machine's, or a Ray cluster's."""

import contextlib
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import lru_cache
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import ludarium
from ludarium import Game
from ludarium_training.arena.entrants import enter
from ludarium_training.arena.playing import AgentError, Job, Outcome, make_agents, play
from ludarium_training.cluster import LOCAL, connected

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Unavailable(NamedTuple):
    """A worker cannot make what the main process can: the game, or the agent with this key."""

    key: str | None
    cause: str


Reply = Outcome | AgentError | Unavailable


@lru_cache(maxsize=8)
def _unpickled(game: bytes) -> Game:
    made: Game = pickle.loads(game)  # sent by this same program, never read from a file
    return made


@lru_cache(maxsize=1024)
def _fingerprint_here(game: Game, source: str | Path, greedy: bool, trust: bool) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return enter(source, game, greedy=greedy, trust=trust).fingerprint


def work(version: str, pickled_game: bytes, job: Job) -> Reply:
    """What a worker does with a job. Standard output is the main process's, for its results."""
    if version != ludarium.__version__:
        return Unavailable(None, f"they have Ludarium {ludarium.__version__}, not {version}")
    with contextlib.redirect_stdout(sys.stderr):
        key = None
        try:
            game = _unpickled(pickled_game)
            for entrant in job.entrants:
                key = entrant.key
                assert isinstance(entrant.source, str | Path)
                if _fingerprint_here(game, entrant.source, entrant.greedy, entrant.trust) != entrant.fingerprint:
                    return Unavailable(key, "its files are different there")
        except Exception as error:
            return Unavailable(key, str(error))
        try:
            return play(game, job, make_agents(game, job))
        except AgentError as error:
            return error


class Workers(Protocol):
    size: int
    losses: tuple[type[BaseException], ...]
    """What a job's future raises when its worker has died."""

    def submit(self, pickled_game: bytes, job: Job) -> Future[Reply]: ...

    def close(self) -> None:
        """Abandons the jobs in play."""


def cores() -> int:
    """How many this process may use, within the limits of its container."""
    import loky

    return int(loky.cpu_count())


def _serve(parent: int) -> None:
    """Leaves Ctrl-C to the main process, and ends this worker should that one be killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.getppid() == parent:
        threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A worker that starts in this block inherits the mask, so Ctrl-C gives no traceback while it is importing."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # or loky starts it in the block, and starting it unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class LocalWorkers:
    """Loky's processes do not import the caller's script again, so a script needs no `__main__` guard."""

    losses: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, size: int) -> None:
        self.size, self._executor = size, self._start(size)

    @staticmethod
    def _start(size: int) -> Any:
        import loky

        return loky.ProcessPoolExecutor(size, timeout=300, initializer=_serve, initargs=(os.getpid(),), env=ONE_THREAD)

    def submit(self, pickled_game: bytes, job: Job) -> Future[Reply]:
        try:
            return self._submit(pickled_game, job)
        except BrokenExecutor:
            self.close()
            self._executor = self._start(self.size)
            return self._submit(pickled_game, job)

    def _submit(self, pickled_game: bytes, job: Job) -> Future[Reply]:
        with _ctrl_c_deferred():
            future: Future[Reply] = self._executor.submit(work, ludarium.__version__, pickled_game, job)
        return future

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


class RayWorkers:
    def __init__(self, address: str, size: int | None) -> None:
        self._connection = contextlib.ExitStack()
        self._connection.enter_context(connected(address, **({"num_cpus": size} if address == LOCAL else {})))
        import ray

        self.losses: tuple[type[BaseException], ...] = (ray.exceptions.WorkerCrashedError, ray.exceptions.NodeDiedError)
        self._task = ray.remote(num_cpus=1)(work)
        self._most = size
        self._in_play: dict[Future[Reply], Any] = {}
        self.size = self._count()

    def _count(self) -> int:
        import ray

        return self._most or max(1, int(ray.cluster_resources().get("CPU", 0)))

    def submit(self, pickled_game: bytes, job: Job) -> Future[Reply]:
        self.size = self._count()  # a cluster may grow
        reference = self._task.remote(ludarium.__version__, pickled_game, job)
        future: Future[Reply] = reference.future()
        self._in_play = {old: kept for old, kept in self._in_play.items() if not old.done()}
        self._in_play[future] = reference
        return future

    def close(self) -> None:
        import ray

        with self._connection:
            for future, reference in self._in_play.items():
                if not future.done():
                    ray.cancel(reference, force=True)
