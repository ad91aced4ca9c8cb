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
from functools import cache, lru_cache
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import ludarium
from ludarium import Game
from ludarium_training.arena.play.entrants import pinned
from ludarium_training.arena.play.jobs import AgentError, Job, Outcome, play
from ludarium_training.cluster import LOCAL, check_fits, connected

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")

_cores: Any = threading.Semaphore(1)
"""In a worker, the cores that are not in use. Local workers share theirs; one of Ray's has only its own."""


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
        return pinned(source, game, greedy=greedy, trust=trust).fingerprint


@contextlib.contextmanager
def _free_cores() -> Iterator[int]:
    borrowed = 0
    while _cores.acquire(False):
        borrowed += 1
    try:
        yield 1 + borrowed
    finally:
        for _ in range(borrowed):
            _cores.release()


def work(version: str, pickled_game: bytes, job: Job) -> Reply:
    """What a worker does with a job. Standard output is the main process's, for its results."""
    if version != ludarium.__version__:
        return Unavailable(None, f"they have Ludarium {ludarium.__version__}, not {version}")
    with contextlib.redirect_stdout(sys.stderr), _cores:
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
            return play(game, job, _free_cores)
        except AgentError as error:
            return error


class Workers(Protocol):
    room: int
    """How many jobs may be submitted and not finished."""
    losses: tuple[type[BaseException], ...]
    """What a job's future raises when its worker, or its result, is lost."""

    def submit(self, pickled_game: bytes, job: Job) -> Future[Reply]: ...

    def close(self) -> None:
        """Abandons the jobs in play."""


@cache
def cores() -> int:
    """How many this process may use, within the limits of its container."""
    import loky

    return int(loky.cpu_count())


def _serve(parent: int, shared_cores: Any) -> None:
    """Leaves Ctrl-C to the main process, and ends this worker should that one be killed."""
    global _cores
    _cores = shared_cores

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
        self.room = 2 * size
        self._size = size
        self._executor = self._start()

    def _start(self) -> Any:
        import loky

        arguments = os.getpid(), loky.backend.get_context().Semaphore(self._size)
        return loky.ProcessPoolExecutor(self._size, timeout=300, initializer=_serve, initargs=arguments, env=ONE_THREAD)

    def submit(self, pickled_game: bytes, job: Job) -> Future[Reply]:
        try:
            return self._submit(pickled_game, job)
        except BrokenExecutor:
            self.close()
            self._executor = self._start()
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

        self.losses: tuple[type[BaseException], ...] = (ray.exceptions.RayError,)
        self._task = ray.remote(num_cpus=1)(work)
        self._most = size
        self._in_play: dict[Future[Reply], Any] = {}
        self.room = 1

    def submit(self, pickled_game: bytes, job: Job) -> Future[Reply]:
        import ray

        check_fits(cpus=1)  # asked each time, as a cluster may grow, or lose its nodes
        self.room = self._most or 2 * max(1, int(ray.cluster_resources().get("CPU", 0)))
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
