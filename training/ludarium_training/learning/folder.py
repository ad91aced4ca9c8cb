"""A run's folder: claiming a new one, or taking up an old one."""

import contextlib
import errno
import json
import shutil
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, model_validator

from ludarium.core.formats import checked, read_stored
from ludarium_training.checkpoints import LARGEST_CONFIG, RUN_FOLDER, NamedNetwork, checkpoints_of
from ludarium_training.files import PARTIAL, write_atomically
from ludarium_training.learning.config import Config, differences
from ludarium_training.learning.progress import CSV_FILE

FORMAT, VERSION, RUN_FILE = "ludarium-run", 1, "run.json"
INTERIM_FILE = "interim.txt"
"""Marks a checkpoint that a resumed run passes again, as it goes on from the one before."""
MAY_CHANGE = {
    "total_steps", "checkpoint_every", "eval", "out", "resume", "trust", "device", "threads", "kernels", "progress"
}  # fmt: skip
"""The keys in which a resumed run may differ from how it began."""

_ALWAYS_STORED = {
    "game": ("num_players", "variant", "components", "reward"),
    "ppo": ("entropy_until",),
    "opponents": ("ramp",),
}
"""Keys that a user may leave out, but that every release has written."""
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP)


class _RunFile(BaseModel):
    config: Config

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for section, keys in _ALWAYS_STORED.items():
            if missing := [key for key in keys if key not in getattr(self.config, section).model_fields_set]:
                raise ValueError(f"config.{section}.{missing[0]}: is missing")
        return self


def folder_of(config: Config) -> Path | None:
    return None if config.out is None else Path(config.out).expanduser()


def stored_config(run: Path | None) -> Config | None:
    if run is None or not (run / RUN_FILE).exists():
        return None
    config = read_stored(run / RUN_FILE, _RunFile, FORMAT, VERSION, max_bytes=LARGEST_CONFIG).config
    checked(f"the network in {run / RUN_FILE}", config.network, NamedNetwork)
    if "kernels" not in config.model_fields_set:  # a run of 0.1.0 goes on with the rounding that it began with
        return config.model_copy(update={"kernels": "torch"})
    return config


def check_unchanged(run: Path, stored: Config, config: Config) -> None:
    old, new = (each.model_dump(mode="json", exclude=MAY_CHANGE) for each in (stored, config))
    if changes := sorted(differences(old, new).values()):
        raise ValueError(f"out={run} holds another run: {'; '.join(changes[:3])}. To build on it, use init={run}")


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
        check_unchanged(run, stored, config)


def latest_checkpoint(run: Path) -> Path | None:
    """Of those that a run may resume from."""
    return next((folder for folder in reversed(checkpoints_of(run)) if not (folder / INTERIM_FILE).exists()), None)


def _locked(run: Path) -> contextlib.AbstractContextManager[object]:
    try:
        return FileLock(run / ".lock").acquire(blocking=False)
    except Timeout:
        raise ValueError(f"out={run} is being trained by another process") from None
    except (OSError, NotImplementedError) as error:
        if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
            raise
    warnings.warn(f"{run} is on a file system without locks: do not train it in two processes at once", stacklevel=2)
    return contextlib.nullcontext()


@contextlib.contextmanager
def claimed(run: Path, config: Config, resumed_from: Path | None) -> Iterator[None]:
    """Keeps other processes out of the run, and stores its config. This is the first write of a run."""
    run.mkdir(parents=True, exist_ok=True)
    with _locked(run):
        check_free(run, config)
        if latest_checkpoint(run) != resumed_from:
            raise ValueError(f"out={run} was being trained by another process a moment ago; try again")
        for draft in (run / RUN_FOLDER).glob(f".step_{'[0-9]' * 12}.*{PARTIAL}"):
            shutil.rmtree(draft, ignore_errors=True)
        contents = {"format": FORMAT, "version": VERSION, "config": config.model_dump(mode="json")}
        write_atomically(run / RUN_FILE, json.dumps(contents, indent=1))
        yield
