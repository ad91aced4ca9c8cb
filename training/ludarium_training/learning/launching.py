"""Brings a run's workers together: processes that are started here and talk on loopback, or those of `torchrun`."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import psutil  # type: ignore[import-untyped]
import torch.distributed

from ludarium_training.cluster import environment
from ludarium_training.learning.team import Team

PATIENCE = timedelta(hours=6)
"""For a worker that is silent. The others wait while the leader evaluates. One that has died is missed at once."""
FEW_WORKERS = 16
"""So many may share fewer cores, so that a small machine can finish a run."""
WORKER_MODULE = "ludarium_training.learning.following"
_LOST = "a worker has stopped"
_RUNS = itertools.count()
dist: Any = torch.distributed
"""Its names exist only in builds that have it, so a type checker cannot see them."""

Workers = dict[int, "subprocess.Popen[bytes]"]


def torchrun_size() -> int | None:
    """How many processes `torchrun` has started, if it started this one."""
    return int(os.environ["WORLD_SIZE"]) if "TORCHELASTIC_RUN_ID" in os.environ else None


def _on_loopback(store: Any, rank: int, size: int) -> Any:
    """Gloo would listen at the address that the machine's name stands for."""
    interfaces = psutil.net_if_addrs()
    name = next(name for name, addresses in interfaces.items() if any(one.address == "127.0.0.1" for one in addresses))
    with environment({"GLOO_SOCKET_IFNAME": name}):
        return dist.ProcessGroupGloo(store, rank, size, PATIENCE)


def _reported(store: Any, size: int) -> str | None:
    with contextlib.suppress(RuntimeError):  # the store may have gone with the worker
        for rank in range(size):
            if store.check([f"failed/{rank}"]):
                return f"worker {rank} failed: {store.get(f'failed/{rank}').decode(errors='replace')}"
    return None


@contextlib.contextmanager
def _reporting(store: Any, rank: int, team: Team) -> Iterator[Team]:
    """Leaves the cause of this worker's failure where the others find it, before they miss it."""
    try:
        yield team
    except ChildProcessError:
        raise
    except Exception as error:
        with contextlib.suppress(RuntimeError):
            text = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
            store.set(f"failed/{rank}", text.encode(errors="replace"))
        raise
    finally:
        team.close()


def _death(workers: Workers) -> str | None:
    for rank, process in workers.items():
        if status := process.poll():
            how = f"was killed by {signal.Signals(-status).name}" if status < 0 else f"ended with status {status}"
            return f"worker {rank} {how}" + ", as when memory runs out" * (status == -9)
    return None


def _cause_among(store: Any, workers: Workers) -> Callable[[], str]:
    def cause() -> str:
        for _ in range(100):  # a process closes its connections before it has ended
            if found := _reported(store, len(workers) + 1) or _death(workers):
                return found
            time.sleep(0.05)
        return _LOST

    return cause


@contextlib.contextmanager
def _started_here(size: int) -> Iterator[Team]:
    """They meet through a file. Each ends when its standard input closes, so none outlives this process."""
    if size > (most := max(FEW_WORKERS, os.cpu_count() or 1)):
        raise ValueError(f"workers={size} is too many for this machine, which starts at most {most}")
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path)}
    with tempfile.TemporaryDirectory(prefix="ludarium-workers-") as folder, contextlib.ExitStack() as stack:
        path = str(Path(folder, "store"))
        store, workers = dist.FileStore(path), {}
        for rank in range(1, size):
            command = [sys.executable, "-P", "-m", WORKER_MODULE, path, str(rank), str(size)]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, env=variables, start_new_session=True)
            workers[rank] = stack.enter_context(process)
            stack.callback(process.kill)
        while not (cause := _death(workers)) and not store.check([f"started/{rank}" for rank in workers]):
            time.sleep(0.05)
        if cause:
            raise ChildProcessError(cause)
        with contextlib.closing(Team(_on_loopback(store, 0, size), 0, _cause_among(store, workers))) as team:
            yield team


def joined(path: str, rank: int, size: int) -> contextlib.AbstractContextManager[Team]:
    """For a worker that `_started_here` has started."""
    store = dist.FileStore(path)
    store.set(f"started/{rank}", "yes")
    return _reporting(store, rank, Team(_on_loopback(store, rank, size), rank))


def _of_torchrun() -> contextlib.AbstractContextManager[Team]:
    """The group is the run's own, so that the caller's process groups are left alone."""
    shared, rank, size = next(dist.rendezvous("env://"))
    store = dist.PrefixStore(f"ludarium/{os.environ.get('TORCHELASTIC_RESTART_COUNT')}/{next(_RUNS)}", shared)
    group = dist.ProcessGroupGloo(store, rank, size, PATIENCE)
    lost = f"{_LOST}; torchrun on its machine says why"
    return _reporting(store, rank, Team(group, int(os.environ["LOCAL_RANK"]), lambda: _reported(store, size) or lost))


def assembled(workers: int) -> contextlib.AbstractContextManager[Team]:
    if workers == 1:
        return contextlib.nullcontext(Team())
    if (size := torchrun_size()) is None:
        return _started_here(workers)
    if size != workers:
        raise ValueError(f"workers={workers} cannot be obeyed, as torchrun has started {size} processes")
    return _of_torchrun()
