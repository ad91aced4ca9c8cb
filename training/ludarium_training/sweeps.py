"""The jobs of a sweep on a Ray cluster, whose machines share the working folder."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ludarium_training.cluster import check_fits, connected
from ludarium_training.files import new_folder
from ludarium_training.learning.config import validated
from ludarium_training.learning.run import train

Config = dict[str, Any]


def _train_there(config: Config, working_folder: str) -> Path | str:
    """The run's folder, or what went wrong. Ray repeats a job whose worker died, and it then resumes."""
    if not os.path.isdir(working_folder):
        return f"a worker cannot see {working_folder}; start a sweep in a folder that the cluster's machines share"
    os.chdir(working_folder)
    sys.path.append(working_folder)
    try:
        return train(config | {"resume": True, "progress": False})
    except (ValueError, OSError, ImportError) as error:
        return str(error)


def _needs(job: Config, *, has_gpus: bool) -> tuple[int, int]:
    """A job's CPUs and GPUs."""
    config = validated(job)
    return config.workers * config.threads, int(
        config.device.startswith("cuda") or (config.device == "auto" and has_gpus)
    )


def train_on_cluster(configs: Sequence[Config], address: str) -> Iterator[Path]:
    """Gives each run's folder as it ends. The caller has checked that no `out` holds another run.

    A job that fails stops no other; at the end, a `ValueError` names each.
    """
    failures = []
    with connected(address):
        import ray

        needs = [_needs(config, has_gpus="GPU" in ray.cluster_resources()) for config in configs]
        for cpus, gpus in set(needs):
            check_fits(cpus, gpus)
        task = ray.remote(max_calls=1)(_train_there)
        running = {}
        for config, (cpus, gpus) in zip(configs, needs, strict=True):
            out = str(new_folder("run") if config["out"] is None else config["out"])
            running[task.options(num_cpus=cpus, num_gpus=gpus).remote(config | {"out": out}, os.getcwd())] = out
        while running:
            (finished,), _ = ray.wait(list(running))
            out = running.pop(finished)
            try:
                reply = ray.get(finished)
            except ray.exceptions.RayError as error:
                reply = str(error).strip().splitlines()[-1]
            if isinstance(reply, Path):
                yield reply
            else:
                failures.append(f"{out}: {reply}")
    if failures:
        raise ValueError(f"{len(failures)} of {len(configs)} jobs failed:\n" + "\n".join(failures))
