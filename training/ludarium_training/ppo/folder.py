"""A run's folder: claiming a new one, or taking up an old one."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ludarium.core.wording import shown
from ludarium_training.checkpoints import RUN_FOLDER, checkpoints_of, read_versioned
from ludarium_training.files import PARTIAL, write_atomically
from ludarium_training.ppo.config import Config, validated
from ludarium_training.ppo.logs import CSV_FILE

FORMAT, VERSION, RUN_FILE = "ludarium-run", 1, "run.json"
MAY_CHANGE = ("total_steps", "checkpoint_every", "eval", "out", "resume", "trust", "device", "threads", "progress")
"""The keys in which a resumed run may differ from how it began."""


def stored_config(run: Path) -> Config | None:
    if not (run / RUN_FILE).exists():
        return None
    return validated(read_versioned(run / RUN_FILE, FORMAT, VERSION).get("config", {}))


def _differences(old: Any, new: Any, key: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in {**old, **new}:
            yield from _differences(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
    elif old != new:
        yield f"{key} was {shown(old)} and is now {shown(new)}"


def check_free(run: Path, config: Config) -> None:
    """Refuses a folder that holds anything which this run would overwrite."""
    stored = stored_config(run)
    if run.exists() and not run.is_dir():
        raise ValueError(f"out={run} is a file; name a folder")
    if stored is None:
        if taken := [name for name in (RUN_FOLDER, CSV_FILE) if (run / name).exists()]:
            raise ValueError(f"out={run} is not a run, but already holds {taken[0]}; choose another folder")
    elif not config.resume:
        raise ValueError(f"out={run} already holds a run; add resume=true to go on with it, or choose another folder")
    else:
        old, new = (each.model_dump(mode="json", exclude=set(MAY_CHANGE)) for each in (stored, config))
        if changes := list(_differences(old, new, "")):
            raise ValueError(f"out={run} holds another run: {'; '.join(changes[:3])}. To build on it, use init={run}")


@contextlib.contextmanager
def claimed(run: Path, config: Config) -> Iterator[Path | None]:
    """Keeps other processes out of the run. Gives the checkpoint to resume from, if there is one."""
    check_free(run, config)
    run.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(run / ".lock").acquire(blocking=False)
    except Timeout:
        raise ValueError(f"out={run} is being trained by another process") from None
    with lock:
        check_free(run, config)
        for draft in (run / RUN_FOLDER).glob(f".step_*{PARTIAL}"):
            shutil.rmtree(draft)
        contents = {"format": FORMAT, "version": VERSION, "config": config.model_dump(mode="json")}
        write_atomically(run / RUN_FILE, json.dumps(contents, indent=1))
        yield next(reversed(checkpoints_of(run)), None)
